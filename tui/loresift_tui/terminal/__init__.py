"""Living with the real terminal: what it can show, what it sends, and how it goes away."""
