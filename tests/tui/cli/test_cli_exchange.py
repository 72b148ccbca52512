"""export and import."""

import json

import pytest

from support import contents

KEPT = ("title", "body", "tags", "refs", "kind", "status", "pinned", "superseded_by")


@pytest.fixture
def other(tmp_path):
    (tmp_path / "other/.git").mkdir(parents=True)
    return tmp_path / "other"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("source", ["lore", "memoir", "atoms"])
def test_a_store_comes_back_the_same_in_its_own_format(cli, shop, other, source):
    exported = cli("export", "--source", source).out
    ran = cli("import", "-", "--source", source, "-C", other, input=exported)
    assert ran.status == 0 and "can't hold" not in ran.err

    def kept(*options):
        entries = cli.json("list", "--source", source, *options)
        return {
            (e["kind"], e["body"], e["created"]): [
                e[key] for key in (*KEPT, "created", "updated", "extra")
            ]
            for e in entries
        }

    assert kept("-C", other) == kept()


def test_entries_move_to_any_format_as_one_step_and_only_once(cli, shop, other, source):
    exported = cli("export", "--source", "lore", "tag:jobs").out
    target = ("--source", source, "-C", other)
    assert cli("import", "-", *target, input=exported).status == 0
    arrived = cli.json("list", *target)
    for entry in map(json.loads, exported.splitlines()):
        (copy,) = (e for e in arrived if entry["body"] in e["body"])
        assert (copy["status"] == "active") == (entry["status"] == "active")
    again = cli("import", "-", *target, input=exported)
    assert again.status == 0 and "already" in again.err
    assert cli.json("list", *target) == arrived
    assert cli("undo", *target).status == 0
    assert cli.json("list", *target) == []


@pytest.mark.parametrize("source", ["lore", "memoir"])
def test_a_succession_survives_new_ids(cli, source):
    text = lines(
        {"id": "old one", "body": "Port 80", "status": "superseded", "superseded_by": "new one"},
        {"id": "new one", "body": "Port 443"},
    )
    assert cli("import", "-", "--source", source, input=text).status == 0
    entries = {entry["body"]: entry for entry in cli.json("list")}
    assert entries["Port 80"]["superseded_by"] == entries["Port 443"]["id"]


def test_what_a_format_cannot_hold_is_named(cli):
    text = lines({"body": "Prices are cents", "refs": ["a.py"], "kind": "pitfall", "colour": 1})
    ran = cli("import", "-", "--source", "memoir", input=text)
    assert ran.status == 0 and all(name in ran.err for name in ("refs (1)", "kind (1)", "colour"))


@pytest.mark.parametrize("origin", ["tool", "auto"])
def test_text_is_refused_rather_than_cut(cli, origin):
    text = lines({"body": "word " * 200, "origin": origin}, {"body": "Prices are whole cents"})
    ran = cli("import", "-", "--source", "atoms", input=text)
    assert ran.status == 1 and "Line 1" in ran.err
    assert [entry["body"] for entry in cli.json("list")] == ["Prices are whole cents"]


@pytest.mark.parametrize(
    "bad",
    [
        "{oops",
        "3",
        "{}",
        '{"body": 7}',
        '{"body": "x", "tags": "a"}',
        '{"body": "x", "created": "soon"}',
        "[" * 100_000,
    ],
    ids=lambda bad: bad[:30],
)
def test_a_bad_line_is_named_and_hides_no_other(cli, bad):
    ran = cli("import", "-", input=f'{{"body": "One"}}\n{bad}\n{{"body": "Two"}}\n')
    assert ran.status == 1 and "Line 2" in ran.err
    assert len(cli.json("list")) == 2


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff{"body": "One"}\r\n\r\n{"body": "Two\u2028lines"}',
        '[\n  {"body": "One", "title": null},\n  {"body": "Two\\u2028lines"}\n]\n',
    ],
    ids=["as Windows saves it", "an array"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(cli, world, text):
    assert cli("import", world.write("in.jsonl", text)).status == 0
    assert {entry["body"] for entry in cli.json("list")} == {"One", "Two\u2028lines"}


def test_a_missing_or_utf16_file_and_a_dry_run_write_nothing(cli, world):
    wide = world.write("wide.jsonl", '{"body": "One"}'.encode("utf-16"))
    before = contents(world.root)
    assert "UTF-8" in cli("import", wide).err
    assert cli("import", "absent.jsonl").status == 1
    assert "+One" in cli("import", "-", "--dry-run", input='{"body": "One"}').out
    assert contents(world.root) == before
