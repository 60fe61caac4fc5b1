"""The board: a grid of cells with walls. Map, Values and Policy differ in what they put in one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from textual.geometry import Region

from bellcab.mdp.arrays import Ints
from bellcab.worlds.layout import Layout, Place, span_around
from bellcab_tui.panels.canvas import Canvas
from bellcab_tui.panels.look import Ink


class Cell(NamedTuple):
    ground: str | None
    text: str = ""
    ink: Ink = Ink()
    below: str = ""  # a second line, where there is room
    inset: bool = False  # the colour does not run on into the gap beside it


@dataclass(frozen=True)
class Window:
    """The part of a slice that is in view, and where its cells are on the canvas."""

    layout: Layout
    slice: int
    rows: range
    columns: range
    pitch: tuple[int, int]  # from one cell to the next, across and down
    origin: tuple[int, int]

    @property
    def states(self) -> Ints:
        return self.layout.states(self.slice, self.rows, self.columns)

    @property
    def cell_size(self) -> tuple[int, int]:
        """An odd height centres the text. With an even pitch, two rows share the line between."""
        return self.pitch[0] - 1, self.pitch[1] - 1 + self.pitch[1] % 2

    def places(self) -> Iterator[Place]:
        return (Place(self.slice, row, column) for row in self.rows for column in self.columns)

    def shows(self, place: Place) -> bool:
        return place.row in self.rows and place.column in self.columns

    def region(self, place: Place) -> Region:
        x = self.origin[0] + (place.column - self.columns.start) * self.pitch[0]
        y = self.origin[1] + (place.row - self.rows.start) * self.pitch[1]
        return Region(x, y, *self.cell_size)


def lines_for(rows: int, pitch: int) -> int:
    return rows * pitch - 1 + pitch % 2


def window_on(canvas: Canvas, layout: Layout, focus: Place, narrowest: int, widest: int) -> Window:
    """The largest cells with which all fits; failing that, small ones round the focus."""
    across = min(max((canvas.width + 1) // layout.columns, narrowest), widest)
    down = next((p for p in (7, 6, 5, 4, 3, 2) if lines_for(layout.rows, p) <= canvas.height), 1)
    rows = span_around(layout.rows, canvas.height if down == 1 else layout.rows, focus.row)
    columns = span_around(layout.columns, (canvas.width + 1) // across, focus.column)
    x = max(0, (canvas.width - len(columns) * across + 1) // 2)
    y = (canvas.height - lines_for(len(rows), down)) // 2
    return Window(layout, focus.slice, rows, columns, (across, down), (x, y))


def draw_board(
    canvas: Canvas, window: Window, cells: list[Cell], pick: Callable[[int], object] | None
) -> None:
    """`cells` go row by row. `pick` is told the state of a cell that is clicked."""
    look, (width, height) = canvas.look, window.cell_size
    across = len(window.columns)
    paving = next((cell.ground for cell in cells if not cell.inset), None)
    for number, (place, cell) in enumerate(zip(window.places(), cells, strict=True)):
        x, y, _, _ = window.region(place)
        gap = place.column != window.columns[-1] or x + width < canvas.width
        ground = Ink(ground=cell.ground)
        beside = Ink(ground=paving) if cell.inset else ground
        walled = window.layout.walls[place.row, place.column]
        side = ("┃", beside._replace(colour=look.text)) if walled else (" ", beside)
        ink = cell.ink if cell.ink.reverse else cell.ink._replace(ground=cell.ground)
        for dy in range(height):
            canvas.put(x, y + dy, " " * width, ink._replace(underline=False))
            if gap:
                canvas.put(x + width, y + dy, *side)
        canvas.put(x + (width - len(cell.text) + 1) // 2, y + height // 2, cell.text, ink)
        if cell.below and height > 2:
            quiet = ink._replace(bold=False, underline=False)
            canvas.put(
                x + (width - len(cell.below) + 1) // 2, y + height // 2 + 1, cell.below, quiet
            )
        if height < window.pitch[1] and place.row != window.rows[-1]:
            under = cells[number + across]
            _shared_line(canvas, x, y + height, width, cell.ground, under.ground)
            if gap and walled and window.layout.walls[place.row + 1, place.column]:
                canvas.put(x + width, y + height, *side)
            elif gap:
                lower = paving if under.inset else under.ground
                _shared_line(canvas, x + width, y + height, 1, beside.ground, lower)
    _mark_what_is_out_of_view(canvas, window)
    if pick:
        (pitch_x, pitch_y), states = window.pitch, window.states
        area = Region(*window.origin, across * pitch_x, len(window.rows) * pitch_y)
        canvas.on_click(area, lambda x, y: pick(int(states[y // pitch_y, x // pitch_x])))


def _shared_line(
    canvas: Canvas, x: int, y: int, width: int, above: str | None, below: str | None
) -> None:
    if above == below or canvas.look.coarse:
        canvas.put(x, y, " " * width, Ink(ground=above))
    else:
        canvas.put(x, y, "▀" * width, Ink(above or canvas.look.paper, below))


def _mark_what_is_out_of_view(canvas: Canvas, window: Window) -> None:
    for hidden, x, y, sign in (
        (window.rows.start, canvas.width - 1, -1, "▲"),
        (window.layout.rows - window.rows.stop, 0, canvas.height, "▼"),
        (window.columns.start, -1, canvas.height // 2, "◀"),
        (window.layout.columns - window.columns.stop, canvas.width, canvas.height // 2, "▶"),
    ):
        if hidden:
            canvas.edge(x, y, sign)
