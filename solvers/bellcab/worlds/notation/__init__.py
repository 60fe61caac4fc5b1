"""Maps as people write them."""
