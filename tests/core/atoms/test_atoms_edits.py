import json
import os
import time

import pytest

from loresift.change import Act, Forget, Redact, Update
from loresift.sources.atoms import layout
from support import codes, contents

MAY = "2026-05-01T00:00:00.000Z"


def atom(text, **more):
    return {"kind": "fact", "text": text, "createdAt": MAY, "updatedAt": MAY, **more}


def cluster(number, *members, schema=1):
    return {"type": "cluster", "schema": schema, "id": f"cluster-{number:016x}", "atoms": members}


def append(atoms, text):
    with atoms.file.open("a") as file:
        file.write(json.dumps(atom(text)) + "\n")


def test_an_edit_tombstones_the_old_id_and_keeps_what_we_do_not_know(atoms):
    old, other = atoms.write(atom("Port is 80.", seen=4, owner="dana"), atom("Other."))
    new = atoms.apply(Update(atoms.key, old.id, {"body": "Port is\n8080."})).entries[0]
    tombstone, edited, _ = atoms.records()
    assert (tombstone["text"], tombstone["forgotten"]) == ("Port is 80.", True)
    assert (edited["id"], edited["text"], edited["owner"]) == (new.id, "Port is 8080.", "dana")
    assert (new.extra["seen"], new.created, new.updated) == (4, old.created, atoms.now)
    assert atoms.store.entries[other.id] is other


def test_case_and_other_fields_change_neither_id_nor_date(atoms):
    (old,) = atoms.write(atom("port is 80."))
    fields = {"body": "Port is 80.", "weight": 5, "pinned": True, "refs": ["a\\b.py"]}
    new = atoms.apply(Update(atoms.key, old.id, fields)).entries[0]
    assert (new.id, new.updated, new.refs, new.pinned) == (old.id, old.updated, ("a/b.py",), True)
    assert len(atoms.records()) == 1


def test_a_new_kind_does_not_change_standing(atoms):
    (old,) = atoms.write(atom("Never push.", kind="constraint"))
    assert atoms.apply(Update(atoms.key, old.id, {"kind": "fact"})).entries[0].pinned


def test_editing_into_a_live_atom_is_refused_and_into_a_tombstone_lifts_it(atoms):
    one, _, gone = atoms.write(atom("One."), atom("Two."), atom("Gone.", forgotten=True))
    assert codes(atoms.apply(Update(atoms.key, one.id, {"body": "two."}))) == ["entry.duplicate"]
    new = atoms.apply(Update(atoms.key, one.id, {"body": "Gone."})).entries[0]
    assert (new.id, new.status, len(atoms.records())) == (gone.id, "active", 3)


@pytest.mark.parametrize("case", ["01", "02", "04", "07"])
def test_undo_gives_back_the_very_bytes(atoms, case):
    atoms.copy(case)
    before, (first, second, *_) = atoms.file.read_bytes(), atoms.store.snapshot.live
    atoms.apply(Update(atoms.key, first.id, {"body": "New words."}), Forget(atoms.key, second.id))
    after = dict(atoms.store.entries)
    atoms.project.changes.undo().or_raise()
    assert atoms.file.read_bytes() == before
    atoms.project.changes.redo().or_raise()
    assert atoms.store.entries == after


