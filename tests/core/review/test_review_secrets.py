import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loresift.entry import Entry
from loresift.review import mask, masked
from loresift.review.masking import MASK
from loresift.review.secrets import find_secrets

# Values with a vendor's prefix are put together here, so that no scanner takes them for live.
RANDOM = "q7Lm2Xv9Rt4Kb8Nw3Zc6Hd1F"
KEY_LINES = f"{RANDOM * 2}\n{RANDOM * 2}\nAb3="


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("Use {} for the API.", "sk-" + RANDOM),
        ("CI pushes with {}.", "ghp" + "_" + RANDOM + "a1B2c3D4e5F6"),
        ("id {} in us-east-1", "AKIA" + "Q7LM2XV9RT4KB8NW"),
        ("aws_secret_access_key = {}", "q7Lm/Xv9RtKb+Nwzc6HdFqLmXvRt/KbNwZcHd1Fa"),
        ("Send {} along.", f"eyJ{RANDOM}.{RANDOM}.{RANDOM}"),
        ("-----BEGIN RSA PRIVATE" + " KEY-----\n{}\n-----END RSA PRIVATE KEY-----", KEY_LINES),
        ("Post to https://hooks.slack" + ".com/services/{}", f"T01/B02/{RANDOM}"),
        ("postgres://app:{}@db.example.com/shop", "velvet-heron-58"),
        ("redis://:{}@cache.example.com", "p@ss-W0rd"),
        ("mysql -u root -p{} shop", "Heron58x"),
        ("curl -u ops:{} https://example.com", "heron-58-velvet"),
        ("DB_PASSWORD={}", "hunter22"),
        ("DB_PASSWORD={}", "correcthorsebattery"),
        ('{{"password": "{}", "user": "ops"}}', "velvet heron"),
        ("Server=db;Password={};Pooling=true", "Her0n#58"),
        ("The password for the kiosk is `{}`.", "velvet-heron-58"),
        ("The admin password is {}.", "velvet-heron-lantern"),
        ("Log in as ops@example.com with {} and pick a venue.", "Heron!5820"),
        ("https://example.com/feed?token={}&page=2", RANDOM),
        ("Authorization: Bearer {}", RANDOM),
        ("Authorization: Basic {}", "b3BzOnZlbHZldC1oZXJvbg=="),
        ("stripeApiKey: '{}'", RANDOM),
        ("后台密码是{}，别外传。", "Piao@5820"),
        ("测试账号 admin / {}", "Piao@5820"),
        ("The fallback uses {}.", "gsk" + "_" + RANDOM),
        ("Alerts bot: {}", f"7312456890:AA{RANDOM}k3Jd8sLq0"),
        ("SECRET_KEY = '{}'", "8h$2k!x9v@q3m#w7z&r5t^y1u*p0o(l6j)n4b"),
        ("Use the recovery code {} at the registrar.", "8F3K-29DL-QM7X-41ZP"),
        ("对象存储的 SK 是 {}", RANDOM),
        ("邮箱授权码 {}，别外传。", "kqzmxhwtbrpvdjfa"),
        ("跳板机用 ops/{} 登录。", "Piao#5820"),
        ("Staging password\nUse {} for the app user.", "Heron!5820x"),
        ("API key for maps:\n\n```\n{}\n```", RANDOM),
        ("测试库密码\n{}", "Piao@5820"),
        ("The backup opens with {}.", "Nest!egg-7741-twig"),
        ('The admin password is "{}" on staging.', "zq7vTr9x'a_b*c9"),
        ("签名密钥：{}", "9f2c7e41b8a05d36c1e7f4a2"),
    ],
)
def test_the_value_and_nothing_else_is_masked(template, value):
    assert mask(template.format(value)) == template.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "The password is in the DB_PASSWORD variable.",
        "Set API_KEY=<your-key> or TOKEN=${CI_TOKEN} or SECRET=changeme.",
        "postgres://app:${PASSWORD}@db and postgres://user:password@host are templates.",
        "Locally it is postgres://postgres:postgres@localhost:5432/shop.",
        "Passwords are hashed with argon2id, and tokens are signed with HS256.",
        "The password field is validated by `PasswordRule2` in auth/rules.py:120.",
        "The password is required. Password: minimum 12 characters.",
        "password = os.environ['DB_PASSWORD'] or password=settings.db_password",
        "The token bug was fixed in commit 9f2c7e41b8a05d36c1e7f4a2.",
        "Token refresh was fixed in 3f9a1c7e2b4d.",
        'The deploy key is in 1Password under "Shop / deploy-2025".',
        "KMS key arn:aws:kms:eu-west-1:123456789012:key/1f2e3d4c-5b6a-4789-90ab-cdef01234567",
        "Token refresh\nIt needs jose@5.2.0, and was fixed in 3f9a1c7e2b4d.",
        "Totals come from Prices!B12, as agreed in shop!4821, and we report Recall@1000.",
        "The cache key is seats:v2:9f2c7e41b8a05d36.",
        "Keys start with sk-live and look like sk-xxxxxxxxxxxxxxxxxxxxxxxx.",
        "The password is [redacted].",
        "The password is on the ops-only page of the wiki.",
        "密码至少 8 位，存在 Vault 的 secret/shop/db 下。",
        'password = "@cred:shop"',
    ],
)
def test_names_and_placeholders_are_left(text):
    assert find_secrets(text) == []


def test_a_value_is_masked_wherever_it_recurs():
    assert "Her0n" not in mask("Her0n#58 works.\n\nIt is the same as the password Her0n#58.")


def test_a_title_gives_away_the_value_in_its_body():
    entry = masked(Entry("Maps API key", f"{RANDOM}\nAsk Ana."))
    assert (entry.title, entry.body) == ("Maps API key", f"{MASK}\nAsk Ana.")


@given(
    st.lists(
        st.sampled_from(
            ["password", "key", "://", "@", ":", "=", " ", "'", "\n", "密码", RANDOM, "a1!B"]
        )
    )
)
def test_secrets_are_ordered_and_apart(pieces):
    text = "".join(pieces)
    edges = [edge for secret in find_secrets(text) for edge in (secret.start, secret.end)]
    assert edges == sorted(edges)
    assert (mask(text) != text) == bool(edges)


def test_masking_plain_text_loads_no_more_of_the_review():
    code = "import sys; from loresift.review import mask; mask('Seats'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name for name in loaded if ".review." in name} == {"loresift.review.masking"}
