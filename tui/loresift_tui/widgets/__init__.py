"""Widgets show the values that they are given, and never read the disk."""
