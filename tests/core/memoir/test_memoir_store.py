import json
import os
import stat
import time

import pytest

from loresift.change import Act, Forget, Redact, SetRecord, Update
from loresift.sources.memoir import document
from support import add, codes, contents


@pytest.fixture
def parses(monkeypatch):
    calls, parse = [], document.parse
    monkeypatch.setattr(document, "parse", lambda *given: calls.append(1) or parse(*given))
    return calls


def test_a_first_entry_makes_a_private_store_that_undo_removes(memoir):
    project = memoir.open()
    entry = add(project, "Prices are whole cents.", session="s1", extra={"importance": 5})
    assert (entry.kind, entry.origin, entry.extra) == ("lessons", "auto", {"importance": 5})
    assert memoir.stored()[0]["source"] == {"sessionId": "s1"}
    assert os.name == "nt" or stat.S_IMODE(memoir.path.stat().st_mode) == 0o600
    project.changes.undo().or_raise()
    assert (contents(memoir.home), memoir.view.exists()) == ({}, False)


def test_superseding_links_both_ways_and_undo_gives_the_same_bytes(memoir):
    memoir.write(memoir.item(1))
    before, project = memoir.path.read_bytes(), memoir.open()
    [old] = project.entries()
    new = add(project, "A later fact.", supersedes=old.id)
    assert (project.find(old.id).superseded_by, new.extra["supersedes"]) == (new.id, old.id)
    project.changes.undo().or_raise()
    assert memoir.path.read_bytes() == before
    project.changes.redo().or_raise()
    assert project.find(old.id).superseded_by == new.id


def test_entries_with_no_id_or_the_same_one_can_each_be_changed(memoir):
    memoir.write(memoir.item(1), memoir.item(1, "Twin."), {"content": "Nameless."})
    project = memoir.open()
    first, twin, nameless = project.stores[0].entries.values()
    assert project.stores[0].selection().ids == (first.id,)
    step = project.apply([Forget(*first.key)]).step
    project.apply([Act(*nameless.key, "pin")]).or_raise()
    project.changes.undo(step.id).or_raise()
    assert [item["id"] for item in memoir.stored()] == [first.id, twin.id, nameless.id]


@pytest.mark.parametrize(
    "value", [None, True, -1.5, 1e300, 10**400, "x", [[]], {"a": {}}], ids=range(8)
)
def test_any_value_in_any_field_loads_selects_and_saves(memoir, value):
    names = "id section title content time source importance pinned status supersedes tags"
    memoir.write(*({**memoir.item(n), name: value} for n, name in enumerate(names.split())))
    project = memoir.open()
    add(project, "One more.")
    assert all(map(project.explain, project.entries()))
    assert len(memoir.open().entries()) == 12


def test_a_load_keeps_what_is_unchanged(memoir):
    memoir.write(memoir.item(1), memoir.item(2))
    project = memoir.open()
    kept = project.find(f"{1:012x}")
    memoir.write(memoir.item(1), memoir.item(2), others={"/elsewhere": [memoir.item(3)]})
    project.refresh()
    assert not project.refresh()
    memoir.write(memoir.item(1), memoir.item(2, "Fact number 3."))
    assert project.refresh()
    assert project.find(kept.id) is kept


def test_many_projects_are_parsed_once(memoir, parses):
    memoir.write(others={f"/gone/{number}": [memoir.item(number)] for number in range(200)})
    project = memoir.open(all_projects=True)
    assert (len(project.stores), len(project.entries()), len(parses)) == (201, 200, 1)
    project.apply([Forget(*project.entries()[0].key)]).or_raise()
    assert (len(parses), os.path.exists("/gone")) == (1, False)


def test_a_large_store_opens_from_its_cache_until_it_changes(memoir, parses):
    items = [memoir.item(number, f"\ud83d {number} " + "x" * 300) for number in range(1000)]
    memoir.write(*items)
    time.sleep(0.05)  # a file this fresh is never trusted to be unchanged
    entries = memoir.open().entries()
    assert (memoir.open().entries(), len(parses)) == (entries, 1)
    memoir.write(*items[1:])
    assert len(memoir.open().entries()) == 999


