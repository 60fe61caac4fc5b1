"""The one widget: a place on the screen, and a function that draws there."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVarTuple

from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from bellcab_tui.panels.canvas import Canvas
from bellcab_tui.panels.look import Look

Arguments = TypeVarTuple("Arguments")


class Drawing(NamedTuple):
    """Equal drawings look the same, so a panel that is given the same again does nothing."""

    region: Region
    draw: Callable[..., None]
    arguments: tuple[Any, ...]
    framed: bool = True


def drawing(
    region: Region, draw: Callable[[Canvas, *Arguments], None], *arguments: *Arguments
) -> Drawing:
    return Drawing(region, draw, arguments)


class Panel(Widget):
    """It never takes the focus, so no click can take the keys away from the tab."""

    class Clicked(Message):
        def __init__(self, result: object) -> None:
            super().__init__()
            self.result = result  # of the hotspot's callback, which may need awaiting

    def __init__(self) -> None:
        super().__init__()
        self.display = False
        self._shown: tuple[Drawing, Look] | None = None
        self._canvas: Canvas | None = None

    def show(self, wanted: Drawing | None, look: Look) -> None:
        if wanted is None:
            self.display, self._shown = False, None
            return
        if self._shown == (wanted, look):
            return
        region, before = wanted.region, self._canvas
        self._canvas = Canvas(region.width, region.height, look, wanted.framed)
        wanted.draw(self._canvas, *wanted.arguments)
        if before and self._shown and (self._shown[0].region, self._shown[1]) == (region, look):
            if lines := self._canvas.changed_lines(before):
                self.refresh(*(Region(0, y, region.width, 1) for y in lines))
        else:
            self.display = True
            self.styles.offset = region.offset
            self.styles.width, self.styles.height = region.size
            self.refresh()
        self._shown = wanted, look

    def render_line(self, y: int) -> Strip:
        if self._canvas is None or self._shown is None or y >= self._shown[0].region.height:
            return Strip.blank(self.size.width, self.rich_style)
        return self._canvas.strip(y).adjust_cell_length(self.size.width, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        if self._canvas:
            self.post_message(self.Clicked(self._canvas.click(event.x, event.y)))
