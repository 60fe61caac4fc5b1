"""Map, Values and Policy together, or what stands in for them."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.geometry import Size

from bellcab.worlds.layout import Layout
from bellcab_tui.ui.drawing.board import row_height
from bellcab_tui.ui.widgets.charts import Chart, PolicyChart, ValueChart
from bellcab_tui.ui.widgets.map import MapBoard
from bellcab_tui.ui.widgets.policy import PolicyBoard
from bellcab_tui.ui.widgets.scene import Journey, Scene
from bellcab_tui.ui.widgets.table import StateTable
from bellcab_tui.ui.widgets.values import ValuesBoard

BORDER = 2
LOWER = 9  # lines that the panels below need: six actions under a heading, and a border


class Boards(Horizontal):
    """The stylesheet places the boards, by classes that say what shape the world has."""

    def __init__(self) -> None:
        super().__init__()
        self.map, self.values, self.policy = MapBoard(), ValuesBoard(), PolicyBoard()
        self.table, self.charts = StateTable(), (ValueChart(), PolicyChart())
        self._cells: tuple[int, int] | None = None  # rows and columns

    def compose(self) -> ComposeResult:
        yield from (self.map, self.values, self.policy, self.table, *self.charts)

    def show(
        self, journey: Journey, scene: Scene, flat: bool = False, map_alone: bool = False
    ) -> None:
        layout, width = scene.world.layout, self.app.size.width
        flat = flat or layout is None
        with_q = scene.overlay == "q" and not scene.zoomed
        shape = (
            "-flat" if flat else "-map-alone" if map_alone else "-zoomed" if scene.zoomed else ""
        )
        charted = not (flat or scene.world.has_map)
        shape = "-chart" + "-alone" * map_alone if charted else shape
        shape = shape or ("-q" if with_q else _shape(scene.layout, width))
        cells = (layout.rows, layout.columns) if layout else None
        if not self.has_class(shape) or cells != self._cells:
            self._cells = cells
            self.set_classes(shape)
            self.refresh(layout=True)
            for board in (self.map, self.values, self.policy):
                board.redraw()
        self.map.shown = None if flat or charted else journey
        self.values.shown = self.policy.shown = None if flat or charted or map_alone else scene
        for chart in self.charts:
            chart.shown = Chart(scene, journey.route if map_alone else ()) if charted else None
        self.table.shown = scene if flat else None
        self.table.with_numbers = not map_alone

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """All that the lower panels can spare, less any lines that equal rows would leave empty."""
        spare = container.height - max(LOWER, container.height // 4)
        if self.has_class("-chart") or self.has_class("-chart-alone"):
            rows = self._cells[0] if self._cells else 0  # a heat map needs a line for each two
            return max(spare, min(container.height - 7, (rows + 1) // 2 + 1 + BORDER))
        if self._cells is None or self.has_class("-flat") or self.has_class("-zoomed"):
            return spare
        rows, columns = self._cells
        stack = 2 if self.has_class("-stacked") else 1
        cell = width * (3 if stack == 2 or self.has_class("-q") else 2) // 5 // columns
        cell = width // columns if self.has_class("-map-alone") else cell
        pitch = row_height(rows, spare // stack - BORDER, max(cell, 5))
        return min(spare, stack * (rows * pitch + BORDER))


def _shape(layout: Layout, width: int) -> str:
    """The first arrangement in which Values has room for its numbers."""
    if layout.columns * 7 + 1 <= width // 3:
        return "-even"
    if layout.rows * 2 < layout.columns and layout.columns * 6 < width:
        return "-stacked"  # a long, low world, such as the cliff
    if layout.columns * 6 + 1 <= width * 18 // 40:
        return "-wider-values"
    return "-widest-values" if layout.columns * 5 + 1 <= width * 5 // 9 else "-wider-values"
