"""One ranked search for every format."""

from loresift.search.finder import Finder
from loresift.search.results import Hit, Results, Stats

__all__ = ["Finder", "Hit", "Results", "Stats"]
