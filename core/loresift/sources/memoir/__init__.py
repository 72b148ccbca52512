"""The store of the dsh-memoir plugin: one JSON file for all of a user's projects."""

from loresift.sources.memoir.discovery import MemoirFormat

FORMAT = MemoirFormat()
