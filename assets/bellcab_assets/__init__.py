"""Data for bellcab: the stylesheet, sprites, help, maps and lessons."""
