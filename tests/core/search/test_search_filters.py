import pytest

from loresift.search import Finder
from loresift.units import DAY
from loresift_tui.wording import say

ALL = ["deploy", "prices", "stale1"]


@pytest.fixture
def notes(shop):
    shop.write("deploy", "Note: tests run first.", tags=["CI", "on call"], origin="auto", days=0)
    shop.write("prices", "Note: run tests on prices.", refs=["src/money.py"], pinned=True, days=40)
    shop.write("stale1", "Note: 旧的代码 -> gone.", tags=["数据"], status="stale", days=400)
    shop.open()
    return shop


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("origin:auto", ["deploy"]),
        ("-origin:auto", ["prices", "stale1"]),
        ("STATUS:Stale", ["stale1"]),
        ("status:stale,active", ALL),
        ("tag:ci", ["deploy"]),
        ('tag:"on call"', ["deploy"]),
        ("tag：数据", ["stale1"]),
        ("-tag:ci,数据", ["prices"]),
        ("tag:c", []),
        ("source:lore", ALL),
        ("source:atoms", []),
        ("ref:money", ["prices"]),
        ("ref:src\\*.py", ["prices"]),
        ("path:entries/note--deploy", ["deploy"]),
        ("path:shop", []),
        ("session:abc", []),
        ("is:pinned", ["prices"]),
        ("-is:injected", ["stale1"]),
        ("age:>30d", ["prices", "stale1"]),
        ("age:>30d age:<1y", ["prices"]),
        ("age:2h", ["deploy"]),
        ("-test", ["stale1"]),
        ("-代码", ["deploy", "prices"]),
        ('-"run tests"', ["deploy", "stale1"]),
        ('-"->"', ["deploy", "prices"]),
    ],
)
def test_a_filter_does_the_same_alone_and_with_words(notes, query, expected):
    search, narrow = notes.finder.search, notes.finder.narrow
    for results in (search(query, None), search(f"note {query}", 9), narrow(f"{query} note")):
        assert sorted(hit.entry.id for hit in results.hits) == expected
        assert (results.total, results.hidden) == (len(expected), 3 - len(expected))
        assert not results.problems


def test_filters_alone_keep_the_stores_order_and_count_past_the_limit(notes):
    results = notes.finder.search("source:lore", 2)
    assert [hit.entry for hit in results.hits] == notes.project.entries()[:2]
    assert (results.ranked, results.total) == (False, 3)


def test_a_phrase_is_required_as_written(notes):
    assert notes.ids('"run tests"') == notes.ids("note “RUN  tests”") == ["prices"]
    assert notes.ids('"running test"') == notes.ids('"first CI"') == []
    assert notes.ids('"的代码"') == ["stale1"]


def test_a_stray_quote_or_an_unknown_filter_is_just_text(notes):
    assert notes.ids('"prices') == notes.ids("colour:prices") == notes.ids("--prices") == ["prices"]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("status:gone", "active"),
        ("origin:me", "tool, auto, unknown"),
        ("is:old", "pinned, injected, new"),
        ("source:x", "memoir"),
        ("kind:x", "Nothing here has a kind"),
        ("age:soon", "age:>30d"),
        ("-tag: note", "needs a value"),
    ],
)
def test_a_wrong_value_says_what_is_allowed_and_matches_nothing(notes, query, said):
    for results in (notes.finder.narrow(query), notes.finder.search(query, 9, wait=False)):
        assert not results.hits
        assert said in say(results.problems[0])


@pytest.mark.parametrize("query", ["status:", "status:ac", "is:pin", "age:>3", "tag:"])
def test_a_filter_that_is_being_typed_waits_but_never_drives_a_bulk_action(notes, query):
    typing = notes.finder.search(query, 9, wait=False)
    assert (typing.total, typing.problems) == (3, ())
    assert notes.narrowed(query) == []


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("note sta", ["note status:"]),
        ("-origin:a", ["-origin:auto"]),
        ("is:pinned is:in", ["is:pinned is:injected"]),
        ("tag:o", ['tag:"on call"']),
        ('tag:"on c', ['tag:"on call"']),
        ("status:active,st", ["status:active,stale"]),
        ("ref:", ["ref:src/money.py"]),
        ("origin:auto", []),
        ("tag: ", []),
        ("", []),
    ],
)
def test_completion(notes, typed, completed):
    assert notes.finder.complete(typed) == completed


def test_new_means_since_the_visit_before_this_one(notes):
    notes.finder.note_visit()
    notes.finder.note_visit()
    assert notes.narrowed("is:new") == ALL
    notes.write("latest", "Written since.", days=-1)
    notes.now += 2 * DAY
    notes.open()
    assert notes.narrowed("is:new") == ["latest"]
    notes.finder.note_visit()
    assert notes.narrowed("is:new") == ["latest"]
    notes.open()
    assert notes.narrowed("is:new") == []


def test_flags_and_documents_are_consulted_only_when_asked_for(notes):
    asked = []

    def documents():
        asked.append("documents")
        return notes.project.stores

    def is_noise(entry):
        asked.append("noise")
        return entry.id == "deploy"

    finder = Finder(notes.project.env, list, documents, {"noise": is_noise})
    assert finder.search("note -is:doc", 9).total == 0
    assert finder.complete("is:d") == ["is:doc"]
    assert asked == []
    assert finder.search("note is:doc status:stale", 9).total == 1
    finder = Finder(notes.project.env, lambda: notes.project.stores, list, {"noise": is_noise})
    assert [hit.entry.id for hit in finder.search("is:noise", 9).hits] == ["deploy"]
