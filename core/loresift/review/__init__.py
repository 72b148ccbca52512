"""Finding noise in a store, and the changes that clear it. Only masking loads at start-up."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from loresift.review.masking import mask, masked

if TYPE_CHECKING:
    from loresift.review.finding import REASONS, Arrival, Bulk, Finding, Redaction, text_of
    from loresift.review.review import Review

__all__ = [
    "REASONS",
    "Arrival",
    "Bulk",
    "Finding",
    "Redaction",
    "Review",
    "mask",
    "masked",
    "text_of",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{'review' if name == 'Review' else 'finding'}"), name)
