"""Finding noise in a store, and the changes that clear it. Only masking loads at start-up."""

from loresift.review.masking import mask, masked
lazy from loresift.review.finding import REASONS, Arrival, Bulk, Finding, Redaction, text_of
lazy from loresift.review.review import Review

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
