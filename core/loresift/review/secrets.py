"""Finding the values of credentials: by a known format, by syntax, or by the words before them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple


class Secret(NamedTuple):
    start: int
    end: int
    sure: bool


_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----(?:\s|\\n)*+(?:[\w-]+: .*\s+){0,3}"
    r"([A-Za-z0-9+/=]{16,}+(?:(?:\s|\\n)++(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=\s*-----)))*+)"
)
_KNOWN_FORMAT = re.compile(
    r"(?<![\w-])((?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_|pypi-"
    r"|hf_|whsec_|dop_v1_|shpat_|hvs\.|AIza)[\w-]{16,}|(?:AKIA|ASIA)[0-9A-Z]{16}\b"
    r"|(?:LTAI|AKID)[A-Za-z0-9]{12,}|SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})"
    r"|(?:hooks\.slack\.com/services|/api/webhooks|/bot/v2/hook)/([\w/-]{20,})",
    re.ASCII,
)
_BY_SYNTAX = re.compile(
    r"://[\w.%+$-]{0,64}:([!#-&(-.0-~]{3,128})@[\w\[]"  # scheme://user:value@host
    r"|(?<![\w.-])[\w.-]{1,64}:([!#-&(-.0-~]{3,128})@(?:tcp|unix)\("
    r"|(?:curl|wget|http)\b[^\n]{0,200}? (?:-u|--user)[ =]['\"]?[\w.@-]{1,64}:([!#-&(-~]{3,})"
    r"|(?:mysql\w*|mariadb)\b[^\n]{0,200}? -p['\"]?([!#-&(-~]{4,})"
    r"|(?:login|sshpass|mongo\w*)\b[^\n]{0,200}? -p ['\"]?([!#-&(-~]{4,})"
    r"|redis-cli\b[^\n]{0,200}? -a ['\"]?([!#-&(-~]{4,})"
    r"|(?i:identified by) ['\"]([^'\"\n]{4,})"
    r"|[?&](?:sig|signature)=([\w%+/=-]{20,})",
    re.ASCII,
)
_CUE = re.compile(
    r"(?P<password>pass(?:word|wd|phrase|code)s?|(?<![a-z])(?:pwd?|psk|pass(?=['\"]?\s?[=:]))(?![a-z])"
    r"|(?-i:\bPIN\b)|requirepass|密码|口令|授权码)"
    r"|(?P<key>(?:secret|token|key|credential|cookie|bearer|auth(?:code|orization)?)s?"
    r"(?:(?![a-z])|(?-i:(?=[A-Z])))|密钥|秘钥|私钥|令牌|凭证|凭据)"
    r"|(?P<login>\b(?:log ?in|sign ?in|account|creds)\b|登录|账号|帐号|账户|\w@[\w.-]{3,64} / )",
    re.IGNORECASE | re.ASCII,
)
_NO_CREDENTIAL = re.compile(
    r"(?i)(?:public|publishable|primary|foreign|cache|sort|partition|idempotency|routing|design"
    r"|dedupe?|redis|translation|i18n|lock|object|s3|map|config|project|site|host|gpg)[ _-]?$"
)
_WORD = re.compile(r"[!#-&*+\--9;?-Z\\^_a-z~]+=*(?![\w])|[!#-&*+\--9;?-Z\\^_a-z~]+", re.ASCII)
_CLAUSE_END = re.compile(r"[.!?;]\s|[。；！？\n]")
_ASSIGNS = re.compile(r"(?i)['\"`*]*\s*(?:=>?|[:：]|is\b|都?[是为]|\s)[\s*]*['\"`“‘「]?")
_QUOTED = re.compile(r"(?i)\s*(?:[\w ]{0,40} is|[=:：是为])\s*['\"“‘「]([^'\"”’」\n]{6,80})['\"”’」]")
_HEX_BYTES = re.compile(r"(?:[0-9A-F]{2}[ :]){5,}[0-9A-F]{2}\b")
_PLACEHOLDER = re.compile(
    r"(?i)^[$%<{\[*]|x{4}|\*{3}|\.{3}|your|change[_-]?(?:me|it)|example|placeholder|redacted|dummy"
    r"|replace|sample|^(?:my|the|db)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token|key)$"
)
_NAME = re.compile(
    r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[A-Z]+-\d+|v?\d+(?:[.-]\d+)+\w{0,3}|#\d+|-.*|.*\.[a-z]{2,5}(?:\W\d+)*"
    r"|[\w.~@-]*(?:/[\w.*@-]*)+|\w+(?:\.[A-Za-z_]\w*)+|\d+(?:\.\d+)?-?[A-Za-z]{1,7}|@[\w/.-]+"
    r"|(?i:(?:sha|aes|rsa|hs|rs|es|ed|pbkdf|argon|base|utf|oauth|pkcs|hmac|md|sm|x)[-_#]?\d[\w-]{0,12})"
    r"|[ps]k_(?:live|test)_?|pk_\w+"
)
_ABOUT_A_HASH = re.compile(r"(?i)(?:commit|sha\d*|hash|digest|checksum|fingerprint|id|指纹|提交)\W{0,4}(?:is\W+)?$")
_REACH = 70
_WORDS_REACHED = 8


def find_secrets(text: str) -> list[Secret]:
    """In order, and none overlapping. A value that is found once is found everywhere."""
    found = [*_by_form(text), *_by_cue(text)]
    for value, sure in {(text[s.start : s.end], s.sure) for s in found[:50]}:
        found += (Secret(*match.span(), sure) for match in re.finditer(re.escape(value), text))
    merged: list[Secret] = []
    for secret in sorted(found):
        if merged and secret.start < (last := merged[-1]).end:
            merged[-1] = Secret(last.start, max(last.end, secret.end), last.sure or secret.sure)
        else:
            merged.append(secret)
    return merged


def _by_form(text: str) -> Iterator[Secret]:
    for match in _PRIVATE_KEY.finditer(text):
        yield Secret(*match.span(1), True)
    for match in _KNOWN_FORMAT.finditer(text):
        value = match[group := match.lastindex or 0]
        if not _PLACEHOLDER.search(value) and not re.fullmatch(r"[a-z_-]+", value):
            yield Secret(*match.span(group), True)
    for match in _BY_SYNTAX.finditer(text):
        value = match[group := match.lastindex or 0].rstrip("`.,;")
        # A default such as postgres:postgres, for a database on this machine, guards nothing.
        stock = value.isalpha() and value.islower() and (len(value) < 9 or match[0].count(value) > 1)
        if not stock and not _PLACEHOLDER.search(value) and not re.fullmatch(r"[A-Z_]+", value):
            start = match.start(group)
            yield Secret(start, start + len(value), _looks_chosen(value) or _looks_random(value))


def _by_cue(text: str) -> Iterator[Secret]:
    for cue in _CUE.finditer(text):
        kind, start = cue.lastgroup, cue.end()
        if kind == "key" and _NO_CREDENTIAL.search(text, max(0, cue.start() - 14), cue.start()):
            continue
        stop = _CLAUSE_END.search(text, start, start + _REACH)
        end = stop.start() if stop else start + _REACH
        assigned = _ASSIGNS.match(text, start)
        value_at = assigned.end() if assigned else start
        if kind == "password" and (quoted := _QUOTED.match(text, start)):
            if not _PLACEHOLDER.search(quoted[1]) and not _NAME.fullmatch(quoted[1]):
                yield Secret(*quoted.span(1), _looks_chosen(quoted[1]))
        elif kind == "key" and (octets := _HEX_BYTES.search(text, start, start + 2 * _REACH)):
            yield Secret(*octets.span(), False)
        for word in islice(_WORD.finditer(text, start, start + 4096), _WORDS_REACHED):
            if word.start() > end:
                break
            value = word[0].rstrip(".;?").partition("&" if "?" in text[cue.start() - 20 : start] else " ")[0].partition(";")[0]
            direct = word.start() == value_at
            in_template = text[word.start() - 1] in "<{["
            if in_template or _ABOUT_A_HASH.search(text, max(start, word.start() - 20), word.start()):
                continue
            if _is_value(value, kind, direct):
                sure = kind != "login" and (_looks_random(value) or (direct and _looks_chosen(value)))
                yield Secret(word.start(), word.start() + len(value), sure)


def _is_value(word: str, kind: str | None, direct: bool) -> bool:
    """`direct`: it follows its cue at once, so that less has to speak for it."""
    if len(word) < 4 or _PLACEHOLDER.search(word):
        return False
    if _looks_random(word):
        return kind != "login" or not re.fullmatch(r"[0-9a-f-]+", word)
    if _NAME.fullmatch(word):
        return False
    if kind == "password" and direct:
        plain_digits = word.isdigit() and len(word) >= 6
        return plain_digits or _looks_chosen(word) or (len(word) >= 6 and _mixes(word))
    if kind == "key" and direct and len(word) >= 16 and re.search(r"\d\d|\d[a-z]+\d", word):
        return not word.isdigit()
    return _looks_chosen(word) and (kind == "password" or bool(re.search(r"[!#$%&*@^]|-.*-", word)))


def _mixes(word: str) -> bool:
    return any(map(str.isdigit, word)) and any(map(str.isalpha, word))


def _looks_chosen(word: str) -> bool:
    """Like a password that a person made up to satisfy a policy."""
    if len(word) < 8 or not _mixes(word):
        return False
    cased = not word.islower() and not word.isupper()
    return bool(re.search(r"[!#$%&*@^]", word)) or (cased and bool(re.search(r"\d\d|\d.*\d|\d.*-|-.*\d", word)))


def _looks_random(word: str) -> bool:
    """Generated: letters and digits alternate as they don't in any name."""
    if len(word) < 12 or not re.fullmatch(r"[\w+/=.!#$%&*@^-]+", word) or re.search(r"\.[a-z]{2,4}$", word):
        return False
    switches = sum(a.isdigit() != b.isdigit() for a, b in pairwise(word) if (a + b).isalnum())
    return switches >= max(4, len(word) // 8) and not re.search(r"[g-z][a-z]{6}", word)
