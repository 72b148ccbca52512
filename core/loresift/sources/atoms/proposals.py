"""Paths inside the project, and the one kind of document that may be written there."""

import os
import re
import unicodedata
from pathlib import Path

from loresift.change import replace_file
from loresift.fields import Field
from loresift.reason import Refusal
from loresift.sources import front_matter
from loresift.sources.atoms.documents import MAX_DOCUMENT_BYTES
from loresift.sources.javascript import squeeze
from loresift.sources.lines import clean_body
from loresift.sources.workspace import Proposal
from loresift.units import iso, well_formed

FOLDER = "docs/proposals/"
_PROTECTED = ("agents.md/", "docs/decisions/", "docs/adr/", ".git/")
_MAX_SLUG = 60
_TITLE = Field("title", "line", required=True, limit=2_000)
_BODY = Field("body", "text", required=True, limit=MAX_DOCUMENT_BYTES - (32 << 10), unit="bytes")


def inside(root: Path, path: str) -> str:
    """Where a path really leads, links followed, from the project's root."""
    try:
        real = Path(os.path.realpath(root / path.replace("\\", "/")))
        return real.relative_to(os.path.realpath(root)).as_posix()
    except ValueError:
        raise Refusal("docs.outside", path=path) from None


def propose(store: str, root: Path, title: str, body: str, path: str | None, now: int) -> Proposal:
    _TITLE.check(title)
    _BODY.check(body)
    title = squeeze(well_formed(title))
    name = inside(root, path or f"{FOLDER}{iso(now)[:10]}-{_slug(title)}.md")
    # Case is ignored everywhere, as macOS and Windows ignore it.
    if f"{name.lower()}/".startswith(_PROTECTED):
        raise Refusal("docs.protected", path=name, folder=FOLDER)
    if not (name.startswith(FOLDER) and name.endswith(".md")):
        raise Refusal("docs.not-a-proposal", path=name, folder=FOLDER)
    if os.path.lexists(root / name):
        raise Refusal("docs.exists", path=name)
    head = f"---\ntitle: {front_matter.quote(title)}\nstatus: proposal\nkind: proposal\n---\n"
    text = f"{head}\n# {title}\n\n{clean_body(well_formed(body))}\n"
    return Proposal(name, replace_file(store, root / name, None, text))


def _slug(title: str) -> str:
    words = re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", title).lower()).strip("-")
    # File systems allow a name 255 bytes, and its temporary twin is longer.
    slug = words[:_MAX_SLUG].encode()[:180].decode(errors="ignore")
    return slug.rstrip("-") or "proposal"
