"""All of loresift that faces a terminal: the command line and the app."""
