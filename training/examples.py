"""The labelled projects, and the rows that the model learns from them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from loresift.entry import Entry
from loresift.review.finding import text_of
from loresift.review.likeness import COMPARED
from loresift.review.model import KEEP
from loresift.review.neighbours import Neighbours
from loresift.review.profiles import Profile, compare
from loresift.units import DAY


class Example(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    n: int
    label: str
    body: str
    title: str = ""
    of: int | None = None
    near: int | None = None

    @property
    def entry(self) -> Entry:
        return Entry(self.title, self.body, id=str(self.n), origin="auto", created=self.n * DAY)


def load_projects() -> dict[str, Sequence[Example]]:
    decoder = msgspec.json.Decoder(Example)
    paths = sorted(Path(__file__).with_name("projects").glob("*.jsonl"))
    return {path.stem: decoder.decode_lines(path.read_bytes()) for path in paths}


def renderings(example: Example) -> tuple[str, str]:
    """With its title and without, as some formats have none."""
    return text_of(example.entry), example.body


def pair_rows(project: Sequence[Example]) -> Iterator[tuple[list[float], str]]:
    """Each pair that a review would compare, and each that is labelled as a look-alike."""
    by_number = {example.n: example for example in project}
    for texts in zip(*map(renderings, project), strict=True):
        profiles = dict(zip(by_number, map(Profile, texts), strict=True))
        index = Neighbours()
        for number, profile in profiles.items():
            index.add(number, profile.terms)
        pairs = {(e.n, e.near) for e in project if e.near} | {
            (number, other)
            for number, profile in profiles.items()
            for other in index.nearest(profile.terms, COMPARED, number)
        }
        for earlier, later in sorted({(min(pair), max(pair)) for pair in pairs}):
            numbers = compare(profiles[earlier], profiles[later], index.weigh)
            yield numbers, _relation(by_number[earlier], by_number[later])


def _relation(earlier: Example, later: Example) -> str:
    def original(example: Example) -> int | None:
        return example.of if example.label == "duplicate" else example.n

    if original(earlier) == original(later):
        return "duplicate"
    return "outdated" if earlier.label == "outdated" and earlier.of == original(later) else KEEP
