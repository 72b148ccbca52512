"""Finding the values of credentials: by a known format, by syntax, or by the words before them."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from loresift.review import secret_values as values
from loresift.review.masking import KEY_PREFIXES


class Secret(NamedTuple):
    start: int
    end: int
    sure: bool


_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----(?:\s|\\n)*+(?:[\w-]+: .*\s+){0,3}"
    r"([A-Za-z0-9+/=]{16,}+(?:(?:\s|\\n)++(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=\s*-----)))*+)"
)
_KNOWN_FORMAT = re.compile(
    rf"(?<![\w-])((?:{'|'.join(map(re.escape, KEY_PREFIXES))})[\w-]{{16,}}"
    r"|(?:AKIA|ASIA)[0-9A-Z]{16}\b|(?:bot)?\d{8,10}:AA[\w-]{30,}"
    r"|(?:LTAI|AKID)[A-Za-z0-9]{12,}|SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})"
    r"|(?:hooks\.slack\.com/services|/api/webhooks|/bot/v2/hook|/IncomingWebhook)/([\w/-]{20,})",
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
    r"|[?&](?:sig|signature)=([\w%+/=-]{20,})"
    r"|(?<![\w/.])\w{2,32}/(?=\w*[!#$@])([!#-&(-.0-~]{8,64}) ?登录",
    re.ASCII,
)
# Nothing but a password is spelt Heron!58x or Heron@2025, bar a cell (Sheet!B12) or Recall@1000.
_PASSWORD_SHAPE = re.compile(
    r"(?<![\w!@/.-])(?:[A-Za-z][\w-]{2,30}!(?![A-Z]{1,2}\d+\b|\d+\b)(?=[\w-]*\d)[\w-]{3,30}"
    r"|[A-Z][a-z]{2,20}[!@](?!\d*000)\d{4,8})(?![\w@(]|\.\w)",
    re.ASCII,
)
_CUE = re.compile(
    r"(?P<password>(?<!\b1)pass(?:word|wd|phrase|code)s?|requirepass|recovery codes?"
    r"|密码|口令|授权码|(?<![a-z])(?:pwd?|psk|pass(?=['\"]?\s?[=:]))(?![a-z]))"
    r"|(?P<pin>\bpin(?=[:=]| is| on| for))"
    r"|(?:(?P<secret>secret|token|credential|cookie|bearer|auth(?:code|orization|enticate)?"
    r"|(?:api|access|app|master|signing)[ _-]?key|(?<![a-z])sk(?=[=:：]| ?是)|keystore|unlock|"
    r"密钥|秘钥|私钥|令牌|凭证|凭据)|(?P<key>key))"
    r"s?(?:(?![a-z])|(?-i:(?=[A-Z])))"
    r"|(?P<login>\b(?:login|logs? in|signs? in|account|creds|admin(?= / )|root(?= / ))\b"
    r"|登录|[账帐][号户]|\w@[\w.-]{3,64}(?= / )|\w(?= / \w+[!#&@]\w))",
    re.IGNORECASE | re.ASCII,
)
_NO_CREDENTIAL = re.compile(
    r"(?i)(?:public|publishable|primary|foreign|cache|sort|partition|idempotency|routing|design"
    r"|dedupe?|redis|translation|i18n|lock|object|s3|map|config|project|site|host|gpg|kms)[ _-]?$"
)
_WORD = re.compile(r"[!#-&*+\--9?-Z\\^_a-z~]++(?:=++(?!\w))?", re.ASCII)
_CLAUSE_END = re.compile(r"[.!?;]\s|[。；！？\n]")
_REST_OF_HEADING = re.compile(r"[^\n.,;。，；]{0,24}\n")
_DIRECT = re.compile(r"(?i)['\"`*]*\s*(?:=>?|[:：]|is\b|[都就还]?[是为])?[\s*]*['\"`“‘「]?")
_INTRODUCED = re.compile(r"(?i)(?:\b(?:is|to|with|and|type|enter)|[=:：是为成/])\s*['\"`“‘「]?$")
_QUOTED = re.compile(
    r"(?i)['\"]?\s*(?:[\w ]{0,40} is|[=:：是为])\s*['\"“‘「]"
    r"((?<=\")[^\"\n]{6,80}|(?<=')[^'\n]{6,80}|[^\"'”’」\n]{6,80})"
)
_HEX_BYTES = re.compile(r"(?:[0-9A-F]{2}[ :]){5,}[0-9A-F]{2}\b")
_ABOUT_A_HASH = re.compile(
    r"(?i)(?:commit|sha\d*|hash|digest|checksum|fingerprint|(?<![a-z])id|指纹|提交)\W{0,4}(?:is\W+)?$"
    r"|(?:\b(?:in|at|by|since)|[在于见])[ `]+$"
)
_REACH, _WORDS_REACHED = 70, 9
_LONGEST_VALUE = 4096
_MOST_REPEATED = 50


def find_secrets(text: str) -> list[Secret]:
    """In order, and none overlapping. A value that is found once is found everywhere."""
    found = [*_by_form(text), *_by_cue(text)]
    for value, sure in {(text[s.start : s.end], s.sure) for s in found[:_MOST_REPEATED]}:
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
    for match in _PASSWORD_SHAPE.finditer(text):
        if not values.is_placeholder(match[0]):
            yield Secret(*match.span(), False)
    for match in _KNOWN_FORMAT.finditer(text):
        value = match[group := match.lastindex or 0]
        if not values.is_placeholder(value) and not re.fullmatch(r"[a-z_-]+", value):
            yield Secret(*match.span(group), True)
    for match in _BY_SYNTAX.finditer(text):
        value = match[group := match.lastindex or 0].rstrip("`.,;")
        # A default such as postgres:postgres, for a database on this machine, guards nothing.
        stock = (
            value.isalpha() and value.islower() and (len(value) < 9 or match[0].count(value) > 1)
        )
        if not stock and not values.is_placeholder(value) and not re.fullmatch(r"[A-Z_]+", value):
            start = match.start(group)
            yield Secret(start, start + len(value), _is_unmistakable(value))


def _by_cue(text: str) -> Iterator[Secret]:
    for cue in _CUE.finditer(text):
        kind, start = cue.lastgroup, cue.end()
        if _ends_with(_NO_CREDENTIAL, text, cue.start()) and kind in ("key", "secret"):
            continue
        quoted = _QUOTED.match(text, start)
        if quoted and kind == "password":
            if not values.is_placeholder(quoted[1]) and not values.is_name(quoted[1]):
                yield Secret(*quoted.span(1), _is_unmistakable(quoted[1]))
        elif quoted and values.looks_scrambled(quoted[1]):
            yield Secret(*quoted.span(1), True)
        elif kind == "key" and (octets := _HEX_BYTES.search(text, start, start + _REACH)):
            yield Secret(*octets.span(), False)
        yield from _words_after(cue, text)
        if kind in ("password", "secret") and (heading := _REST_OF_HEADING.match(text, start)):
            yield from _words_below(text, heading.end())


def _words_after(cue: re.Match[str], text: str) -> Iterator[Secret]:
    start = cue.end()
    stop = _CLAUSE_END.search(text, start, start + _REACH)
    end = stop.start() if stop else start + _REACH
    in_address = any(sign in text[max(0, cue.start() - 20) : start] for sign in "?&")
    for word in islice(_WORD.finditer(text, start, start + _LONGEST_VALUE), _WORDS_REACHED):
        at = word.start()
        if at > end:
            break
        if at == start and text[at - 1].isascii():
            continue  # the rest of the cue's own word
        if text[at - 1] in "<{[" or text.startswith(("(", "["), word.end()):
            continue  # a template or a call
        value = (word[0].partition("&")[0] if in_address else word[0]).rstrip(".?")
        lead = text[start:at]
        if not _ends_with(_ABOUT_A_HASH, lead, len(lead)) and _is_value(value, cue.lastgroup, lead):
            plain = _DIRECT.fullmatch(lead) and _is_unmistakable(value)
            sure = cue.lastgroup in ("password", "secret") and values.looks_random(value)
            yield Secret(at, at + len(value), bool(plain or sure) and cue.lastgroup != "login")


def _words_below(text: str, start: int) -> Iterator[Secret]:
    """A title or a label may name the credential, and the next line give it."""
    for word in _WORD.finditer(text, start, start + _LONGEST_VALUE):
        at, value = word.start(), word[0].rstrip(".?")
        if at > start + _REACH:
            break
        is_chosen = values.looks_chosen(value) and values.has_symbol(value)
        is_odd = values.looks_random(value) or (is_chosen and not values.is_name(value))
        is_other = values.is_placeholder(value) or _ends_with(_ABOUT_A_HASH, text, at)
        if is_odd and not is_other:
            yield Secret(at, at + len(value), False)


def _is_value(word: str, kind: str | None, lead: str) -> bool:
    """The weaker the cue, and the `lead` from it to the word, the more the word has to show."""
    direct = _DIRECT.fullmatch(lead) is not None
    introduced = direct or _INTRODUCED.search(lead) is not None
    if kind == "pin":
        return introduced and word.isdigit() and len(word) >= 6
    if len(word) < 6 or values.is_placeholder(word):
        return False
    if values.looks_random(word):
        return kind != "login" or not re.fullmatch(r"[0-9a-f-]+", word)
    if values.is_name(word):
        return False
    mixed, strung = values.has_letters_and_digits(word), values.looks_strung_together(word)
    if values.looks_chosen(word) and (kind == "password" or values.has_symbol(word) or strung):
        return True
    match kind:
        case "password":
            is_set = lead == "=" and len(word) >= 8
            is_odd = strung or values.is_unpronounceable(word)
            return is_set or (direct and is_odd) or (introduced and (mixed or word.isdigit()))
        case "secret":
            return mixed and ((introduced and strung) or (direct and len(word) >= 16))
        case "login":
            return mixed and strung and introduced and not direct
    return False


def _is_unmistakable(value: str) -> bool:
    return values.looks_random(value) or values.looks_chosen(value)


def _ends_with(pattern: re.Pattern[str], text: str, end: int) -> bool:
    return pattern.search(text, max(0, end - 20), end) is not None
