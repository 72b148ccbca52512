"""Each host's own settings files, and how loresift is added to them and taken out again."""
