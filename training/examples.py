"""The labelled projects, and the rows that the model learns from them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from loresift.entry import Entry
from loresift.review.comparison import compare
from loresift.review.features import Parse, features
from loresift.review.finding import text_of
from loresift.review.likeness import COMPARED
from loresift.review.model import KEEP, TEXT_LABELS, TextModel
from loresift.review.neighbours import Neighbours
from loresift.review.profiles import Profile
from loresift.units import DAY

NEAR_COPY_STRIDE = 5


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
    """As formats hold it: under its title, and without one or with it folded into the text."""
    text = text_of(example.entry)
    return text, example.body if example.n % 2 else text.replace("\n", ": ", bool(example.title))


def text_rows(project: Sequence[Example]) -> Iterator[tuple[set[str], str]]:
    """Secrets are left out, as patterns find them."""
    successors = {example.of for example in project if example.label == "outdated"}
    for example in project:
        label = example.label if example.label in TEXT_LABELS else KEEP
        if label == KEEP and example.n in successors:
            label = "successor"
        if example.label != "secret":
            yield from ((features(Parse(text)), label) for text in renderings(example))


def pair_rows(project: Sequence[Example], model: TextModel) -> Iterator[tuple[list[float], str]]:
    """Each pair that a review would compare, each labelled look-alike, and some near copies."""
    by_number = {example.n: example for example in project}
    for texts in zip(*map(renderings, project), strict=True):
        profiles = dict(zip(by_number, (Profile(text, model) for text in texts), strict=True))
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
    for example in project[::NEAR_COPY_STRIDE]:
        if example.label == KEEP:
            original, copy = (Profile(text, model) for text in _near_copies(example))
            yield compare(original, copy, index.weigh), "duplicate"


def _near_copies(example: Example) -> tuple[str, str]:
    """The labelled duplicates are all reworded. An extractor also repeats itself more closely."""
    text = text_of(example.entry)
    first, *rest = re.split(r"(?<=[，。；])|(?<=[,.;]) ", example.body)
    match example.n % 3:
        case 0:
            return text, example.body
        case 1:
            return example.body, text
        case _:
            return text, " ".join([*rest, first])


def _relation(earlier: Example, later: Example) -> str:
    def original(example: Example) -> int | None:
        return example.of if example.label == "duplicate" else example.n

    if original(earlier) == original(later):
        return "duplicate"
    return "outdated" if earlier.label == "outdated" and earlier.of == original(later) else KEEP
