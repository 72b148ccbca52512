"""The memory formats. Each is one folder here, with a `FORMAT`; nothing outside asks which."""

from importlib import import_module

lazy from loresift.sources.base import Format

FORMAT_NAMES = ("lore", "claude", "memoir", "atoms")
DEFAULT_FORMAT = "lore"


def load_format(name: str) -> Format:
    found: Format = import_module(f"{__name__}.{name}").FORMAT
    return found
