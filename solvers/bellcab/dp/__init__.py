"""Dynamic programming, as in chapter 4 of Sutton and Barto. Start at `algorithms`."""
