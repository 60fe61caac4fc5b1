"""The main screen: the bars, and the panels of whichever tab is in front."""

import threading
from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.screen import Screen

from bellcab.game.lessons import Lesson
from bellcab_tui.arrangement import SMALLEST
from bellcab_tui.keys import EVERYWHERE, names_of
from bellcab_tui.panels.bars import (
    draw_caption,
    draw_footer,
    draw_header,
    draw_status,
    draw_too_small,
)
from bellcab_tui.panels.canvas import wrap
from bellcab_tui.panels.look import Look
from bellcab_tui.panels.panel import Drawing, Panel, drawing
from bellcab_tui.plain import in_ascii
from bellcab_tui.tabs.agent import AgentTab
from bellcab_tui.tabs.compare import CompareTab
from bellcab_tui.tabs.play import PlayTab
from bellcab_tui.tabs.solve import SolveTab
from bellcab_tui.tabs.tab import Tab

TABS: dict[str, type[Tab]] = {
    "solve": SolveTab,
    "play": PlayTab,
    "agent": AgentTab,
    "compare": CompareTab,
}
MOST_PANELS = 10


class View(NamedTuple):
    """All that the screen shows."""

    tab_name: str
    tab: Tab
    look: Look
    lesson: Lesson | None
    stop: int
    busy: str  # what the app itself is doing, such as opening a world


class MainScreen(Screen[None]):
    # Priority bindings are handled in the order typed, so keys that are typed ahead of a change
    # of tab, or of a dialog, go to the right place.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(name, f"press({name!r})", show=False, priority=True)
        for name in {
            name: None
            for keys in (EVERYWHERE, *(tab.KEYS for tab in TABS.values()))
            for key in keys
            for name in key.names
        }
    ]
    AUTO_FOCUS = None

    def __init__(self, view: Callable[[], View], press: Callable[[str], Awaitable[None]]) -> None:
        super().__init__()
        self._view, self._press = view, press
        self._panels = [Panel() for _ in range(MOST_PANELS)]
        self.stale = False
        self.painted = threading.Event()  # for other threads: nothing is waiting to be shown

    def compose(self) -> ComposeResult:
        yield from self._panels

    def on_mount(self) -> None:
        self._paint()

    def on_resize(self) -> None:
        self.repaint()

    def on_screen_resume(self) -> None:
        self.repaint()

    async def action_press(self, name: str) -> None:
        await self._press(name)

    async def on_panel_clicked(self, event: Panel.Clicked) -> None:
        if isawaitable(event.result):
            self.app.call_next(lambda: event.result)
        self.repaint()

    def repaint(self) -> None:
        """However often it is asked for, it is done once, after the keys that are waiting."""
        if not self.stale:
            self.stale = True
            self.painted.clear()
            self.call_later(self._paint)

    def _paint(self) -> None:
        self.stale = False
        view = self._view()
        drawings = [
            each for each in self._drawings(view) if min(each.region.size) > 2 * each.framed
        ]
        for number, panel in enumerate(self._panels):
            panel.show(drawings[number] if number < len(drawings) else None, view.look)
        self.call_after_refresh(self.painted.set)

    def _drawings(self, view: View) -> list[Drawing]:
        width, height = self.app.size
        if width < SMALLEST[0] or height < SMALLEST[1]:
            return [
                drawing(Region(0, 0, width, height), draw_too_small, *SMALLEST)._replace(
                    framed=False
                )
            ]
        tab, press = view.tab, self._press_key
        prose = in_ascii if view.look.ascii_only else str
        lead, rest, tone = ("Working", f": {view.busy}…", "") if view.busy else tab.status()
        warning = "done ignored" if tab.session.settings.ignore_done else ""
        said = 1 if width >= 80 else 2  # lines for the status
        bars = [
            drawing(
                Region(0, 0, width, 1), draw_header, tab.world.title, view.tab_name, warning, press
            ),
            drawing(
                Region(0, height - 1 - said, width, said), draw_status, lead, prose(rest), tone
            ),
            drawing(Region(0, height - 1, width, 1), draw_footer, tuple(tab.hints()), press),
        ]
        area = Region(0, 1, width, height - 2 - said)
        if lesson := view.lesson:
            caption = prose(lesson.stops[view.stop].caption)
            lines = min(
                max(len(wrap(caption, width - 2)), 3 if width < 120 else 2), area.height - 4
            )
            card, area = area.split_horizontal(1 + lines)
            place = (view.stop, len(lesson.stops))
            bars.append(drawing(card, draw_caption, lesson.title, caption, place, press))
        return [*(bar._replace(framed=False) for bar in bars), *tab.drawings(area)]

    def _press_key(self, key: str) -> Awaitable[None]:
        return self._press(names_of(key)[0])
