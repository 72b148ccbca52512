"""Files, locks, caches and the undo journal. Nothing here knows a memory format."""
