"""Styled text as plain values: wrapping, Markdown and differences. Nothing here draws."""
