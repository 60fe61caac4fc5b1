"""Results as text, as HTML for notebooks, and as figures."""
