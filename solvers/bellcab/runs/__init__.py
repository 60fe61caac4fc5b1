"""Whole runs of any method: rewinding, measuring, comparing and reporting them."""
