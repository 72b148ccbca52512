import os
import random
import shutil
import stat
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from loresift.change import Redact
from loresift.search import Finder, indexer, shelf
from loresift.search.shard import Shard
from loresift.storage.files import remove_folder
from support import add, contents

LARGE = 60


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(indexer, "MOST_LOOSE", 10)
    monkeypatch.setattr(shelf, "_LARGEST_SHARD", 40)


@pytest.fixture
def large(shop):
    shop.fill(LARGE)
    shop.path = shop.write("target", "The walrus sleeps.")
    shop.open()
    shop.cache = shop.project.stores[0].source.cache_dir
    return shop


def shards(shop):
    return sorted((shop.cache / "search").glob("*"))


def built(finder):
    """How many entries had to be indexed."""
    reports = [0]
    finder.warm(lambda done, total: reports.append(done))
    return reports[-1]


def stores_of(shop, sizes):
    stores = []
    for number, size in enumerate(sizes):
        shop.world.root = shop.world.root.with_name(f"shop{number}")
        (shop.world.root / ".git").mkdir(parents=True)
        shop.fill(size)
        shop.write("target", "The walrus sleeps in batch1 now.")
        stores += shop.open().stores
    return stores


def test_a_small_store_answers_at_once_and_keeps_no_index_on_disk(shop):
    shop.write("target", "The walrus sleeps.")
    shop.open()
    results = shop.finder.search("walruss", 5, wait=False)
    assert (results.total, results.provisional) == (1, False)
    assert shop.finder.stats().bytes == 0


def test_the_index_is_private_built_once_and_outside_the_project(large, world):
    before = contents(world.root)
    assert built(large.finder) == LARGE + 1
    assert built(large.open().finder) == 0
    assert large.ids("walrus") == ["target"]
    assert contents(world.root) == before
    stats = large.finder.stats()
    assert (stats.entries, stats.bytes > 0, stats.last_query_ms > 0) == (LARGE + 1, True, True)
    if sys.platform != "win32":
        assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in large.cache.rglob("*"))


def test_it_follows_an_edit_of_equal_size_and_time_without_building_again(large):
    large.finder.warm()
    before, status = shards(large), large.path.stat()
    large.path.write_bytes(large.path.read_bytes().replace(b"walrus", b"weasel"))
    os.utime(large.path, ns=(status.st_atime_ns, status.st_mtime_ns))
    large.project.refresh()
    for _ in ("this process", "the next"):
        assert (large.ids("walrus"), large.ids("weasel")) == ([], ["target"])
        large.open()
    assert shards(large) == before


def test_it_follows_our_own_writes(large):
    large.finder.warm()
    entry = add(large.project, "A narwhal appears.")
    assert large.finder.search("narwhal", 5, wait=False).hits[0].entry == entry
    large.project.changes.undo()
    assert large.ids("narwhal") == []


def test_after_any_changes_it_matches_what_a_scan_would(large):
    rng, made = random.Random(4), LARGE
    for _ in range(12):
        large.fill(count := rng.randrange(16), made)
        made += count
        for path in rng.sample(sorted(large.path.parent.iterdir()), rng.randrange(9)):
            path.unlink()
        large.project.refresh() if rng.random() < 0.5 else large.open()
        expected = sorted(e.id for e in large.project.entries() if "batch3" in e.body)
        assert large.narrowed("batch3") == expected
        assert large.finder.search("batch3", 1).total == len(expected)
        assert len(shards(large)) <= 8


def test_small_shards_are_merged_once_and_then_left_alone(large):
    for number in range(7):
        large.fill(11, 100 + 11 * number)
        large.open().finder.warm()
    large.open().finder.warm()
    assert built(large.open().finder) == 0
    assert len(shards(large)) <= 6


def test_a_redacted_secret_is_in_no_index_file(large):
    large.finder.warm()
    large.project.apply([Redact(large.project.stores[0].key, ("walrus",))]).or_raise()
    assert large.ids("walrus") == []
    assert shards(large)
    for folder in shards(large):
        assert "walrus" not in Shard.open(folder).vocabulary


