"""The learned model, as `training/train.py` writes it: one part for a text, one for a pair."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from operator import mul
from pathlib import Path

import msgspec
from msgspec import Struct

PATH = Path(__file__).with_name("model.json")

KEEP = "keep"
NOISE = ("transient", "chatter", "generic", "fragment", "injection")
TEXT_LABELS = (KEEP, "outdated", "successor", *NOISE)
"""The second and third are keeps too, which sound like one half of a replacement."""
PAIR_LABELS = (KEEP, "duplicate", "outdated")
SCALE = 10
"""The text model's weights are whole numbers, this many times too large."""


class TextModel(Struct, frozen=True):
    """A linear model of features that are there or not."""

    bias: tuple[float, ...]
    weights: dict[str, tuple[int, ...]]

    def chances(self, features: Collection[str]) -> list[float]:
        """Of each of `TEXT_LABELS`."""
        rows = filter(None, map(self.weights.get, features))
        sums = map(sum, zip([0] * len(self.bias), *rows, strict=True))
        length = SCALE * math.sqrt(len(features))
        return _softmax(total / length + bias for total, bias in zip(sums, self.bias, strict=True))

    def pull(self, features: Iterable[str], label: str) -> int:
        """How much the features speak for the label and against keeping."""
        column = TEXT_LABELS.index(label)
        return sum(row[column] - row[0] for row in filter(None, map(self.weights.get, features)))


class PairModel(Struct, frozen=True):
    """A network with one hidden layer. Each row ends with its bias."""

    hidden: tuple[tuple[float, ...], ...]
    output: tuple[tuple[float, ...], ...]

    def chances(self, numbers: Sequence[float]) -> list[float]:
        """Of each of `PAIR_LABELS`."""
        inputs = [*numbers, 1.0]
        active = [max(0.0, sum(map(mul, row, inputs, strict=True))) for row in self.hidden] + [1.0]
        return _softmax(sum(map(mul, row, active, strict=True)) for row in self.output)


class Model(Struct, frozen=True):
    text: TextModel
    pair: PairModel


@cache
def shipped() -> Model:
    return msgspec.json.decode(PATH.read_bytes(), type=Model)


def _softmax(scores: Iterable[float]) -> list[float]:
    scores = list(scores)
    top = max(scores)
    odds = [math.exp(score - top) for score in scores]
    total = sum(odds)
    return [odd / total for odd in odds]
