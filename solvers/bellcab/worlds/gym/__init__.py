"""Worlds from Gymnasium environments, and environments from worlds."""
