"""Hiding credentials. Every row on a screen passes through here, so it starts with a cheap test."""

from __future__ import annotations

MASK = "••••••••"

# Each pattern in `secrets` needs one of these in the lower-cased text.
_CLUES = (
    *("pass", "pwd", "pw", "secret", "token", "key", "auth", "bearer", "cred", "login", "cookie"),
    *("psk", "pin ", "pin:", "dsn", "sig=", "webhook", "@", " -p", " -u", " -a ", "identified"),
    *("sk-", "k_live_", "k_test_", "ghp_", "gho_", "ghs_", "ghu_", "ghr_", "_pat_", "glpat-"),
    *("xox", "akia", "asia", "aiza", "ltai", "akid", "eyj", "npm_", "pypi-", "hf_", "sg.", "whsec_"),
    *("hooks.slack", "dop_v1", "shpat_", "hvs.", "密", "口令", "令牌", "秘钥", "私钥", "凭", "授权码"),
)  # fmt: skip


def may_hold_secret(text: str) -> bool:
    lowered = text.lower()
    return any(map(lowered.__contains__, _CLUES))


def mask(text: str, cover: str = MASK) -> str:
    """The text with the value of each credential covered."""
    if not may_hold_secret(text):
        return text
    from loresift.review.secrets import find_secrets

    for secret in reversed(find_secrets(text)):
        text = text[: secret.start] + cover + text[secret.end :]
    return text
