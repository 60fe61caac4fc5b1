"""Puzzles: the list of levels, and a tab for each kind of level."""
