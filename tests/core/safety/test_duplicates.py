import random

import pytest

from loresift.change import Add
from loresift.entry import Draft, Entry
from loresift.stores.duplicates import DuplicateCheck, TwinIndex
from support import codes

RULE = "Always run the database migrations before the seed script"


@pytest.mark.parametrize(
    ("old", "new", "twins"),
    [
        (RULE, RULE.upper().replace(" ", "  ") + "!", True),
        (RULE, RULE + ", always", True),
        (RULE, RULE + ", and afterwards restart the workers and clear the cache", False),
        ("测试前，先启动 Docker。", "测试前先启动ｄｏｃｋｅｒ", True),
        ("Caf\u00e9 opens late", "Cafe\u0301 opens late", True),
        ("The limit is 1,000 rows", "the limit is 1000 rows", True),
        ("The dev server listens on port 80", "The dev server listens on port 8080", False),
        ("The timeout is 1.5 seconds", "The timeout is 15 seconds", False),
        (
            "run migrations before seeding the tables",
            "Never run migrations before seeding the tables",
            False,
        ),
        ("✓✓", "✗✗", False),
    ],
)
def test_what_counts_as_a_duplicate(old, new, twins):
    for one, other in ((old, new), (new, old)):
        entry = Entry(id="a", title=one, body=one)
        assert bool(DuplicateCheck().twin(Draft(title=other, body=other), [entry])) == twins


def test_the_index_misses_no_twin():
    chance, check = random.Random(1), DuplicateCheck()
    bodies = ["".join(chance.choices("abc长", k=chance.randint(1, 90))) for _ in range(200)]
    entries = [Entry(id=str(number), body=body) for number, body in enumerate(bodies)]
    index, found = TwinIndex(check, entries), 0
    for body in bodies:
        cut = len(body) // 5
        for near in (body[cut:], body[: len(body) - cut], "a" * (len(body) // 4) + body):
            draft = Draft(body=near)
            twins = {entry.id for entry in entries if check.twin(draft, [entry])}
            assert twins <= set(index.candidates(draft))
            found += len(twins)
    assert found >= 600


@pytest.mark.parametrize("count", [1, 20])
def test_a_batch_is_checked_against_the_store_and_itself(lab, count):
    fresh = [f"Fact number {number} holds." for number in range(count)]
    bodies = [*fresh, "prices are WHOLE cents - never floats", fresh[0].upper()]
    outcome = lab.open().apply([Add(lab.key, Draft(body=body)) for body in bodies])
    assert codes(outcome) == ["entry.duplicate"] * 2
    assert [refusal.entry.id for refusal in outcome.refusals] == [lab.ids[0], outcome.entries[0].id]
