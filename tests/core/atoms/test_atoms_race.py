import subprocess
import sys
from pathlib import Path

from loresift.change import Forget, Update
from support import codes

PLUGIN = Path(__file__).with_name("plugin_writer.py")


def plugin(atoms, *texts):
    return subprocess.Popen([sys.executable, PLUGIN, atoms.file, *texts], stdout=subprocess.PIPE)


def plugin_remembers(atoms, *texts):
    with plugin(atoms, *texts) as process:
        assert process.wait() == 0


def seen(atoms):
    atoms.project.refresh()
    return {entry.body: entry.extra["seen"] for entry in atoms.store.snapshot.live}


def test_400_writes_each_beside_the_plugin_lose_nothing(atoms):
    # Both see the same 100 statements, so that every lost write shows in a count.
    texts = [f"Statement {number % 100}" for number in range(400)]
    atoms.write()
    with plugin(atoms, *texts) as process:
        process.stdout.readline()
        for text in texts:
            atoms.add(text).or_raise()
        assert process.wait() == 0
    assert seen(atoms) == dict.fromkeys(texts, 8)
    assert [path.name for path in atoms.file.parent.iterdir()] == ["atoms.jsonl"]


def test_undo_keeps_what_the_plugin_wrote_meanwhile(atoms):
    edited, forgotten = (atoms.add(text).entries[0] for text in ("Edited", "Forgotten"))
    atoms.apply(Update(atoms.key, edited.id, {"body": "New"}), Forget(atoms.key, forgotten.id))
    plugin_remembers(atoms, "Theirs", "Forgotten")
    atoms.project.changes.undo().or_raise()
    assert seen(atoms) == {"Edited": 1, "Forgotten": 2, "Theirs": 1}


def test_undo_does_not_delete_an_atom_that_the_plugin_has_seen_since(atoms):
    atoms.add("Ours")
    plugin_remembers(atoms, "Ours")
    assert codes(atoms.project.changes.undo()) == ["undo.changed-since"]
    assert seen(atoms) == {"Ours": 2}