def test_the_nearest_bucket_takes_a_new_entry_and_the_others_are_shown(memoir, world):
    api, nested = world.root / "api", world.root / "vendor"
    (api / "src").mkdir(parents=True)
    (nested / ".git").mkdir(parents=True)
    memoir.write(memoir.item(1), others={api: [memoir.item(2)], nested: [memoir.item(3)]})
    assert [store.name for store in memoir.open().stores] == ["memoir", "memoir:api"]
    assert memoir.open().destination().source.project == str(world.root)
    assert memoir.open(api / "src").destination().source.project == str(api)


def test_a_bucket_opened_through_a_link_is_the_projects_own(memoir, world):
    link = world.home / "link"
    link.symlink_to(world.root)
    memoir.path.write_text(json.dumps({"projects": {str(link): {"entries": [memoir.item(1)]}}}))
    add(memoir.open(), "Prices are whole cents.")
    assert list(json.loads(memoir.path.read_bytes())["projects"]) == [str(link)]


def test_a_copy_of_the_store_never_writes_into_the_projects_it_names(memoir, world):
    memoir.write(memoir.item(1))
    copy = memoir.home.rename(world.home / "backup")
    project = memoir.open(copy)
    project.apply([Update(*project.entries()[0].key, {"title": "New"})]).or_raise()
    assert not memoir.view.exists()


def test_the_profile_moves_the_store_and_sets_defaults(memoir, world):
    moved = world.home / "moved.json"
    memoir.write(memoir.item(1))
    memoir.path.rename(moved)
    config = {"storePath": str(moved), "language": "en", "hotMemoryTokens": 500}
    (memoir.home / "cordis.patch.yml").write_text(
        json.dumps([{"id": "dsh-memoir", "config": config}])
    )
    memoir.configure(hotMemoryTokens=600)
    [store] = memoir.open().stores
    listed = {s.field.name: (s.value, s.origin.code) for s in store.source.settings(store.snapshot)}
    assert listed["language"] == ("en", "origin.profile")
    assert listed["hotMemoryTokens"] == (600, "origin.file")
    assert listed["hotMemoryMaxTokens"] == (1200, "origin.default")


def test_settings_are_validated_followed_and_reset(memoir):
    memoir.write(memoir.item(1))
    project = memoir.open()
    [store] = project.stores

    def change(**values):
        return project.apply([SetRecord(store.key, "settings", values)])

    assert codes(change(hotMemoryTokens=2000)) == ["memoir.settings-order"]
    assert codes(change(language="fr")) == ["field.not-a-choice"]
    assert [note.code for note in change(language="en").notes] == ["memoir.restart"]
    assert memoir.settings.read_bytes() == b'{\n  "version": 3,\n  "language": "en"\n}\n'
    assert store.selection().text.startswith("[Project memory]")
    change(language=None).or_raise()
    assert not memoir.settings.exists()
    memoir.settings.write_text('{"version": 4}')
    assert codes(change(language="en")) == ["memoir.settings-version"]


def test_redaction_reaches_every_copy(memoir, world):
    secret = 'hunter2-"quoted"-value'
    memoir.write(memoir.item(1, f"Key {secret}", title=secret, tags=[secret], unknown=secret))
    memoir.view.write_text(f"# M\n\n## Notes\n\n- [2026-01-01 10:00] [Notes] Old {secret}\n")
    for suffix in ("corrupt.1", "tmp.1.ab.failed"):
        memoir.path.with_suffix(f".json.{suffix}").write_bytes(memoir.path.read_bytes()[:-3])
    project = memoir.open()
    add(project, "Something for the journal.")
    project.apply([Redact(project.stores[0].key, (secret,))]).or_raise()
    everything = contents(world.home) | contents(world.root)
    assert [name for name, data in everything.items() if b"hunter2" in data] == []
    assert {"Key [redacted]", "Old [redacted]"} < {entry.body for entry in project.entries()}


def test_redaction_says_when_another_project_holds_the_secret(memoir):
    memoir.write(memoir.item(1, "hunter2"), others={"/other": [memoir.item(2, "hunter2")]})
    project = memoir.open()
    outcome = project.apply([Redact(project.stores[0].key, ("hunter2",))])
    assert [note.code for note in outcome.notes] == ["memoir.secret-elsewhere"]
