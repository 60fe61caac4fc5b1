"""Episodes, matches and lessons."""
