"""Serving agents: the hook, the memory tool, extraction, and connecting their hosts."""
