"""Brings the Chinese catalogue up to date with the source, and compiles it: `make translations`."""

import io
import sys
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

SOURCE = Path(__file__).parents[1] / "tui" / "loresift_tui"
PO = SOURCE / "locales" / "zh_CN" / "LC_MESSAGES" / "loresift.po"
MO = PO.with_suffix(".mo")

_KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2)}


class _Chinese(Catalog):
    """Its header has no dates or names, so the files change only when a message does."""

    mime_headers = (
        ("Project-Id-Version", "loresift"),
        ("Language", "zh_CN"),
        ("MIME-Version", "1.0"),
        ("Content-Type", "text/plain; charset=utf-8"),
        ("Content-Transfer-Encoding", "8bit"),
        ("Plural-Forms", "nplurals=1; plural=0;\n"),
    )


def committed():
    with PO.open("rb") as file:
        return read_po(file, abort_invalid=True)


def updated():
    """Every message in the source, with the translation that it has now."""
    old = committed()
    new = _Chinese("zh_CN", header_comment=old.header_comment, fuzzy=False)
    found = {message for _, _, message, _, _ in extract_from_dir(SOURCE, keywords=_KEYWORDS)}
    # A singular that is also used alone shares one entry with its plural.
    for message in sorted(found, key=lambda message: isinstance(message, str)):
        known = old.get(message)
        text = text_of(known) if known and not known.fuzzy else ""
        new.add(message, text if isinstance(message, str) else (text,))
    return new


def text_of(message):
    return message.string if isinstance(message.string, str) else message.string[0]


def untranslated(catalog):
    return [message.id for message in catalog if message.id and not text_of(message)]


def as_po(catalog):
    file = io.BytesIO()
    write_po(file, catalog, width=0, no_location=True, sort_output=True)
    return file.getvalue().rstrip() + b"\n"


def as_mo(catalog):
    file = io.BytesIO()
    write_mo(file, catalog)
    return file.getvalue()


if __name__ == "__main__":
    catalog = updated()
    PO.write_bytes(as_po(catalog))
    MO.write_bytes(as_mo(catalog))
    if missing := untranslated(catalog):
        print(f"Translate these in {PO}, then run this again:", *missing, sep="\n  ")
        sys.exit(1)
