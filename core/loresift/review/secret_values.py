"""Whether a word looks like a credential's value, rather than like a name or a placeholder."""

import re
from itertools import pairwise

_PLACEHOLDER = re.compile(
    r"(?i)^[$%<{\[*@]|x{4}|\*{3}|\.{3}|your|change[_-]?(?:me|it)|example|placeholder|redacted"
    r"|dummy|replace|sample|^(?:my|the|db)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token|key)$"
)
_NAME = re.compile(
    r"""
    [A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+ | [a-z]+\d?(?:_[a-z]+\d?)+      # a variable
    | (?:[A-Z][a-z]+){2,}\d? | \w+(?:\.[A-Za-z_]\w*)+             # a class, an attribute
    | [a-z][\w.-]*@[v^~]?\d+(?:\.\w+)+                             # a package's version
    | [A-Z]+-\d+ | \#\d+ | -.*                                    # a ticket, an option
    | v?\d+(?:[.-]\d+)+\w{0,3} | \d+(?:\.\d+)?-?[A-Za-z]{1,10}    # a version, a date, an amount
    | .*\.[a-z]{2,5} | [\w.~@-]*(?:/[\w.*@-]*)+                   # a host, a file, a path
    | (?i:(?:sha|aes|rsa|[hre]s|ed|pbkdf|argon|base|utf|oauth|pkcs|hmac|md|sm|x|latin|u?int|win)
        [-_\#]?\d[\w-]{0,12})                                     # an algorithm, an encoding
    | [ps]k_(?:live|test)_? | pk_\w+                              # a prefix, a public key
    """,
    re.VERBOSE,
)
_SYMBOL = re.compile(r"[!#$%&*@^+]")
_SCATTERED_DIGITS = re.compile(r"\d.*[\d-]|-.*\d")
_PASSPHRASE = re.compile(r"(?:[A-Za-z]{3,}-){2,}(?:[A-Za-z]{3,}|\d{2,})(?:-\d+)?")
_DIGITS_INSIDE = re.compile(r"[a-z]{4}\d+[A-Za-z]{3}")
_GENERATED = re.compile(r"[\w+/=.!#$%&*@^-]{12,}")
_READABLE = re.compile(r"[g-z][a-z]{6}|\.[a-z]{2,4}$")
_SCRAMBLED = re.compile(r"(?:[^\s!#$%&*@^+]*+[!#$%&*@^+]){3}[^\s{}]*")
_CONSONANTS = re.compile(r"[b-df-hj-np-tv-xz]{7}")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{24,}={0,2}")


def is_placeholder(word: str) -> bool:
    return _PLACEHOLDER.search(word) is not None


def is_name(word: str) -> bool:
    return _NAME.fullmatch(word) is not None


def has_letters_and_digits(word: str) -> bool:
    return any(map(str.isdigit, word)) and any(map(str.isalpha, word))


def looks_random(word: str) -> bool:
    """Digits and letters, or capitals and small letters, alternate as they do in no name."""
    if not _GENERATED.fullmatch(word) or _READABLE.search(word):
        return False
    neighbours = [(a, b) for a, b in pairwise(word) if (a + b).isalnum()]
    if sum(a.isdigit() != b.isdigit() for a, b in neighbours) >= max(4, len(word) // 8):
        return True
    humps = sum(a.islower() and b.isupper() for a, b in neighbours)
    return _BASE64.fullmatch(word) is not None and 6 * humps >= len(word)


def looks_chosen(word: str) -> bool:
    """Like a password that a person made up to satisfy a policy."""
    if len(word) < 8 or not has_letters_and_digits(word):
        return False
    in_both_cases = not word.islower() and not word.isupper()
    return has_symbol(word) or (in_both_cases and _SCATTERED_DIGITS.search(word) is not None)


def looks_scrambled(word: str) -> bool:
    """Generated from an alphabet with punctuation, as a web framework's signing key is."""
    return len(word) >= 24 and looks_chosen(word) and _SCRAMBLED.fullmatch(word) is not None


def is_unpronounceable(word: str) -> bool:
    return _CONSONANTS.search(word) is not None


def looks_strung_together(word: str) -> bool:
    """Words joined by hyphens or digits, as in a passphrase."""
    return bool(_PASSPHRASE.fullmatch(word) or _DIGITS_INSIDE.search(word))


def has_symbol(word: str) -> bool:
    return _SYMBOL.search(word) is not None
