"""Everything in bellcab that touches a terminal."""
