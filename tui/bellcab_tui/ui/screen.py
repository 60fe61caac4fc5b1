"""The main screen: the tabs, the bars around them, and the keys that work in all of them.

Dialogs are imported on first use, to launch sooner.
"""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, ClassVar

from textual import on, widgets
from textual.app import ComposeResult
from textual.binding import ActiveBinding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Static

from bellcab.game.lessons import Lesson, shipped_lessons
from bellcab_tui.session.session import Session
from bellcab_tui.ui.drawing.board import Picked
from bellcab_tui.ui.keys import bindings_of, key
from bellcab_tui.ui.tabs.solve import SolveTab
from bellcab_tui.ui.tabs.tab import BaseTab, Hint
from bellcab_tui.ui.widgets.bars import KeyFooter, StatusLine, TabBar, WorldTitle
from bellcab_tui.ui.widgets.controls import Scrubbed
from bellcab_tui.ui.widgets.dials import Turned
from bellcab_tui.ui.widgets.lesson import LessonCard, LessonPlace
from bellcab_tui.wording.narration import Status

if TYPE_CHECKING:
    from bellcab_tui.ui.app import BellcabApp

# Each is imported and mounted when it is first shown.
TABS = {
    name.lower(): f"bellcab_tui.ui.tabs.{name.lower()}:{name}Tab"
    for name in ("Solve", "Play", "Agent", "Compare", "Editor")
} | {
    name.lower(): f"bellcab_tui.ui.tabs.puzzles.{name.lower()}:{name}Tab"
    for name in ("Puzzles", "Paint", "Dial", "Design", "Predict")
}
IN_THE_BAR = ["solve", "play", "agent", "compare", "puzzles"]
TOO_SMALL = "Too small: bellcab needs 40x12, and is best at 80x24. q quits."


