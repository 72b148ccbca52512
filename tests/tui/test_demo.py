"""The sample project shows everything that the app can do."""

import sys

import pytest

from loresift import open_project
from loresift.agent.sessions import Sessions
from loresift.doctor import examine
from loresift.review import REASONS
from loresift.sources import FORMAT_NAMES
from loresift_tui import demo
from pty_driver import Terminal
from support import LORESIFT, contents


@pytest.fixture
def project(tmp_path):
    root, env = demo.build(tmp_path / "sample")
    return open_project(root, env=env)


def store_of(project, format):
    return next(store for store in project.stores if store.source.format == format)


def test_it_has_a_readable_store_of_each_format_and_no_history(project):
    assert tuple(store.source.format for store in project.stores) == FORMAT_NAMES
    assert project.problems() == [] and project.changes.history() == []


def test_it_has_agent_sessions_and_a_state_that_git_confirms(project):
    assert len(Sessions(store_of(project, "lore")).recent()) == 2
    assert project.workspace().freshness().verdict == "fresh"


def test_it_stays_inside_its_folder(project, world, tmp_path):
    assert contents(world.home) == contents(world.root) == {}
    assert all(store.source.path.is_relative_to(tmp_path / "sample") for store in project.stores)


def test_the_main_store_has_every_status_and_more_than_fits(project):
    store = store_of(project, "lore")
    entries = store.entries.values()
    assert len(entries) >= 75
    assert {entry.status for entry in entries} == set(store.source.traits.statuses)
    assert {project.injection(e) for e in entries if e.status == "active"} >= {"full", "none"}
    assert store.entries[store.entries["j1c0rn"].superseded_by].superseded_by in store.entries
    assert 0 < project.env.clock() - max(entry.updated for entry in entries) < 3_600_000


def test_a_rule_lies_past_the_cut_and_the_doctor_says_so(project):
    rule = project.find("feedback_no_manual_migrations")
    assert project.injection(rule) == "none"
    assert any(rule.id in diagnosis.ids for diagnosis in examine(project.stores))


def test_review_finds_noise_of_every_reason_and_spares_what_was_written_by_hand(project):
    findings = project.review.findings()
    assert {finding.reason for finding in findings} == set(REASONS)
    assert not [f.entry.id for f in findings if f.sure and f.entry.origin == "tool"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
@pytest.mark.parametrize("ending", ["quit", "hang-up"])
def test_it_opens_on_a_terminal_and_leaves_nothing_behind(world, tmp_path, ending):
    (scratch := tmp_path / "scratch").mkdir()
    with Terminal([LORESIFT, "--demo"], env={"TMPDIR": scratch}) as terminal:
        terminal.see("Migrations run")
        assert list(scratch.iterdir())
        terminal.send("q") if ending == "quit" else terminal.hang_up()
        assert terminal.wait() == (0 if ending == "quit" else 129)
    assert list(scratch.iterdir()) == [] and contents(world.home) == {}
