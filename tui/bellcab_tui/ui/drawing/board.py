"""A grid of cells with walls. Map, Values and Policy differ in what they put in a cell."""

from itertools import product
from typing import NamedTuple

from textual.geometry import Region, Size
from textual.message import Message

from bellcab.mdp.arrays import Ints
from bellcab.worlds.layout import Layout, Place, Sprite, span_around
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink, Look, blend
from bellcab_tui.ui.drawing.sprites import Layer, draw_sprites, ground_of, is_paving

TALLEST = 10  # lines to a cell


class Picked(Message):
    """A state was clicked, or dragged over."""

    def __init__(self, state: int) -> None:
        super().__init__()
        self.state = state


class Window(NamedTuple):
    """The part of a slice that is in view, and where its cells are on the canvas."""

    layout: Layout
    slice: int
    rows: range
    columns: range
    pitch: Size  # a cell with the column to its right, in which a wall may stand
    origin: tuple[int, int]

    @property
    def states(self) -> Ints:
        """Row by row, as `places` gives them."""
        return self.layout.states(self.slice, self.rows, self.columns).ravel()

    @property
    def cell(self) -> Size:
        return Size(self.pitch.width - 1, self.pitch.height)

    def places(self) -> list[Place]:
        return [Place(self.slice, row, column) for row in self.rows for column in self.columns]

    def shows(self, place: Place) -> bool:
        return place.row in self.rows and place.column in self.columns

    def region(self, place: Place) -> Region:
        x = self.origin[0] + (place.column - self.columns.start) * self.pitch.width
        y = self.origin[1] + (place.row - self.rows.start) * self.pitch.height
        return Region(x, y, *self.cell)

    def whole(self, place: Place) -> Region:
        """The cell with the column to its right, unless a wall stands there."""
        return self.region(place).grow((0, int(not self.layout.walls[place[1:]]), 0, 0))

    def middle(self, place: Place) -> tuple[int, int]:
        x, y, width, height = self.region(place)
        return x + (width - 1) // 2, y + (height - 1) // 2

    @property
    def more(self) -> str:
        """Arrows for the sides on which the board goes on out of view."""
        rows, columns, layout = self.rows, self.columns, self.layout
        hidden = (columns.start, rows.start, layout.rows - rows.stop, layout.columns - columns.stop)
        return "".join(sign for sign, count in zip("◀▲▼▶", hidden, strict=True) if count)


def row_height(rows: int, lines: int, cell_width: int) -> int:
    """The lines to a cell with which all rows fit, and no cell is much taller than it is wide."""
    return max(1, min(lines // rows, (cell_width * 3 + 2) // 5, TALLEST))


def window_on(canvas: Canvas, layout: Layout, focus: Place, cells: Size, pitch: int) -> Window:
    """So many cells round the focus, centred on the canvas, each `pitch` lines tall."""
    rows = span_around(layout.rows, cells.height, focus.row)
    columns = span_around(layout.columns, cells.width, focus.column)
    across = min((canvas.width + 1) // len(columns), max(11 * pitch // 2, 8))
    x = max(0, (canvas.width - len(columns) * across) // 2)
    y = max(0, (canvas.height - len(rows) * pitch) // 2)
    return Window(layout, focus.slice, rows, columns, Size(max(across, 2), pitch), (x, y))


def paint_cells(canvas: Canvas, window: Window, grounds: list[str]) -> None:
    """Colour the cells, row by row, stand the walls between them, and let them be picked."""
    look, (width, height) = canvas.look, window.pitch
    wall = Ink(look.text)  # in a channel of the background, so that it shows beside any colour
    for place, ground in zip(window.places(), grounds, strict=True):
        x, y, _, _ = window.region(place)
        canvas.fill(Region(x, y, width, height), Ink(ground=ground))
        if window.layout.walls[place.row, place.column]:
            canvas.fill(Region(x + width - 1, y, 1, height), wall, "┃")
    across, states = len(window.columns), window.states
    area = Region(*window.origin, across * width, len(window.rows) * height)
    canvas.on_press(area, lambda x, y: Picked(int(states[y // height * across + x // width])))


def paint_ground(canvas: Canvas, window: Window, tiles: dict[Place, Sprite]) -> dict[Place, str]:
    """The tiles' colours, which it returns, and their paving, but nothing that stands on them."""
    look = canvas.look
    grounds = {
        place: paving(look, ground_of(tile, look), place)
        if is_paving(tile)
        else ground_of(tile, look)
        for place, tile in tiles.items()
    }
    paint_cells(canvas, window, list(grounds.values()))
    for place, tile in tiles.items():
        if is_paving(tile):
            draw_sprites(canvas, window.region(place), grounds[place], Layer(tile))
    return grounds


def paving(look: Look, ground: str, place: Place) -> str:
    """The ground, a shade lighter in every other cell, so that the cells can be counted."""
    return blend(ground, look.text, 0.045) if (place.row + place.column) % 2 else ground


def draw_frame(canvas: Canvas, cell: Region) -> None:
    """A cursor that leaves the middle of its cell in view."""
    ink, right, bottom = canvas.look.key, cell.right - 1, cell.bottom - 1
    if cell.width < 3:
        for x in range(cell.x, cell.right):
            canvas.reverse(x, cell.y)
    elif cell.height == 1:
        canvas.over(cell.x, cell.y, "[", ink)
        canvas.over(right, cell.y, "]", ink)
    else:
        for sign, corner in zip("┏┓┗┛", product((cell.y, bottom), (cell.x, right)), strict=True):
            canvas.over(*corner[::-1], sign, ink)
