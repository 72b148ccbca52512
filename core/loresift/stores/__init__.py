"""Finds a project's stores, and holds the one path by which they are written."""