def flip_a_byte(path):
    data = bytearray(path.read_bytes() or b" ")
    data[len(data) // 3] ^= 0xFF
    empty(path)
    path.write_bytes(data)


def empty(path):
    """As a new file, since one of tantivy's threads may still have the old one mapped."""
    path.unlink()
    path.touch()


@pytest.mark.parametrize("damage", [flip_a_byte, os.unlink, empty])
def test_any_damaged_file_is_rebuilt(large, damage):
    large.finder.warm()
    for number in range(len(list(shards(large)[0].iterdir()))):
        del large.project, large.finder
        damage(sorted(shards(large)[0].iterdir())[number])
        assert large.open().finder.search("filler", 1).total == LARGE
    assert built(large.open().finder) == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows protects files that are in use")
def test_files_that_are_emptied_or_deleted_while_in_use_do_no_harm(large):
    large.finder.warm()
    time.sleep(1)  # tantivy reads a shard once more just after opening it, and tells nobody
    for path in large.cache.glob("search/*/*"):
        path.write_bytes(b"")
    assert large.ids("walrus") == ["target"]
    shutil.rmtree(large.cache)
    assert large.ids("walrus") == ["target"]
    assert not large.cache.exists()


def test_a_cache_deleted_during_the_build_is_not_filled_with_the_old_text(large):
    large.finder.warm(lambda *_: remove_folder(large.cache))
    assert large.ids("walrus") == ["target"]
    assert not contents(large.cache)


def test_it_works_where_no_cache_can_be_written(large):
    (large.cache / "search").write_text("in the way")
    assert large.ids("walrus") == ["target"]


def test_a_build_that_is_given_up_leaves_nothing_and_can_be_resumed(large):
    def give_up(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        large.finder.warm(give_up)
    assert shards(large) == []
    assert large.ids("walrus") == ["target"]


def test_typing_does_not_wait_for_a_build(large):
    building, answered = threading.Event(), threading.Event()
    assert large.finder.search("walrus", 5, wait=False).provisional
    with ThreadPoolExecutor() as pool:
        warming = pool.submit(large.finder.warm, lambda *_: (building.set(), answered.wait(60)))
        building.wait(60)
        results = large.finder.search("the WALR -filler source:lore", 5, wait=False)
        answered.set()
        warming.result()
    assert (results.provisional, results.total, results.spans("a walrus")) == (True, 1, [(2, 6)])
    assert not large.finder.search("walrus", 5, wait=False).provisional


def test_a_scan_follows_typing_erasing_and_changes(large):
    def totals(*queries):
        answers = [large.finder.search(query, 5, wait=False) for query in queries]
        assert all(answer.provisional for answer in answers)
        return [answer.total for answer in answers]

    assert totals("wal", "walx", "wal", "wal filler", "filler") == [1, 0, 1, 0, LARGE]
    large.write("second", "Another one.", title="WALNUT")
    large.project.refresh()
    assert totals("wal", "waln") == [2, 1]


def test_threads_search_while_the_store_changes(large):
    with ThreadPoolExecutor(3) as pool:
        found = pool.map(large.ids, ["walrus", "walrsu", "wálr"] * 20)
        for number in range(3):
            large.fill(12, 100 + 12 * number)
            large.project.refresh()
        assert list(found) == [["target"]] * 60


def test_processes_that_build_at_once_share_one_index(shop):
    shop.fill(600)
    code = "import loresift; print(len(loresift.open_project().search('filler', 999)))"
    started = [
        subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) for _ in "abc"
    ]
    assert [int(process.communicate()[0]) for process in started] == [600] * 3
    assert len(list(shop.world.home.rglob("manifest"))) == 1


def test_the_same_entry_scores_alike_in_stores_of_any_size(shop):
    stores = stores_of(shop, [1, 3, 20, LARGE])
    hits = Finder(shop.project.env, lambda: stores, list, {}).search("walrus", None).hits
    assert len({hit.entry.store for hit in hits}) == 4
    assert hits[-1].score > 0.9 * hits[0].score


def test_many_small_stores_are_pooled_and_a_change_does_not_index_them_again(shop):
    stores = stores_of(shop, [4] * 8)
    finder = Finder(shop.project.env, lambda: stores, list, {})
    assert built(finder) == 40
    shop.write("target", "A narwhal instead.")
    shop.project.refresh()
    assert built(finder) == 0
    assert [finder.search(word, 1).total for word in ("walrus", "narwhal")] == [7, 1]
    assert built(Finder(shop.project.env, lambda: stores, list, {})) == 0
    assert len(list(shop.world.home.rglob("manifest"))) == 1


@pytest.mark.parametrize("erase", ["redact", "purge"])
def test_erasing_from_one_store_reaches_the_pooled_index(shop, erase):
    stores = stores_of(shop, [4] * 8)
    Finder(shop.project.env, lambda: stores, list, {}).warm()
    if erase == "redact":
        shop.project.apply([Redact(stores[-1].key, ("walrus",))]).or_raise()
    else:
        shop.project.changes.purge()
    assert not list(shop.world.home.rglob("manifest"))


def test_only_the_latest_pooled_indexes_are_kept(shop):
    stores = stores_of(shop, [4] * 9)
    for count in range(3, 10):
        assert built(Finder(shop.project.env, stores[:count].copy, list, {})) == 5 * count
    assert len({path.parents[1] for path in shop.world.home.rglob("manifest")}) == 4


@pytest.mark.parametrize(
    "filters",
    ["age:>2d", "age:<2d", "-age:>2d", "age:<1d,>3d", "is:pinned", "-is:pinned"],
)
def test_the_index_filters_as_a_scan_does(shop, filters):
    for days in range(6):
        shop.write(f"entry{days}", "The walrus sleeps.", days=days, pinned=days % 3 == 0)
    shop.open()
    assert 0 < len(shop.narrowed(filters)) < 6
    assert shop.narrowed(f"walrus {filters}") == shop.narrowed(filters)
