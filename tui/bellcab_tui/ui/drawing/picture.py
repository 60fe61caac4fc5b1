"""A whole slice as a picture: the boards, zoomed out."""

from collections.abc import Callable
from functools import cache

import numpy as np
from textual.geometry import Region

from bellcab.mdp.arrays import Ints
from bellcab.worlds.layout import Layout, Place
from bellcab_tui.ui.drawing.board import Picked
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink, blend, swatch
from bellcab_tui.ui.drawing.sprites import ground_of

MOST_STRETCH = 2  # how many times wider than tall a cell may be drawn
_ink = cache(Ink)


class Picture:
    """A slice stretched or sampled to fit a region. A character cell is two pixels tall."""

    def __init__(self, canvas: Canvas, layout: Layout, room: Region, gap: int = 0) -> None:
        self.canvas, self.layout = canvas, layout
        self.tall = 1 if canvas.look.coarse else 2
        high = max(1, room.height * self.tall - gap * (self.tall - 1))
        # A whole number of pixels to a cell keeps the cells equal.
        high -= high % layout.rows if high > layout.rows else 0
        wide = min(
            room.width, MOST_STRETCH * 2 * high * layout.columns // layout.rows // self.tall + 1
        )
        wide -= wide % layout.columns if wide > layout.columns else 0
        self.rows = np.arange(high) * layout.rows // high
        self.columns = np.arange(max(1, wide)) * layout.columns // max(1, wide)
        lines = -(-high // self.tall)
        x, y = room.x + (room.width - wide) // 2, room.y + (room.height - lines) // 2
        self.region = Region(x, y, len(self.columns), lines)

    def paint(self, pixels: Ints, colours: list[str]) -> None:
        rows = [[colours[pixel] for pixel in row] for row in pixels.tolist()]
        for line in range(self.region.height):
            upper = rows[line * self.tall]
            lower = rows[line * 2 + 1] if self.tall == 2 and line * 2 + 1 < len(rows) else None
            inks = list(map(_ink, upper, lower or [None] * len(upper)))
            self.canvas.mosaic(self.region.x, self.region.y + line, "▀" * len(inks), inks)

    def paint_heat(self, heat: Callable[[Ints], Ints], slice_: int) -> None:
        look, states = self.canvas.look, self.layout.states(slice_, self.rows, self.columns)
        steps = heat(states)
        if not look.coarse:
            blank = self.layout.blank[np.ix_(self.rows, self.columns)]
            self.paint(np.where(blank, -1, steps), look.heat)
            return
        for y, row in enumerate(steps.tolist(), self.region.y):
            self.canvas.put(self.region.x, y, "".join(swatch(look, step)[0] for step in row))

    def paint_map(self) -> None:
        look, layout, sample = self.canvas.look, self.layout, np.ix_(self.rows, self.columns)
        # Where columns are left out, a sample of the walls would only be noise.
        walls = layout.walls[sample] & (len(self.columns) >= layout.columns)
        if look.coarse:
            for y, row in enumerate((walls | layout.blank[sample]).tolist(), self.region.y):
                self.canvas.put(self.region.x, y, "".join(".#"[cell] for cell in row), look.muted)
            return
        grounds = [
            look.colours["water"] if s.name.startswith("hole") else ground_of(s, look)
            for s in layout.legend
        ]
        last_of_its_cell = np.diff(self.columns, append=-1) != 0
        pixels = np.where(walls & last_of_its_cell, -1, layout.tiles[sample])
        self.paint(pixels, [*grounds, blend(grounds[0], look.text, 0.25)])

    def spot(self, place: Place) -> Region:
        x = (2 * place.column + 1) * self.region.width // (2 * self.layout.columns)
        y = (2 * place.row + 1) * len(self.rows) // (2 * self.layout.rows) // self.tall
        return Region(self.region.x + x, self.region.y + y, 1, 1)

    def pickable(self, slice_: int) -> None:
        states = self.layout.states(slice_, self.rows, self.columns)
        self.canvas.on_press(self.region, lambda x, y: Picked(int(states[y * self.tall, x])))
