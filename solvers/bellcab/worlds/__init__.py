"""Worlds: a model, how to draw and name its parts, and an environment to play in."""
