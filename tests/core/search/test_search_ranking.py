import runpy
import unicodedata
from pathlib import Path
from statistics import mean

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from loresift.search import analysis
from support import SHARED, needs_shared

NOTES = {
    "migrat": "Migrations run before the seed script.",
    "userid": "Call getUserId before reading lib/store.js.",
    "snakes": "The column order_total is in cents.",
    "chines": "不要直接改生成的代码，用Gradle重新生成。",
    "nihong": "データベースの接続は毎晩リセットされます。",
    "hangul": "배포는 화요일에만 합니다.",
    "accent": "The café in Łódź serves ＡＰＩ people.",
    "cplusp": "The engine is written in C++ and not in C#.",
    "plainc": "Vitamin C is unrelated.",
    "github": "GitHub Actions builds the wheel, see http://x/wheel.",
    "bought": "Noor bought a bicycle.",
    "limits": "The rate limit is per tenant.",
    "canbus": "The CAN driver drops frames.",
    "arrows": "Write a -> b 🚀",
    "cyrill": "Миграции запускаются первыми.",
}


@pytest.fixture
def notes(shop):
    for id, body in NOTES.items():
        shop.write(id, body)
    shop.open()
    return shop


@pytest.mark.parametrize(
    ("id", "queries"),
    {
        "migrat": ["migration", "seeding", "migr", "migrati", "migartions", "migart", "MIGRAT"],
        "userid": ["getUserId", "getuserid", "get_user_id", "user_id", "getUs", "store.js", "lib/"],
        "snakes": ["order_total", "orderTotal", "total", "order_totl", "order_to", "ordertotal"],
        "chines": [
            "生成的代码",
            "代码",
            "码",
            "gradle",
            "用gradle生成",
            "代码怎么生成",
            "生成代码",
        ],
        "nihong": ["データベース", "ﾃﾞｰﾀﾍﾞｰｽ", "接続"],
        "hangul": ["배포", unicodedata.normalize("NFD", "화요일")],
        "accent": ["cafe", "CAFÉ", "cafe\u0301", "lodz", "api", "ｃａｆｅ"],
        "cplusp": ["C++", "c#"],
        "github": ["github actions", '"github actions"', "git hub", "http://x"],
        "bought": ["buy", "what did Noor's friend purchase?", "bike"],
        "limits": ["ratelimit", "rate-limit", "throttling", "限流"],
        "canbus": ["CAN script driver"],
        "arrows": ["->", "🚀"],
        "cyrill": ["миграции", "МИГР"],
    }.items(),
)
def test_each_way_of_asking_finds_the_entry_first(notes, id, queries):
    assert {query: notes.ids(query)[:1] for query in queries} == {query: [id] for query in queries}


@pytest.mark.parametrize("query", ["zeppelin", "飞艇", "order_zeppelin", "4711", "%%"])
def test_what_is_not_there_is_not_found(notes, query):
    assert notes.ids(query) == []


def test_an_id_is_found_whole_or_by_its_start(shop):
    shop.write("p4w7c2", "Prices are whole cents.")
    shop.write("other1", "Replaces p4w7c2.")
    shop.open()
    assert shop.ids("P4W7C2") == ["p4w7c2", "other1"]
    assert "p4w7c2" in shop.ids("p4w7")
    assert shop.narrowed("p4w7c2") == ["other1", "p4w7c2"]


def test_the_words_of_a_topics_file_name_are_searched(world):
    text = "---\nname: Branching\ndescription: Where to start\n---\n\nStart afresh.\n"
    world.write(".claude/agent-memory/helper/never_rebase.md", text)
    assert [hit.entry.id for hit in world.open().search("rebase")] == ["never_rebase"]


def test_a_phrase_with_one_wrong_character_is_still_preferred(shop):
    shop.write("wanted", "缓存预热在启动之后才开始。", days=9)
    shop.write("others", "预热很慢。", title="预热")
    shop.open()
    assert shop.ids("缓村预热") == ["wanted", "others"]
    assert shop.marked("缓村预热", "先做缓存预热") == ["缓存预热"]


def test_numbers_are_never_corrected(shop):
    shop.write("port01", "Listens on 8020, see ticket417.")
    shop.open()
    assert shop.ids("8021") == shop.ids("ticket418") == []


def test_title_tags_and_refs_are_searched_and_the_title_counts_most(shop):
    shop.write("inbody", "Webhooks arrive late.", title="Ordering")
    shop.write("intitl", "Ordering is late.", title="Webhooks", days=9)
    shop.write("others", "Nothing.", tags=["billing"], refs=["src/ledger.py"])
    shop.open()
    assert shop.ids("webhooks") == ["intitl", "inbody"]
    assert shop.ids("billing") == shop.ids("ledger") == ["others"]


def test_the_phrase_beats_its_words_which_beat_one_of_them(shop):
    shop.write("phrase", "Raise the connection pool when workers wait.", days=9)
    shop.write("apart1", "Raise the pool when workers wait for connection.")
    shop.write("single", "Pool pool pool.")
    shop.open()
    assert shop.ids("connection pool") == ["phrase", "apart1", "single"]


