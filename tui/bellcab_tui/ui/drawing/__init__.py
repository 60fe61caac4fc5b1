"""What the panels draw with: a canvas, colours, boards, sprites and charts."""
