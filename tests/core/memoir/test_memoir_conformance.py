"""The answers that dsh-memoir 0.9.6 gave for the stores in tests/data/memoir."""

import json
import re
from pathlib import Path

import pytest

from loresift.change import Add, Forget, Update
from loresift.entry import Draft
from loresift.selection import Ask
from loresift.sources.memoir import block, document, markdown
from loresift.sources.memoir.source import MemoirSource
from loresift.stores.store import Store
from support import codes, contents, copy_writable

DATA = Path(__file__).parents[2] / "data" / "memoir"
ODD = DATA / "09-odd-files"
ODD_CASES = json.loads((ODD / "expected.json").read_bytes())


@pytest.fixture(params=sorted(path.name for path in DATA.glob("0[1-8]-*")))
def case(request, memoir):
    copy_writable(DATA / request.param, memoir.home)
    return json.loads((memoir.home / "expected.json").read_bytes())


def store_of(project, path):
    key = document.project_key(path)
    return next((s for s in project.stores if s.source.project_key == key), None)


def in_force(store):
    return {setting.field.name: setting.value for setting in store.source.settings(store.snapshot)}


def test_projects_and_settings(memoir, case):
    before = contents(memoir.home)
    stores = memoir.open(memoir.home).stores
    assert [
        {
            "key": store.source.project_key,
            "path": store.source.project,
            "title": store.snapshot.bucket.title,
            "count": len(store.entries),
            "updatedAt": store.snapshot.bucket.updated,
        }
        for store in stores
    ] == case["projects"]
    assert in_force(stores[0]) == case["settings"]
    assert bool(stores[0].snapshot.settings.from_file) == case["settingsFileApplied"]
    assert contents(memoir.home) == before


def test_loading_normalizes_as_the_plugin_does(memoir, case):
    written = document.serialize(document.parse(memoir.path.read_bytes(), "", case["now"]))
    normalized = memoir.home / "normalized.json"
    assert written == (normalized if normalized.exists() else memoir.path).read_bytes()


def test_keys_and_token_estimates(case):
    keys, texts = case.get("keys", []), case.get("texts", [])
    found = [document.project_key(row["path"]) for row in keys]
    assert found == [row["key"] for row in keys]
    assert [*map(document.derived_title, found)] == [row["title"] for row in keys]
    estimates = [block.tokens(block.quarters(row["text"])) for row in texts]
    assert estimates == [row["estimatedTokens"] for row in texts]


def test_hot_memory(memoir, case):
    for row in case["hot"]:
        memoir.configure(
            language=row["language"],
            hotMemoryTokens=row["target"],
            hotMemoryMaxTokens=row["hardMax"],
        )
        store = store_of(memoir.open(memoir.home), row["project"])
        selection = store.select(Ask(case["now"]))
        assert list(selection.ids) == row["ids"]
        assert [id for id in selection.ids if selection.marks[id] != "full"] == row["truncatedIds"]
        assert (selection.text, selection.used) == (row["text"], row["estimatedTokens"])
        assert selection.notes[-1].params["total"] == row["promptTokens"]
        reasons = [selection.explain(entry).reason.code for entry in store.entries.values()]
        candidates = [code for code in reasons if code not in ("memoir.note", "memoir.retired")]
        assert len(candidates) == row["candidates"]


def test_markdown_renders_and_reads_back(memoir, case, set_zone):
    set_zone("UTC")
    project = memoir.open(memoir.home)
    for row in case["markdown"]:
        text = (memoir.home / row["file"]).read_bytes().decode()
        text = re.sub("<<(INTRO|EMPTY)", r"> \1", text)
        items = store_of(project, row["project"]).snapshot.items.values()
        page = markdown.read(text, items)
        assert (page.strays, markdown.absent(text, items)) == ((), 0)
        rendered = markdown.Renderer(case["settings"]["language"]).render(page, items).decode()
        assert rendered == text.replace("> EMPTY>>", "> This project has no memories yet.")


def test_edits(memoir, case):
    for edit in case["edits"]:
        project = memoir.world.open(memoir.home, now=edit["at"], source="memoir")
        store = store_of(project, edit["project"]) or new_store(project, edit["project"])
        before = memoir.path.read_bytes()
        outcome = project.apply([change_for(store.key, edit)])
        refused = {"ok": [], "not-found": ["entry"], "rejected": ["field"]}[edit["result"]]
        assert [code.partition(".")[0] for code in codes(outcome)] == refused
        assert (memoir.path.read_bytes() == before) == bool(refused)
    assert memoir.path.read_bytes() == (memoir.home / "after-edits.json").read_bytes()


def new_store(project, path):
    """The project's folder is fictional, so it can't be opened."""
    known = project.stores[0]
    file, settings = known.source.file, known.snapshot.settings.path
    source = MemoirSource(project.env, project.user, file, settings, path, folder=None, root=None)
    store = Store(source, lambda _: {})
    store.load()
    project.candidates = {**project.candidates, store.key: store}
    return store


def change_for(store, edit):
    names = {"content": "body", "section": "kind"}
    fields = {names.get(name, name): value for name, value in edit.get("fields", {}).items()}
    if "supersedes" in fields:
        fields["supersedes"] = ", ".join(fields["supersedes"])
    if edit["op"] == "remove":
        return Forget(store, edit["id"])
    if edit["op"] == "update":
        return Update(store, edit["id"], fields)
    extra = {name: fields.pop(name) for name in ("supersedes", "importance") if name in fields}
    return Add(store, Draft(id=edit.get("newId"), extra=extra, **fields), force=True)


@pytest.mark.parametrize("row", ODD_CASES["stores"], ids=lambda row: row["file"])
def test_odd_stores(memoir, row):
    memoir.path.write_bytes((ODD / row["file"]).read_bytes())
    before = contents(memoir.home)
    project = memoir.open(memoir.home)
    [store] = project.stores
    if row["outcome"] == "loaded":
        [id] = store.entries
        assert re.fullmatch("[0-9a-f]{12}", id)
        expected = json.loads(json.dumps(row["normalized"]).replace("<<RANDOM>>", id))
        assert json.loads(document.serialize(store.source.file.buckets())) == expected
    else:
        reason = store.snapshot.unreadable
        assert (reason.code == "memoir.version") == (row["outcome"] == "refused")
        assert [problem.reason for problem in project.problems()] == [reason]
        assert codes(project.apply([Add(store.key, Draft(body="New."))])) == [reason.code]
    assert contents(memoir.home) == before


@pytest.mark.parametrize("row", ODD_CASES["settingsFiles"], ids=lambda row: row["file"])
def test_odd_settings(memoir, row):
    memoir.write()
    memoir.settings.write_bytes((ODD / row["file"]).read_bytes())
    [store] = memoir.open().stores
    assert in_force(store) == row["settings"]
    found = [finding.reason.code for finding in store.source.check(store.snapshot, store.ask())]
    assert found == ([] if row["applied"] else ["memoir.settings-ignored"])
