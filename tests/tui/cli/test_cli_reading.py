"""list, search, show, preview, stores and review."""

import json

import pytest

from support import SHARED, contents, copy_writable, needs_shared

SECRET = "Fake4Demo9Only7x"


def ids(entries):
    return [entry["id"] for entry in entries]


def test_list_shows_every_status_and_store_and_writes_nothing(cli, shop):
    before = contents(shop)
    entries = cli.json("list")
    assert {"active", "stale", "superseded", "archived"} <= {e["status"] for e in entries}
    rows = [line.split("\t") for line in cli("list").out.splitlines()]
    assert [row[:4] for row in rows] == [
        [entry[key] for key in ("id", "store", "injection", "status")] for entry in entries
    ]
    assert contents(shop) == before


def test_a_query_takes_exclusions_and_options_in_any_order(cli, shop):
    both = ids(cli.json("list", "tag:db"))
    assert "d9s1ng" in both
    fewer = ids(cli.json("-C", shop, "list", "-hang", "--source", "lore", "tag:db", "-staging"))
    assert "d9s1ng" not in fewer and set() < set(fewer) < set(both)


def test_search_ranks_scores_and_limits(cli, shop):
    hits = cli.json("search", "migratons", "seed", "--limit", "3")
    assert ids(hits)[0] == "p4w7c2" and len(hits) == 3
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)
    assert ids(cli.json("search", "验签"))[0] == "z3f6wx"
    assert "p4w7c2" in ids(json.loads(cli("search", "--json", "--", "--small").out))


@pytest.mark.parametrize("query", ['"', "AND", "*", "C++", "http://x", "nosuch:x", "-", "", "-C x"])
def test_anything_typed_is_a_search(cli, query):
    cli.json("add", "Prices are whole cents")
    assert isinstance(cli.json("search", query), list)


def test_a_wrong_filter_value_says_what_is_allowed(cli, shop):
    ran = cli("list", "status:nope")
    assert (ran.status, ran.out) == (1, "") and "active" in ran.err


def test_show_explains_why_the_agent_never_gets_an_entry(cli, shop):
    assert "Not sent: it is superseded" in cli("show", "j2c3ly").out
    assert "replaces: j1c0rn" in cli("show", "j2c3ly").out
    assert "shop/cart_totals.py (gone)" in cli("show", "d2r0bb").out


def test_preview_agrees_with_the_marks_and_tries_other_conditions(cli, shop):
    previews = {preview["source"]: preview for preview in cli.json("preview")}
    lore = previews["lore"]
    sent = [e["id"] for e in cli.json("list", "--source", "lore") if e["injection"] != "none"]
    assert lore["ids"] == sent and lore["used"] == len(lore["text"].encode()) <= lore["budget"]
    assert cli("preview", "--source", "lore").out == lore["text"] + "\n"

    def tried(source, *options):
        return cli.json("preview", "--source", source, *options)[0]

    assert tried("lore", "--budget", "0")["text"] == ""
    assert len(tried("lore", "--host", "claude")["text"]) <= 10_000
    assert tried("atoms", "--request", "search index reindex")["ids"] != previews["atoms"]["ids"]
    assert tried("memoir", "--at", "2040-01-01T00:00:00Z")["ids"]
    assert len(cli("preview", "--why").out.splitlines()) == len(cli.json("list"))


def test_all_projects_reaches_another_projects_store(cli, tmp_path):
    (tmp_path / "blog/.git").mkdir(parents=True)
    cli.json("add", "Posts are built at night", "-C", tmp_path / "blog", "--source", "memoir")
    assert cli.json("list") == []
    assert [e["project"] for e in cli.json("list", "--all-projects")] == [str(tmp_path / "blog")]
    assert [store["entries"] for store in cli.json("stores", "--all-projects")] == [1]


