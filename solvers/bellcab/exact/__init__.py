"""Exact answers, by the fastest route. The textbook's sweeps are in `bellcab.dp`."""
