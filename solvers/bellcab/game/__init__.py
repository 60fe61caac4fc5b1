"""Episodes, matches, lessons, puzzles and saved progress."""
