"""The panels, and the bars around them."""
