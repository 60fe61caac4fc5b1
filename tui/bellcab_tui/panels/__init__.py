"""Drawing: each panel is a function that fills a canvas."""