@pytest.mark.parametrize("bom", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("tail", [b"", b'{"text": "\xe4\xb8'])
def test_other_lines_keep_their_bytes(atoms, bom, end, tail):
    kept = b'{ "text": "Kept.",  "x": 1.50 }'
    atoms.world.write(atoms.file, bom + end.join([kept, b"", b'{"text": "Goes."}', tail]))
    goes = list(atoms.open().store.entries)[1]
    atoms.apply(Forget(atoms.key, goes)).or_raise()
    atoms.add("Added.").or_raise()
    data = atoms.file.read_bytes()
    assert data.startswith(bom + kept + end + end) and data.endswith(end)
    assert [entry.body for entry in atoms.store.snapshot.live] == ["Kept.", "Added."]
    assert not tail or end + tail + b"\n" in data


def test_every_copy_of_an_id_is_forgotten(atoms):
    (twice,) = atoms.write(atom("Twice.", seen=2), "=======", atom("twice."))
    atoms.apply(Forget(atoms.key, twice.id))
    assert atoms.file.read_text().count('"forgotten":true') == 2


def test_a_forgotten_member_leaves_its_cluster_and_undo_seats_it_again(atoms):
    a, _, c = atoms.write(cluster(1, atom("A."), atom("B.")), cluster(2, atom("C.")))
    atoms.apply(Forget(atoms.key, a.id), Forget(atoms.key, c.id))
    first, *flat = atoms.records()
    assert [member["text"] for member in first["atoms"]] == ["B."]
    assert [(record["text"], record["forgotten"]) for record in flat] == [
        ("A.", True),
        ("C.", True),
    ]
    append(atoms, "Theirs.")
    atoms.project.changes.undo().or_raise()
    assert [entry.body for entry in atoms.store.snapshot.live] == ["A.", "B.", "C.", "Theirs."]
    assert len(atoms.records()[0]["atoms"]) == 2


def test_undo_seats_an_atom_in_a_cluster_that_has_no_other_readable_member(atoms):
    (only,) = atoms.write(cluster(1, atom("A."), None))
    atoms.apply(Forget(atoms.key, only.id))
    append(atoms, "Theirs.")
    atoms.project.changes.undo().or_raise()
    assert [entry.body for entry in atoms.store.snapshot.live] == ["A.", "Theirs."]


def test_an_edited_member_stays_in_its_cluster(atoms):
    (old,) = atoms.write(cluster(1, atom("A.", category_id=["dom:ui"])))
    atoms.apply(Update(atoms.key, old.id, {"body": "B."}))
    clustered, tombstone = atoms.records()
    assert [(m["text"], m["category_id"]) for m in clustered["atoms"]] == [("B.", ["dom:ui"])]
    assert tombstone["text"] == "A."


def test_a_full_store_takes_edits_and_successors_but_no_restore(atoms):
    atoms.copy("03")
    live = atoms.store.snapshot.live
    gone = next(e for e in atoms.store.entries.values() if e.status == "forgotten")
    assert codes(atoms.apply(Act(atoms.key, gone.id, "restore")))[0].startswith("atoms.full")
    weakest = atoms.add("Old.", created=0, extra={"weight": 1, "confidence": 0})
    assert codes(weakest) == ["atoms.full-for-itself"]
    atoms.apply(Update(atoms.key, live[0].id, {"body": "Reworded."})).or_raise()
    atoms.add("Its successor.", supersedes=live[1].id).or_raise()
    atoms.apply(Forget(atoms.key, live[2].id), Act(atoms.key, gone.id, "restore")).or_raise()
    assert len(atoms.store.snapshot.live) == 400


def test_an_undo_warns_of_the_cap_only_if_it_ends_above_it(atoms):
    first, second, *_ = atoms.write(*(atom(f"Statement {number}") for number in range(400)))

    def undo_notes():
        return [note.code for note in atoms.project.changes.undo().or_raise().notes]

    atoms.add("Its successor.", supersedes=first.id).or_raise()
    assert undo_notes() == []
    atoms.apply(Forget(atoms.key, second.id)).or_raise()
    append(atoms, "Theirs.")
    assert undo_notes() == ["atoms.now-over-cap"]


def test_an_extracted_draft_is_stored_as_the_plugin_stores_it(atoms):
    extra = {"compaction": "c-1"}
    text = "x" * 479 + "😀 and more"
    entry = atoms.add(text, kind="constraint", origin="auto", session="s", extra=extra).entries[0]
    (record,) = atoms.records()
    assert record["text"] == entry.body == "x" * 479 + "\ud83d"
    assert (record["weight"], record["confidence"], record["standing"]) == (2, 0.7, True)
    assert record["source"] == {"sessionId": "s", "compactionId": "c-1", "seq": None}
    atoms.apply(Forget(atoms.key, entry.id)).or_raise()
    atoms.project.changes.undo().or_raise()
    assert atoms.records() == [record]


def test_a_title_is_folded_in_and_a_typed_text_is_never_cut(atoms):
    assert atoms.add("Run it first.", title="Migrations").entries[0].body == (
        "Migrations: Run it first."
    )
    assert atoms.add("", title="Only a title").entries[0].body == "Only a title"
    assert codes(atoms.add("x" * 481)) == ["field.too-long"]
    assert codes(atoms.add("Text", kind="rule")) == ["field.not-a-choice"]


def test_a_refused_write_leaves_no_folder(atoms):
    assert codes(atoms.add(" ")) == ["field.empty"]
    assert not atoms.folder.exists() and not atoms.project.stores


def test_redaction_reaches_tombstones_broken_lines_and_the_state(atoms):
    secret = "hunter2-hunter2"
    atoms.write(
        atom(f"The key is {secret}.", id="0" * 16),
        atom("The key is [redacted].", forgotten=True),
        cluster(1, atom("Tagged.", tags=[secret])),
        atom(f"Old {secret}", forgotten=True),
        f'{{"text": "torn {secret}',
    )
    atoms.world.write(atoms.folder / "state/current.json.corrupt-1", f"{{{secret}")
    atoms.project.workspaces.save(atoms.workspace.update({"next": f"Rotate {secret}"}))
    atoms.apply(Redact(atoms.key, (secret,))).or_raise()
    for folder in (atoms.folder, atoms.world.home):
        assert not [name for name, data in contents(folder).items() if secret.encode() in data]
    live = atoms.store.snapshot.live
    assert [entry.body for entry in live] == ["The key is [redacted].", "Tagged."]
    assert json.loads(atoms.file.read_text().split("\n")[0])["id"] == live[0].id
    assert atoms.workspace.state().items["next"] == ({"step": "Rotate [redacted]"},)


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (json.dumps(cluster(1, atom("A."), schema=2)).encode(), "atoms.newer"),
        (json.dumps(atom("A.")).encode("utf-16"), "file.not-utf8"),
        (json.dumps([atom("A.")], indent=2).encode(), "atoms.no-readable-line"),
        (b'{"a":' * 100_000 + b"1" + b"}" * 100_000, "atoms.no-readable-line"),
        (b"\n" * 200_001, "atoms.too-many-lines"),
        (b" " * (layout.MAX_FILE_BYTES + 1), "file.too-large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_store_is_reported_and_never_written(atoms, content, code):
    atoms.world.write(atoms.file, content)
    assert codes(atoms.open().add("New.")) == [code]
    assert atoms.store.snapshot.unreadable.code == code
    assert list(contents(atoms.folder).values()) == [content]


def test_a_line_in_another_encoding_is_named_and_not_rewritten(atoms):
    atoms.world.write(atoms.file, '{"text": "价格以分计"}\n'.encode("gbk"))
    (id,) = atoms.open().store.entries
    assert [problem.reason.code for problem in atoms.project.problems()] == ["file.not-utf8"]
    assert codes(atoms.apply(Forget(atoms.key, id))) == ["file.not-utf8"]


def test_a_write_that_the_plugin_could_not_read_is_refused(atoms):
    atoms.write(atom("Padded.", pad="x" * (layout.MAX_FILE_BYTES - 200)))
    assert codes(atoms.add("One more.")) == ["atoms.would-be-too-large"]


def test_a_held_lock_is_refused_and_a_stale_one_is_taken(atoms, monkeypatch):
    monkeypatch.setattr(layout, "LOCK_WAIT_SECONDS", 0.05)
    lock = atoms.world.write(atoms.file.with_name(".lock"), "1\n1\n")
    assert codes(atoms.add("New.")) == ["lock.held"]
    os.utime(lock, (time.time() - 31,) * 2)
    assert atoms.add("New.").entries and not lock.exists()


def test_a_link_out_of_the_project_needs_approval(atoms, tmp_path):
    outside = tmp_path / "elsewhere"
    outside.mkdir()
    atoms.folder.symlink_to(outside)
    assert codes(atoms.open().add("New.")) == ["link.outside"]
    assert not list(outside.iterdir())
    atoms.project.user.approve(outside)
    assert atoms.add("New.").entries and atoms.folder.is_symlink()


def test_a_large_store_reads_the_same_from_its_cache(atoms):
    records = [atom(f"Fact {number} \ud83d " + "x" * 200) for number in range(1200)]
    parsed = atoms.write(cluster(1, *records[:3]), "oops", *records[3:])
    problems = atoms.project.problems()
    assert contents(atoms.store.source.cache_dir)
    assert list(atoms.open().store.entries.values()) == parsed
    assert atoms.project.problems() == problems and not atoms.project.refresh()
    atoms.apply(Forget(atoms.key, parsed[1].id)).or_raise()
    assert len(atoms.store.snapshot.live) == 1199


def test_stores_are_found_by_folder_and_from_the_plugins_recent_projects(atoms, tmp_path):
    world = atoms.world
    atoms.write(atom("Here."))
    for folder in (atoms.folder, atoms.file.parent):
        assert [entry.body for entry in world.open(folder).entries()] == ["Here."]
    recent = {"schema": 1, "roots": [str(world.root), str(tmp_path / "gone"), 7]}
    world.write(world.home / ".dsh/dsh-project-memory/recent-projects.json", json.dumps(recent))
    assert [entry.body for entry in world.open(world.home, all_projects=True).entries()] == [
        "Here."
    ]