class MainScreen(Screen[None], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("1", "show_tab('solve')", "Solve: watch the values converge"),
        key("2", "show_tab('play')", "Play: a match against the agent"),
        key("3", "show_tab('agent')", "Agent: watch it play"),
        key("4", "show_tab('compare')", "Compare: the methods side by side"),
        key("5", "show_tab('puzzles')", "Puzzles: paint a policy, and send out the cabs"),
        key("s", "open_settings", "Settings"),
        key("w", "open_worlds", "Choose a world"),
        key("ctrl+s", "save", "Save the tables to a new file"),
        key(">", "turn(1)", "Next stop of a lesson, or next move of a review"),
        key("<", "turn(-1)", "Previous stop of a lesson, or previous move of a review"),
        key("escape", "leave_lesson", "Leave the lesson"),
        key("?", "open_help", "Help"),
        key("ctrl+p", "app.command_palette", "Command palette"),
        key("q ctrl+c", "app.quit", "Quit"),
        key("ctrl+z", "app.suspend_process", "Suspend"),
    ]
    HORIZONTAL_BREAKPOINTS = [  # noqa: RUF012
        (0, "-too-narrow"),
        (40, "-narrow"),
        (72, "-normal"),
        (140, "-wide"),
    ]
    VERTICAL_BREAKPOINTS = [  # noqa: RUF012
        (0, "-too-low"),
        (12, "-low"),
        (19, "-short"),
        (28, "-medium"),
        (40, "-tall"),
    ]
    AUTO_FOCUS = None

    app: "BellcabApp"

    def __init__(self, session: Session, lesson: Lesson | None) -> None:
        super().__init__()
        self.solve_tab = SolveTab(session)
        self.tab: BaseTab = self.solve_tab
        self.card, self.status_line = LessonCard(), StatusLine()
        self.world_title, self.tab_bar = WorldTitle(), TabBar(IN_THE_BAR)
        self.painted = threading.Event()  # for other threads: nothing is waiting to be shown
        self.ready = asyncio.Event()  # for keys, which may be typed before it is mounted
        self.stale = False
        self._wanted = lesson and LessonPlace(lesson, 0)  # the stop that is being opened
        self._hints: list[Hint] = []

    def compose(self) -> ComposeResult:
        yield Horizontal(self.world_title, id="header")
        yield self.card
        yield widgets.ContentSwitcher(self.solve_tab, initial="solve")
        yield self.status_line
        yield Horizontal(id="footer")
        yield Static(TOO_SMALL, id="too-small")

    async def on_mount(self) -> None:
        self.set_focus(self.tab, scroll_visible=False)
        if self._wanted:
            await self._arrange_for(self._wanted)
        if self.app.first_puzzle:
            await self.app.play(self.app.first_puzzle)
        self._catch_up()
        self.call_after_refresh(self._mount_bars)
        self.ready.set()

    def _mount_bars(self) -> None:
        """After the first paint, to launch sooner. Textual's `Lazy` raises if the app has quit."""
        self.query_one("#header").mount_all([self.tab_bar])
        self.query_one("#footer").mount_all([KeyFooter(show_command_palette=False, compact=True)])

    def on_resize(self) -> None:
        self._hints = []  # so that the footer is fitted again
        self.repaint()

    def on_screen_resume(self) -> None:
        self.repaint()

    @on(Picked)
    @on(Scrubbed)
    @on(Turned)
    def repaint(self) -> None:
        """However often it is asked for, it is done once, after the keys that are waiting."""
        if not self.stale:
            self.stale = True
            self.painted.clear()
            self.call_later(self._catch_up)

    def begin(self, session: Session) -> None:
        """The world or the settings have changed."""
        for tab in self.query(BaseTab):
            tab.begin(session)
        if not self.tab.PART_OF:
            self.tab.entered()
        elif (
            self.tab.id == "editor" and not session.handover
        ):  # another world, which may have no map to edit
            self._bring_to_front(self.tab.PART_OF)

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """What the footer lists: as many of the tab's hints as fit, with help and quit."""
        bound = {
            name: active
            for active in super().active_bindings.values()
            for name in (active.binding.key_display or "").split()[:1]
        }
        hints, always = list(self._hints), [("?", "help"), ("q", "quit")]

        def label(name: str) -> str:
            return "arrows" if name == "down" else name

        while (
            hints
            and sum(len(label(k)) + len(what) + 3 for k, what in hints + always) > self.size.width
        ):
            hints.pop()
        return {
            name: bound[name]._replace(
                binding=replace(
                    bound[name].binding, show=True, description=what, key_display=label(name)
                )
            )
            for name, what in hints + always
            if name in bound
        }

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in self.tab.TAKES_OVER:
            return False
        if action == "leave_lesson":  # escape first closes whatever covers the boards
            return self.card.place is not None and (
                self.tab is not self.solve_tab or self.solve_tab.view == "boards"
            )
        return action != "turn" or self.card.place is not None or self.tab.id == "play"

    async def action_show_tab(self, name: str) -> None:
        if name == self.tab.id:
            return
        switcher = self.query_one(widgets.ContentSwitcher)
        if {name, self.tab.id} != {"solve", "editor"}:  # the run goes on between them
            self.tab.left()
        if not switcher.query(f"#{name}"):
            await switcher.add_content(resolve_name(TABS[name])(self.solve_tab.session))
        self._bring_to_front(name)

    def _bring_to_front(self, name: str) -> None:
        switcher = self.query_one(widgets.ContentSwitcher)
        switcher.current = name
        self.tab = switcher.query_one(f"#{name}", BaseTab)
        self.set_focus(self.tab, scroll_visible=False)
        self.tab.entered()
        self.repaint()

    async def action_open_help(self) -> None:
        from bellcab_tui.ui.dialogs.help import HelpDialog

        everywhere = [b for b in bindings_of(self) if b.action not in self.tab.TAKES_OVER]
        await self.app.push_screen(HelpDialog(self.tab.TITLE, bindings_of(self.tab), everywhere))

    async def action_open_settings(self) -> None:
        from bellcab_tui.ui.dialogs.settings import SettingsDialog

        await self._open_form(SettingsDialog)

    async def action_open_worlds(self) -> None:
        from bellcab_tui.ui.dialogs.worlds import WorldsDialog

        await self._open_form(WorldsDialog)

    async def _open_form(self, form: Callable[..., Screen[None]]) -> None:
        """It starts from the latest world, so it waits for an edit that is on its way."""
        app, workshop = self.app, self.app.workshop
        if workshop.wish is workshop.shown:
            await app.push_screen(form(app.session, app.open))
        else:
            workshop.when_shown(partial(app.call_next, self._open_form, form))

    def action_save(self) -> None:
        self.app.save_tables()

    def action_start_lesson(self, name: str) -> None:
        self._go_to(LessonPlace(shipped_lessons()[name], 0))

    def action_turn(self, direction: int) -> None:
        if self._wanted is None or self.card.place is None:
            return self.tab.turn(direction)
        place = self._wanted._replace(number=max(0, self._wanted.number + direction))
        if place.stop:
            return self._go_to(place)
        if place.sequel is None:
            return self.action_leave_lesson()
        if place.number > len(place.lesson.stops):
            return self._go_to(LessonPlace(place.sequel, 0))
        self.app.stop_opening()
        self.card.place = self._wanted = place
        self.solve_tab.ask(None)
        return None

    def action_leave_lesson(self) -> None:
        self.app.stop_opening()
        self.card.place = self._wanted = None
        self.solve_tab.ask(None)

    def _go_to(self, place: LessonPlace) -> None:
        assert place.stop
        if not self.app.workshop.unsaved:  # or the user may yet choose to stay
            self._wanted = place

        def opened() -> None:
            self._wanted = place
            self.app.call_next(self._arrange_for, place)

        self.app.open(place.stop.scenario, may_import=False, opened=opened, afresh=True)

    async def _arrange_for(self, place: LessonPlace) -> None:
        assert place.stop
        view, self.card.place = place.stop.view, place
        self.solve_tab.overlay = view if view in ("errors", "q", "visits") else ""
        self.solve_tab.view = "boards"
        self.solve_tab.action_view("boards" if self.solve_tab.overlay else view)
        await self.action_show_tab(place.stop.tab)
        self.solve_tab.ask(place.stop.ask)
        if place.number + 1 == len(place.lesson.stops) and place.name:
            self.app.store.keep_lesson(place.name)
        self.repaint()

    def _catch_up(self) -> None:
        self.stale = False
        status = self.tab.catch_up()
        busy = self.app.loader.doing or self.app.saver.doing
        self.status_line.status = Status("Working", f": {busy}…") if busy else status
        self.tab_bar.front = self.tab.PART_OF or str(self.tab.id)
        self.world_title.heading = self.tab.heading
        self.card.set_class(aside := "turn" in self.tab.TAKES_OVER, "-aside")
        onward = [(">", "next")] * (self.card.place is not None and not aside)
        if self._hints != (hints := onward + self.tab.hints()):
            self._hints = hints
            self.refresh_bindings()
        self.call_after_refresh(self.painted.set)