def test_stores_gives_each_formats_reports(cli, shop):
    reports = {store["source"]: store["reports"] for store in cli.json("stores", "--reports")}
    assert reports["lore"] == [] and any(report["rows"] for report in reports["atoms"])
    assert reports["atoms"][0]["title"] in cli("stores", "--diff", terminal=True).out


def test_an_unreadable_file_is_named_and_hides_no_other(cli, world):
    cli.json("add", "Prices are whole cents")
    world.write(".dsh/lore/entries/broken--aaaaaa.md", b"\xff\xfe")
    ran = cli("list", "--json")
    assert ran.status == 0 and len(json.loads(ran.out)) == 1
    assert "broken--aaaaaa.md is not UTF-8" in ran.err


@pytest.mark.parametrize("command", ["list", "export", "preview", "review"])
def test_an_unreadable_store_is_never_shown_as_empty(cli, world, command):
    (world.home / ".dsh").mkdir()
    (world.home / ".dsh/dsh-memoir.json").write_text('{"version": 4, "projects": {')
    ran = cli(command, "--source", "memoir", "--json")
    assert (ran.status, ran.out) == (1, "") and ran.err.count("\n") == 1
    assert "dsh-memoir.json" in ran.err


def test_review_fails_a_check_and_masks_secrets_in_every_form(cli, shop):
    findings = cli.json("review")
    keys = {"id", "store", "source", "reason", "sure", "evidence", "of", "suggestion"}
    assert all(finding.keys() >= keys for finding in findings)
    assert ("s3c0rt", "secret") in {(finding["id"], finding["reason"]) for finding in findings}
    assert cli("review", "--check").status == 1
    for ran in (cli("review"), cli("review", "--json"), cli("review", terminal=True)):
        assert ran.status == 0 and "s3c0rt" in ran.out and SECRET not in ran.out + ran.err


def test_review_applies_sure_findings_as_one_step_and_never_redacts(cli, shop):
    before = contents(shop / ".dsh")
    assert cli("review", "--apply", "--dry-run").status == 0
    assert contents(shop / ".dsh") == before
    applied = [finding for finding in cli.json("review", "--apply") if finding["applied"]]
    assert applied and all(finding["sure"] for finding in applied)
    assert not set(ids(applied)) & set(ids(cli.json("review")))
    assert SECRET in cli.json("show", "s3c0rt")["body"]
    assert cli("undo").status == 0
    assert contents(shop / ".dsh") == before


def test_a_kept_entry_is_no_longer_flagged(cli, shop):
    assert "f1r0aa" in ids(cli.json("review"))
    assert cli("review", "--keep", "f1r0aa").status == 0
    assert "f1r0aa" not in ids(cli.json("review"))


def test_a_clean_store_passes_the_check(cli):
    cli.json("add", "Tax is rounded once per order line, as the accountants' export does")
    assert cli("review", "--check").status == 0


@needs_shared
@pytest.mark.parametrize("name", ["umrs", "miniclaw", "the-library", "dsh-turn-status"])
def test_real_stores_are_listed_previewed_and_exported(cli, tmp_path, name):
    folder = copy_writable(SHARED / "real" / name, tmp_path / name)
    entries = cli.json("list", "-C", folder)
    assert entries and cli.json("preview", "-C", folder)
    assert len(cli("list", "-C", folder).out.split("\n")) == len(entries) + 1
    assert list(map(json.loads, cli("export", "-C", folder).out.splitlines())) == entries


def test_a_project_whose_folder_is_gone_still_opens_by_its_path(cli, tmp_path):
    gone = tmp_path / "gone"
    gone.mkdir()
    entry = cli.json("add", "Prices are whole cents", "--source", "memoir", "-C", gone)
    (gone / "PROJECT_MEMORY.md").unlink()
    gone.rmdir()
    assert [found["id"] for found in cli.json("list", "-C", gone)] == [entry["id"]]
    assert cli.json("add", "Staging resets nightly", "-C", gone)["project"] == str(gone)
    assert not gone.exists()
    assert cli("list", "-C", tmp_path / "never").status == 1
