"""Grading someone's table, and naming the bug that made it."""
