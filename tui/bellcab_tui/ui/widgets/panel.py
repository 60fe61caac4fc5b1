"""The base of the widgets that draw on a canvas."""

from collections.abc import Sequence
from typing import Generic, Self, TypeVar

from textual import events
from textual.content import Content
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region
from textual.message import Message
from textual.reactive import var
from textual.strip import Strip
from textual.widget import Widget

from bellcab.showing.tables import printable
from bellcab_tui.ui.drawing.canvas import PLAIN, Canvas, Pressed, Span
from bellcab_tui.ui.drawing.look import look_of

T = TypeVar("T")


class Panel(Widget, Generic[T]):
    """It draws `shown`, and repaints only the lines that then differ. It never takes the focus."""

    shown: var[T | None] = var(None, init=False)

    def __init__(self) -> None:
        super().__init__()
        self._canvas: Canvas | None = None
        self._border: tuple[object, ...] = ()
        self._retitling = False

    def draw(self, canvas: Canvas, shown: T) -> None:
        raise NotImplementedError

    def watch_shown(self) -> None:
        before, self._canvas = self._canvas, None
        if before is None or not self.size or (before.width, before.height) != self.size:
            self.refresh()  # out of sight, it is not drawn until it is next needed
        elif regions := self._drawn().changes(before):
            self.refresh(*regions)

    def redraw(self) -> None:
        self._canvas = None
        self.refresh()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        if self._canvas and self._canvas.look is not look_of(self.app):
            self.redraw()

    def get_line_filters(self) -> Sequence[LineFilter]:
        # A canvas has no ANSI colours to convert, and looking for them takes a tenth of a paint.
        return [f for f in super().get_line_filters() if not isinstance(f, ANSIToTruecolor)]

    def render_lines(self, crop: Region) -> list[Strip]:
        self._drawn()  # before the border, whose words it sets
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return (self._canvas or self._drawn()).strip(y)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if message := self._message_for(event):
            self.post_message(message)
            self.capture_mouse(not isinstance(message, Pressed))  # a drag stays in its panel

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        message = (
            self._message_for(event) if event.button and self.app.mouse_captured is self else None
        )
        if message and not isinstance(message, Pressed):  # a button is not dragged
            self.post_message(message)

    def _message_for(self, event: events.MouseEvent) -> Message | None:
        offset = event.get_content_offset(self)
        return None if offset is None else self._drawn().message_at(*offset)

    def _drawn(self) -> Canvas:
        canvas, look = self._canvas, look_of(self.app)
        if canvas is None or (canvas.width, canvas.height, canvas.look) != (*self.size, look):
            self._canvas = canvas = Canvas(*self.size, look)
            if self.shown is not None and self.size:
                self.draw(canvas, self.shown)
            self._retitle(canvas)
        return canvas

    def _retitle(self, canvas: Canvas) -> None:
        if self._border != (border := (canvas.heading, canvas.note)):
            self._border, self._retitling = border, True
            self.border_title, self.border_subtitle = map(_as_content, border)
            self._retitling = False

    def refresh(self, *regions: Region, **how: bool) -> Self:
        if (
            self._retitling
        ):  # Textual would repaint all of the panel, which misses a frame at 200×50
            width, height = self.size
            regions = (Region(-1, -1, width + 2, 1), Region(-1, height, width + 2, 1))
        return super().refresh(*regions, **how)


def _as_content(spans: tuple[Span, ...]) -> Content:
    inked = (((span, PLAIN) if isinstance(span, str) else span) for span in spans)
    return Content.assemble(*((printable(text), ink.markup) for text, ink in inked))
