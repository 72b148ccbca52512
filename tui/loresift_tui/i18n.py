"""The language of messages. Text is translated when it is shown, so it can change at any time."""

from __future__ import annotations

import gettext
from pathlib import Path

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_LOCALES = Path(__file__).parent / "locales"
_catalog: gettext.NullTranslations = gettext.NullTranslations()
_language = "en"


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
