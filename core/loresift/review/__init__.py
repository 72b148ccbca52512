"""Finding noise in a store, and the changes that clear it. Only `mask` loads at start-up."""

from loresift.review.masking import mask

__all__ = ["mask"]
