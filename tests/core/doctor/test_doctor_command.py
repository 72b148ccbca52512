import json

from support import add, contents


def test_errors_exit_1_and_the_json_names_check_path_and_line(world):
    path = world.write(
        ".dsh/lore/entries/\x1b[2J--abc123.md", "---\nid: abc123\n<<<<<<< HEAD\n---\n"
    )
    done = world.run("doctor", "--json")
    (found,) = json.loads(done.stdout)
    assert done.returncode == 1
    assert found | {"message": ""} == {
        "check": "file.merge-conflict",
        "severity": "error",
        "path": str(path),
        "message": "",
        "fixable": False,
        "line": 3,
        "ids": [],
        "store": "lore",
        "source": "lore",
    }
    assert "\x1b" not in world.run("doctor").stdout


def test_fix_shows_its_diff_and_can_be_undone(world):
    add(world.open(), "Prices are whole cents.")
    world.write(".dsh/lore/entries/a--byhand.md", "---\nid: byhand\n---\nWritten by hand.")
    before, line = contents(world.root), "\n+- [Written by hand.]"
    assert line in world.run("doctor", "--dry-run").stdout
    assert contents(world.root) == before
    done = world.run("doctor", "--fix")
    assert (done.returncode, line in done.stdout) == (0, True)
    assert done.stdout.endswith("Nothing is wrong.\n")
    world.open().changes.undo().or_raise()
    assert contents(world.root) == before


def test_diagnostics_name_the_store(world):
    add(world.open(), "Prices are whole cents.")
    assert str(world.root / ".dsh/lore") in world.run("doctor", "--diagnostics").stdout
    assert world.json("doctor", "--diagnostics")[0]["rows"]
