"""Learning from sampled steps, as in chapters 5, 6 and 8 of Sutton and Barto. Start at `rules`."""
