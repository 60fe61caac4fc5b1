"""Levels, and how each of the four kinds is judged."""
