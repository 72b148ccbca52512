"""Hiding credentials. Every row on a screen passes through here, so it starts with a cheap test."""

from msgspec.structs import replace

from loresift.entry import Entry
lazy from loresift.review.secrets import find_secrets

MASK = "••••••••"

KEY_PREFIXES: tuple[str, ...] = (
    "sk-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_",
    "ghr_", "github_pat_", "glpat-", "xoxa-", "xoxb-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-",
    "npm_", "pypi-", "dckr_pat_", "hf_", "gsk_", "xai-", "pplx-", "dop_v1_", "shpat_", "hvs.",
    "AIza", "GOCSPX-", "ya29.", "lin_api_", "ntn_", "glsa_", "sbp_", "sntrys_", "figd_", "ATATT",
)  # fmt: skip
"""How vendors begin their keys."""

# Each pattern in `secrets` needs one of these in the lower-cased text.
_CLUES = (
    "pass", "pw", "psk", "secret", "token", "key", "auth", "bearer", "cred", "cookie", "unlock",
    "login", "log in", "logs in", "sign in", "signs in", "account", "identified", "hook", "@",
    "pin i", "pin on", "pin for", "pin:", "pin=", "sig=", "signature=", " / ", " -p", " -u", " -a ",
    "--user", "recovery code", "sk=", "sk:", "sk：", "sk是", "sk 是", ":aa", "sg.", "akia", "asia",
    "ltai", "akid", "eyj", "密", "钥", "令", "凭", "授权码", "登录", "账", "帐", "!",
    *map(str.lower, KEY_PREFIXES),
)  # fmt: skip


def may_hold_secret(text: str) -> bool:
    lowered = text.lower()
    return any(map(lowered.__contains__, _CLUES))


def mask(text: str) -> str:
    """The text with the value of each credential covered."""
    if not may_hold_secret(text):
        return text
    for secret in reversed(find_secrets(text)):
        text = text[: secret.start] + MASK + text[secret.end :]
    return text


def masked(entry: Entry) -> Entry:
    """For showing. Its title may be what gives away a value in its body, or the reverse."""
    text = " ".join(entry.title.splitlines()) + "\n" + entry.body
    if (covered := mask(text)) == text:
        return entry
    title, _, body = covered.partition("\n")
    return replace(entry, title=title, body=body)
