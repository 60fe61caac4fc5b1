"""What every method shares: its settings, its problem, its snapshots and its protocol."""
