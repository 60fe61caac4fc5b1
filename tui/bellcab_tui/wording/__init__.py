"""Numbers and events as words, for the screen and the command line."""
