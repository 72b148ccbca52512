"""Telling that the files a result came from are as they were."""

from collections.abc import Iterable
from pathlib import Path

from loresift.storage.cache import UNSURE, file_signature


def stamp_of(paths: Iterable[Path]) -> object:
    """Equal to an earlier one only if none of the files has changed."""
    found = [file_signature(path) for path in paths]
    return object() if UNSURE in found else found
