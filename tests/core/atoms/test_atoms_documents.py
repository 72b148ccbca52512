import json

import pytest

from loresift.reason import Refusal
from loresift.sources.atoms import documents

GUIDE = """---
title: Caching
status: deprecated
tags: [tiles, disk]
---
# Top
## Eviction rules
Old.
```sh
# Eviction
```
## Eviction ##
Least recently used.
### Detail
More.
## After
"""


def listed(atoms):
    (store,) = atoms.project.documents()
    return store.entries


def refusal_of(call, *arguments):
    with pytest.raises(Refusal) as raised:
        call(*arguments)
    return raised.value.reason.code


def test_documents_are_found_and_classed_by_the_plugins_rules(atoms):
    names = ["README.md", "AGENTS.md", "CHANGELOG.md", "docs/adr/1.md", "docs/proposals/x.md"]
    for name in (*names, "NOTES.md", "src/a.md", "docs/node_modules/a.md", "docs/a.txt"):
        atoms.world.write(name, "Text\n")
    guide = atoms.world.write("docs/guide.md", "\ufeff" + GUIDE.replace("\n", "\r\n"))
    guide.with_name("link.md").symlink_to(guide)
    assert {id: (d.title, d.status, d.kind) for id, d in listed(atoms).items()} == {
        "AGENTS.md": ("AGENTS.md", "current", "guide"),
        "CHANGELOG.md": ("CHANGELOG.md", "history", "history"),
        "README.md": ("README.md", "current", "readme"),
        "docs/adr/1.md": ("1.md", "accepted", "decision"),
        "docs/guide.md": ("Caching", "deprecated", "spec"),
        "docs/proposals/x.md": ("x.md", "proposal", "proposal"),
    }
    assert atoms.project.entries() == []


def test_opening_a_project_reads_no_document(atoms, monkeypatch):
    atoms.copy("05")
    atoms.world.write("docs/guide.md", GUIDE)
    monkeypatch.delattr(documents.DocumentSource, "parse")
    assert atoms.open().store.selection().ids and atoms.project.workspaces.started()


def test_the_limits_are_named(atoms, monkeypatch):
    monkeypatch.setattr(documents, "MAX_DOCUMENTS", 2)
    atoms.world.write("README.md", "x" * (documents.MAX_DOCUMENT_BYTES + 1))
    for number in range(3):
        atoms.world.write(f"docs/{number}.md", GUIDE)
    assert len(listed(atoms)) == 2
    assert {d.reason.code for d in atoms.workspace.check()} == {"file.too-large", "docs.too-many"}


def test_reading_by_section(atoms):
    atoms.world.write("notes/guide.md", GUIDE)
    read = atoms.workspace.read
    assert read("notes/guide.md", "eviction").text == (
        "## Eviction ##\nLeast recently used.\n### Detail\nMore."
    )
    assert read("notes/guide.md", "RULES").text.endswith("# Eviction\n```")
    assert refusal_of(read, "notes/guide.md", "nowhere") == "docs.no-section"
    atoms.world.write("long.md", "x" * 9000)
    passage = read("long.md", bounded=True)
    assert (len(passage.text), passage.is_cut, read("long.md").is_cut) == (8000, True, False)


def test_only_markdown_inside_the_project_is_read(atoms):
    outside = atoms.world.write(atoms.world.home / "private.md", "Private")
    (atoms.world.root / "link.md").symlink_to(outside)
    for path in ("../home/private.md", str(outside), "link.md", "a\0.md"):
        assert refusal_of(atoms.workspace.read, path) == "docs.outside"
    assert refusal_of(atoms.workspace.read, ".env") == "docs.not-markdown"
    assert refusal_of(atoms.workspace.read, "gone.md") == "docs.not-found"


def test_a_proposal_is_created_once_and_can_be_undone(atoms):
    title = 'Use "WAL": 提高并发!'
    atoms.project.workspaces.save(
        atoms.workspace.propose(title, "Why.").change, "propose"
    ).or_raise()
    proposal = listed(atoms)["docs/proposals/2026-12-01-use-wal-提高并发.md"]
    assert (proposal.title, proposal.status) == (title, "proposal")
    assert refusal_of(atoms.workspace.propose, title, "Again.") == "docs.exists"
    atoms.project.changes.undo().or_raise()
    assert not (atoms.world.root / "docs").exists()


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("agents.md", "docs.protected"),
        ("docs/proposals/../adr/2.md", "docs.protected"),
        (".git/hooks/x.md", "docs.protected"),
        ("docs/guide.md", "docs.not-a-proposal"),
        ("../x.md", "docs.outside"),
    ],
)
def test_a_proposal_goes_nowhere_else(atoms, path, code):
    assert refusal_of(atoms.workspace.propose, "Title", "Body", path) == code


def test_the_document_checks(atoms):
    atoms.write({"text": "A store exists."})
    for name, text in {
        "open": "---\ntitle: Open\n# Open\n",
        "nested": "---\nowner:\n  name: Dana\n---\n",
        "odd": "---\nstatus: done\nkind: memo\nsupersedes: [docs/gone.md, docs/open.md]\n---\n",
        "cache": "# Cache\n",
        "proposals/cache": "---\nkind: proposal\ntags:\n  - a\n---\n# cache\n",
    }.items():
        atoms.world.write(f"docs/{name}.md", text)
    found = atoms.check()
    assert {code.removeprefix("docs.") for code in found} == {
        *("unclosed-front-matter", "unsupported-front-matter", "no-front-matter"),
        *("unknown-status", "unknown-kind", "supersedes-missing", "same-title"),
    }
    assert found["docs.supersedes-missing"].reason.params["target"] == "docs/gone.md"
    assert found["docs.unsupported-front-matter"].path.endswith("nested.md")


def test_import_rules(atoms):
    rule = {
        "id": "pure",
        "kind": "forbid-import",
        "from": ["src/domain/"],
        "to": ["src/ui/", "pixi"],
    }
    atoms.world.write(atoms.folder / "arch.json", json.dumps({"rules": [rule, {"id": "half"}]}))
    source = """const glob = "src/*"
import {
  Button,
} from '../ui/button.js'
// import x from 'pixi'
/* require('pixi')
*/ import ok from './ui/own.js'
const lazy = await import("PIXI.js")
"""
    atoms.world.write("src/domain/battle.ts", source)
    atoms.world.write("src/domain/Unit.cs", "\ufeffusing Pixi.Core;\r\n")
    atoms.world.write("src/ui/button.js", "import 'pixi'")
    found = atoms.check()
    places = found["arch.violation"].reason.params["places"]
    assert [tuple(place.params.values()) for place in places] == [
        ("src/domain/Unit.cs", 1, "Pixi.Core"),
        ("src/domain/battle.ts", 2, "../ui/button.js"),
        ("src/domain/battle.ts", 8, "PIXI.js"),
    ]
    assert found["arch.bad-rules"].reason.params["numbers"] == [2]
