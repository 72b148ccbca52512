"""Claude Code's auto memory: an index, MEMORY.md, and one Markdown file for each topic."""

from loresift.sources.claude.discovery import ClaudeFormat

FORMAT = ClaudeFormat()
