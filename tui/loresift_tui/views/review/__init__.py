"""Review: one finding at a time, and one key for each verdict."""

from loresift_tui.views.review.view import Review

__all__ = ["Review"]
