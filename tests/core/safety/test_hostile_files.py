"""Files that would hang, exhaust or mislead a reader are refused by name, and left as they are."""

import os
from pathlib import Path

import pytest

from loresift.change import Act, Add, Forget, Update
from loresift.doctor import examine
from loresift.entry import Draft
from support import add, codes, contents

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs FIFOs, links and rlimits")

BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
)
MERGE_BOMB = "m0: &m0 {a: 1}\n" + "".join(
    f"m{n}: &m{n} {{<<: [{', '.join([f'*m{n - 1}'] * 9)}]}}\n" for n in range(1, 30)
)


def sparse_gigabyte(path):
    with open(path, "wb") as file:
        file.truncate(1 << 30)


def capped(lab, work):
    """With 400 MB more memory than the child starts with, and 20 seconds of processor time."""
    import resource

    def limited():
        if os.path.exists("/proc/self/statm"):
            size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (size + (400 << 20),) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 21))
        return work()

    return lab.in_child(limited)


def problems_then_writes(lab):
    project = lab.open()
    found = sorted({problem.reason.code for problem in project.problems()})
    examine(project.candidates.values())
    project.apply([Add(lab.key, Draft(body="Written beside it."))])
    project.apply([Forget(lab.key, lab.ids[0])])
    return found


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (sparse_gigabyte, "too-large"),
        (lambda path: os.mkfifo(path), "not-regular"),
        (lambda path: path.symlink_to(path), ""),
    ],
    ids=["1 GB", "FIFO", "loop"],
)
def test_what_is_no_ordinary_file_is_named_and_left(lab, make, cause):
    path = Path(lab.open().find(lab.ids[0]).path)
    path.unlink()
    make(path)
    before = path.lstat()
    (code,) = capped(lab, lambda: problems_then_writes(lab))
    assert cause in code
    assert path.lstat()[:7] == before[:7]


@pytest.mark.parametrize(
    "make", [sparse_gigabyte, lambda path: os.mkfifo(path)], ids=["1 GB", "FIFO"]
)
def test_the_same_in_place_of_each_other_file(lab, make):
    for path in lab.files().keys() - {Path(entry.path) for entry in lab.open().entries()}:
        path.unlink()
        make(path)
        before = path.lstat()
        assert capped(lab, lambda: problems_then_writes(lab)) is not None
        assert path.lstat()[:7] == before[:7]
        path.unlink()


@pytest.mark.parametrize(
    "text",
    [
        f"---\nid: abc123\n{BOMB}tags: *a29\nname: *a29\n---\nBody",
        f"---\nid: abc123\n{MERGE_BOMB}---\nBody",
        "[" * 200_000 + "]" * 200_000,
        '{"a":' * 200_000 + "1" + "}" * 200_000,
        "---\nid: abc123\ntags: " + "[" * 200_000 + "\n---\nBody",
        "---\nid: abc123\n" + "".join(f"{' ' * n}k:\n" for n in range(2000)) + "---\nBody",
        "---\nid: abc123\ntitle: " + '"\\' * 200_000 + "\nupdated: " + "9" * 9999 + "\n---\nx",
        "---\nid: abc123\ntags: a" + " #," * 100_000 + "\nrefs: " + "./" * 200_000 + "\n---\nx",
        "---\nid: abc123\n---\n" + "<" + " " * 400_000 + "`" * 400_000 + "\n" * 200_000 + "x",
    ],
    ids=["aliases", "merges", "lists", "objects", "tags", "keys", "quotes", "comments", "body"],
)
def test_bombs_and_deep_nesting_neither_crash_nor_hang(lab, text):
    Path(lab.open().find(lab.ids[0]).path).write_text(text)
    assert capped(lab, lambda: problems_then_writes(lab)) is not None


@pytest.mark.parametrize(
    "bomb", [BOMB, MERGE_BOMB, "a: " + "[" * 100_000, "a: &a [*a]", "a: !!bool maybe"], ids=range(5)
)
def test_nor_do_they_in_the_hosts_settings(lore, bomb):
    lines = "".join(f"    {line}\n" for line in bomb.splitlines())
    last = "*a29" if bomb is BOMB else "1"
    settings = "".join(f"    {name}: {last}\n" for name in ("toolName", "projectRootMarkers"))
    (lore.world.home / ".dsh").mkdir()
    patch = f"- id: dsh-dhe-lore\n  config:\n{lines}{settings}"
    (lore.world.home / ".dsh/cordis.patch.yml").write_text(patch)
    assert capped(lore, lambda: problems_then_writes(lore)) == ["settings.invalid"]


@pytest.mark.parametrize("lab", ["lore", "atoms"], indirect=True)
def test_a_store_linked_out_of_the_project_needs_approval_and_stays_a_link(lab):
    target, state = lab.world.home / "elsewhere", lab.state()
    lab.path.rename(target)
    lab.path.symlink_to(target)
    project, before = lab.open(), contents(target)
    (problem,) = project.problems()
    assert (problem.reason.code, project.entries()) == ("link.outside", [])
    change = Add(project.destination().key, Draft(body="Use pnpm."))
    assert (codes(project.apply([change])), contents(target)) == (["link.outside"], before)
    project.user.approve(Path(problem.reason.params["target"]))
    assert project.apply([change]).or_raise().notes == ()
    assert lab.path.is_symlink()
    assert len(lab.open().entries()) == len(state) + 1


def test_a_linked_file_stays_a_link_once_approved(lab):
    path, target = Path(lab.open().find(lab.ids[0]).path), lab.world.home / "elsewhere.md"
    path.rename(target)
    path.symlink_to(target)
    lab.open().user.approve(target)
    before = target.read_bytes()
    project = lab.open()
    entry = project.find(lab.ids[0])
    project.apply([Update(*entry.key, {"body": "Prices are mills."})]).or_raise()
    assert path.is_symlink()
    assert b"Prices are mills." in target.read_bytes()
    project.changes.undo().or_raise()
    assert (path.is_symlink(), target.read_bytes()) == (True, before)


def test_a_link_to_a_file_outside_is_not_read(lore):
    secret = lore.world.home / "private.md"
    secret.write_text("---\nid: secret\n---\nNot the project's.")
    (lore.path / "entries/x--secret.md").symlink_to(secret)
    (lore.path / "entries/y--broken.md").symlink_to("nowhere")
    project = lore.open()
    assert [problem.reason.code for problem in project.problems()] == [
        "link.outside",
        "link.broken",
    ]
    assert len(project.entries()) == 4


@pytest.mark.parametrize("where", ["outside", "entry"])
def test_an_index_that_is_a_link_overwrites_nothing(lore, where):
    entry = Path(lore.open().find(lore.ids[0]).path)
    target = entry if where == "entry" else lore.world.write("README.md", "Mine.")
    before = target.read_bytes()
    (lore.path / "INDEX.md").unlink()
    (lore.path / "INDEX.md").symlink_to(target)
    assert lore.open().apply([Act(lore.key, lore.ids[1], "pin")]).or_raise().notes
    assert target.read_bytes() == before


def test_ids_and_titles_that_look_like_paths_stay_in_the_store(lab):
    project, before = lab.open(), lab.files().keys()
    assert codes(project.apply([Forget(lab.key, "../../README")])) == ["entry.not-found"]
    entry = add(project, "../../../out\n/etc/passwd", id="../../../out")
    assert all(path.is_relative_to(lab.path) for path in lab.files().keys() - before)
    assert ".." not in entry.id
