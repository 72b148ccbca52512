import shutil
import subprocess

import pytest

from loresift.stores.refs import ref_exists
from review_support import OTHER, RULE, reasons, stored

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(world, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    subprocess.run(["git", *identity, *arguments], cwd=world.root, check=True, capture_output=True)


def commit(world):
    git(world, "init")
    git(world, "add", "-A")
    git(world, "commit", "-m", "Step")


@pytest.mark.parametrize(
    ("ref", "there"),
    [
        ("src/seats.py", True),
        ("./src/seats.py:12-30", True),
        ("src\\seats.py#L4", True),
        ("src/", True),
        ("src/cafe\u0301.py", True),
        ("src/gone.py", False),
        ("src/*.py", None),
        ("https://example.com/a.py", None),
        ("../outside.py", None),
        ("/etc/hosts", None),
    ],
)
def test_what_a_ref_points_at(world, ref, there):
    world.write("src/seats.py", "")
    world.write("src/caf\u00e9.py", "")
    assert ref_exists(world.root, ref) is there


def test_a_missing_ref_is_dead_but_never_surely(world):
    world.write("src/seats.py", "")
    project, _ = stored(world, RULE, refs=("src/seats.py", "src/cache.py"))
    (finding,) = project.review.findings()
    assert (finding.reason, finding.sure, finding.suggestion) == ("dead-ref", False, "retire")
    assert finding.evidence.params["paths"] == ["src/cache.py"]


@pytest.mark.parametrize(
    ("text", "dead"),
    [
        ("Seat prices are rounded in `src/pricing.py`.", True),
        ("座位价格的取整逻辑在 src/pricing.py 里。", True),
        ("Seat prices are rounded in `src/seats.py`.", False),
        ("Seat prices are rounded in `lib/money.ts`, under web.", False),
        ("src/pricing.py was deleted, and prices come from the venue API.", False),
        ("Prices break on the rounding in django/db/models.py.", False),
        ("Prices are documented at https://example.com/src/pricing.html for partners.", False),
    ],
)
def test_paths_in_the_text(world, text, dead):
    for name in ("src/seats.py", "lib/other.ts", "web/lib/money.ts"):
        world.write(name, "")
    assert ("dead-ref" in reasons(stored(world, text, format="memoir")[0]).values()) == dead


def test_a_store_without_its_repository_has_no_dead_refs(world, tmp_path):
    stored(world, RULE, refs=("src/cache.py",))
    for place in ("copy/.dsh/lore", "bare"):
        folder = shutil.copytree(world.root / ".dsh/lore", tmp_path / place)
        project = world.open(folder)
        assert project.entries()
        assert reasons(project) == {}


@needs_git
def test_renames_are_followed_and_fixed(world):
    world.write("src/cache.py", "seats = {}\n" * 9)
    commit(world)
    git(world, "mv", "src/cache.py", "src/seat cache.py")
    commit(world)
    git(world, "mv", "src", "app")
    project, _ = stored(world, f"{RULE} See src/cache.py.", refs=("src/cache.py:3", "src"))
    (finding,) = project.review.findings()
    assert finding.suggestion == "fix-ref"
    (fixed,) = project.apply(project.review.accept([finding])).or_raise().entries
    assert fixed.refs == ("app/seat cache.py:3", "app")
    assert fixed.body.endswith("See app/seat cache.py.")


@needs_git
def test_an_ignored_file_is_not_dead(world):
    world.write(".gitignore", "dist/\n*.local\n")
    commit(world)
    assert reasons(stored(world, OTHER, refs=("dist", "dist/app.js", "env.local"))[0]) == {}


@needs_git
def test_a_redaction_says_that_git_keeps_a_copy(world):
    project, _ = stored(world, "The box office password is Tick3t!Booth-71.")
    commit(world)
    remains = project.review.redaction(project.review.findings()[0]).remains
    assert [reason.code for reason in remains] == ["review.in-git", "review.elsewhere"]
