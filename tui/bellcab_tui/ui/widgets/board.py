"""What Map, Values and Policy share: they show the same cells, in rows of the same height."""

from typing import TypeVar

from textual.geometry import Size

from bellcab.worlds.layout import Layout, Place
from bellcab_tui.ui.drawing.board import Window, row_height, window_on
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.widgets.panel import Panel

T = TypeVar("T")


class Board(Panel[T]):
    def narrowest(self) -> tuple[int, int]:
        """The least columns to a cell: if that fits the whole map in, and if it must scroll."""
        return 2, 4

    def lowest(self) -> int:
        """The least lines to a cell."""
        return 1

    def window(self, canvas: Canvas, layout: Layout, focus: Place) -> Window:
        boards = [b for b in (self, *self.siblings) if isinstance(b, Board) and b.size]
        across = min(board._columns_in_view(layout) for board in boards)
        lines = min(board.size.height for board in boards)
        widest = max((board.size.width + 1) // across for board in boards)
        pitch = max(row_height(layout.rows, lines, widest), *(b.lowest() for b in boards))
        return window_on(canvas, layout, focus, Size(across, lines // pitch), pitch)

    def _columns_in_view(self, layout: Layout) -> int:
        whole, scrolling = self.narrowest()
        room = self.size.width + 1
        return layout.columns if layout.columns * whole <= room else max(1, room // scrolling)