def test_the_word_itself_beats_a_longer_one_and_a_synonym(shop):
    shop.write("itself", "Check the port first.", days=9)
    shop.write("longer", "Check the portal first.")
    shop.write("delete", "We delete drafts.", days=9)
    shop.write("remove", "We remove drafts.")
    shop.open()
    assert shop.ids("port") == ["itself", "longer"]
    assert shop.ids("delete") == ["delete", "remove"]


def test_ties_go_to_active_pinned_and_recent_whatever_the_limit(shop):
    shop.write("aaaaaa", "Same words.", status="stale", pinned=True, days=0)
    shop.write("bbbbbb", "Same words.", days=5)
    shop.write("cccccc", "Same words.", days=2)
    shop.write("dddddd", "Same words.", days=9, pinned=True)
    shop.open()
    order = ["dddddd", "cccccc", "bbbbbb", "aaaaaa"]
    assert [shop.ids("words", limit) for limit in range(6)] == [order[:n] for n in range(6)]


@pytest.mark.parametrize("when", ["in March 2026", "on 7 March", "March 5th, 2026", "2026-03-07"])
def test_a_date_in_the_query_prefers_what_was_written_then(shop, when):
    shop.write("spring", "The outage came from the proxy.", days=100)
    shop.write("summer", "The outage came from the disks.")
    shop.open()
    assert shop.ids(f"what caused the outage {when}") == ["spring", "summer"]


def test_a_question_prefers_entries_about_whom_it_names(shop):
    shop.write("by0ana", "Ana lent Bo a ladder.", days=9)
    shop.write("by00bo", "Bo lent Ana a ladder.")
    shop.open()
    assert shop.ids("Why was a ladder needed by Ana?")[0] == "by0ana"


def test_narrowing_needs_every_word_and_guesses_nothing(notes):
    assert notes.narrowed("seed migration") == notes.narrowed("migr") == ["migrat"]
    assert notes.narrowed("生成 代码") == ["chines"]
    assert notes.narrowed("user_id") == ["userid"]
    for query in ("seed bicycle", "migartions", "throttling", "seed *", "代码生成", '"', "-"):
        assert notes.narrowed(query) == (["arrows"] if query == "-" else [])


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("migration", "Run the Migrations.", ["Migrations"]),
        ("migr", "migrations, immigrants", ["migrations"]),
        ("migartions", "the migrations", ["migrations"]),
        ("user", "call getUserId", ["User"]),
        ("ordertotal", "see order_total", ["order_total"]),
        ("生成的代码", "改生成的代码吧", ["生成的代码"]),
        ("gradle", "用Gradle生成", ["Gradle"]),
        ("cafe api", "ﬁne cafe\u0301 ＡＰＩ \ud800", ["cafe\u0301", "ＡＰＩ"]),
        ("データ", "xﾃﾞｰﾀx", ["ﾃﾞｰﾀ"]),
        ('"before the seed"', "the end, before the seed", ["before the seed"]),
        ("the seed -script", "the seed script", ["seed"]),
        ("->", "a -> b", ["->"]),
        ("is:pinned", "is pinned", []),
    ],
)
def test_highlights_cover_what_matched(notes, query, text, marked):
    assert notes.marked(query, text) == marked


PIECES = ['"', "“", "-", "AND ", "*", "C++", "http://x", "tag:", "is:", "age:>", "nope:", " ", "\\"]
TYPED = st.lists(
    st.sampled_from([*PIECES, "seed", "代码", "31 february", "2026-13-45", "\0", "\ud800", "'s"])
    | st.text(max_size=4),
    max_size=7,
).map("".join)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(query=TYPED, text=TYPED)
def test_anything_typed_is_a_valid_search(notes, query, text):
    for results in (notes.finder.search(query, 5, wait=False), notes.finder.narrow(query)):
        assert len(results.hits) <= results.total <= len(NOTES) - results.hidden
        edges = [edge for span in results.spans(text) for edge in span]
        assert edges == sorted(set(edges))
        assert all(0 <= edge <= len(text) for edge in edges)
    assert all(isinstance(whole, str) for whole in notes.finder.complete(query))


def test_a_pasted_page_is_searched_and_a_book_is_refused(notes):
    assert notes.ids("seed script " * 800)[0] == "migrat"
    assert [p.code for p in notes.finder.search("x" * 10_001, 5).problems] == ["search.too-long"]


def test_terms_are_stems_and_pairs_without_function_words():
    assert analysis.terms("The getUserId calls 数据库") == [
        *("get", "user", "id", "call", "数据", "据库")
    ]


@needs_shared
def test_the_quality_targets_are_met():
    bench = runpy.run_path(str(Path(__file__).parents[2] / "bench/search_quality.py"))
    ranks = bench["measure"](SHARED / "eval")
    for family, (hit, mrr) in {"projects": (0.95, 0.82), "LoCoMo": (0.78, 0.65)}.items():
        assert mean(rank >= 1 / 5 for rank in ranks[family, ""]) >= hit
        assert mean(ranks[family, ""]) >= mrr
