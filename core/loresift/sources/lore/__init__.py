"""The store of the dsh-dhe-lore plugin, and loresift's own default: one file for each memory."""

from loresift.sources.lore.source import LoreFormat

FORMAT = LoreFormat()
