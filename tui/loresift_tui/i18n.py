"""The language of messages. Text is translated when it is shown, so it can change at any time."""

import gettext
import locale
from collections.abc import Iterable, Mapping
from pathlib import Path

lazy from loresift.storage.settings import UserSettings

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_LOCALES = Path(__file__).parent / "locales"
_catalog: gettext.NullTranslations = gettext.NullTranslations()
_language = "en"


def choose_language(user_settings: UserSettings, variables: Mapping[str, str]) -> str:
    """`language` in the `[app]` table of the user's settings, else the locale's, else English."""
    names = (variables.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    in_force = next(filter(None, names), None) or locale.getlocale()[0] or "C"
    # As in GNU gettext, LANGUAGE lists preferences, and the C locale overrules it.
    preferred = "" if in_force in ("C", "POSIX") else variables.get("LANGUAGE", "")
    for wish in (str(user_settings.table("app").get("language")), *preferred.split(":"), in_force):
        if wish.lower().startswith(("zh", "chinese")):  # Windows spells its locales out
            return "zh_CN"
        if wish.lower().startswith("en"):
            break
    return "en"


def set_language(language: str) -> None:
    global _catalog, _language
    _language = language
    _catalog = gettext.translation("loresift", _LOCALES, [language], fallback=True)


def language() -> str:
    return _language


def _(message: str) -> str:
    return _catalog.gettext(message) if message else message


def ngettext(one: str, many: str, count: int) -> str:
    return _catalog.ngettext(one, many, count)


def N_(message: str) -> str:  # noqa: N802
    """Marks a message for the translators, to be passed to `_` when it is shown."""
    return message


def enumeration(items: Iterable[str]) -> str:
    """`a, b, c`, in the language's own punctuation, like `caption` and `aside`."""
    return _(", ").join(items)


def caption(name: str) -> str:
    """`name: `"""
    return _("{name}: ").format(name=name)


def aside(remark: str) -> str:
    """` (remark)`"""
    return _(" ({remark})").format(remark=remark)


def counted(count: int, fate: str) -> str:
    """`3 forgotten`: how many entries a word is true of."""
    return _("{count:,} {fate}").format(count=count, fate=fate)
