"""Hiding credentials. Every row on a screen passes through here, so it starts with a cheap test."""

from __future__ import annotations

MASK = "••••••••"

# Each pattern in `secrets` needs one of these in the lower-cased text.
_CLUES = (
    "pass", "pw", "psk", "secret", "token", "key", "auth", "bearer", "cred", "cookie", "unlock",
    "login", "log in", "logs in", "sign in", "signs in", "account", "identified", "hook", "@",
    "pin i", "pin on", "pin for", "pin:", "pin=", "sig=", "signature=", "_sk=", " / ", " -p", " -u",
    " -a ", "--user", "sk-", "k_live_", "k_test_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_",
    "npm_", "hf_", "whsec_", "dop_v1_", "shpat_", "glpat-", "xox", "pypi-", "hvs.", "sg.", "akia",
    "asia", "aiza", "ltai", "akid", "eyj", "密", "钥", "令", "凭", "授权码", "登录", "账", "帐",
)  # fmt: skip


def may_hold_secret(text: str) -> bool:
    lowered = text.lower()
    return any(map(lowered.__contains__, _CLUES))


def mask(text: str) -> str:
    """The text with the value of each credential covered."""
    if not may_hold_secret(text):
        return text
    from loresift.review.secrets import find_secrets

    for secret in reversed(find_secrets(text)):
        text = text[: secret.start] + MASK + text[secret.end :]
    return text
