"""The app: it holds the session and the tabs, and sends each key to its action."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from importlib import resources
from inspect import isawaitable
from typing import ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.screen import Screen

from bellcab.game.lessons import Lesson, shipped_lessons
from bellcab.game.match import Score
from bellcab.runs.scenario import Scenario
from bellcab_tui.actions import Actions
from bellcab_tui.filters import AsciiFilter
from bellcab_tui.keys import EVERYWHERE, Key
from bellcab_tui.panels.look import Look
from bellcab_tui.plain import printable
from bellcab_tui.screen import TABS, MainScreen, View
from bellcab_tui.session.session import Session
from bellcab_tui.session.setup import Setup
from bellcab_tui.session.worker import Alarm, Worker
from bellcab_tui.tabs.solve import SolveTab
from bellcab_tui.tabs.tab import Tab


class BellcabApp(App[None]):
    TITLE = "bellcab"
    CSS = (resources.files("bellcab_assets") / "bellcab.tcss").read_text("utf-8")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", show=False, priority=True),
        Binding("ctrl+z", "suspend_process", show=False, priority=True),
    ]
    ALLOW_SELECT = False

    def __init__(
        self, setup: Setup, lesson: Lesson | None = None, ascii_only: bool = False
    ) -> None:
        super().__init__()
        self.ascii_only = ascii_only
        self._ascii_filters = [AsciiFilter()] if ascii_only else []
        self.loader, self.saver = Worker(self), Worker(self)
        self.actions = Actions(self, lesson)
        self.main = MainScreen(self._view, self.press)
        self.tab_name = "solve"
        self._looks: dict[str, Look] = {}
        self._begin(setup, Score())

    @property
    def tab(self) -> Tab:
        return self.tabs[self.tab_name]

    @property
    def solve_tab(self) -> SolveTab:
        tab = self.tabs["solve"]
        assert isinstance(tab, SolveTab)
        return tab

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def get_line_filters(self) -> list[LineFilter]:
        return [*super().get_line_filters(), *self._ascii_filters]

    def on_mount(self) -> None:
        self._ui_loop = asyncio.get_running_loop()
        self.theme_changed_signal.subscribe(self, lambda theme: self.repaint())
        self.actions.arrange_for_lesson()
        # The solver waits for the first paint, which then need not compete with loading scipy.
        self.session.solving.worker.submit(partial(self.main.painted.wait, 1), lambda _: None)
        self._start_work(self.session.world.notes)

    def on_unmount(self) -> None:
        self.session.close()
        self.loader.retire()
        self.saver.join()  # a file that is being saved is finished
        self.saver.retire()

    def open(
        self,
        scenario: Scenario,
        may_import: bool,
        opened: Callable[[], object],
        failed: Callable[[str], None] | None = None,
        afresh: bool = False,
    ) -> None:
        """Change the world or the settings. If they are refused, nothing changes.

        A loaded table stays with its world, unless `afresh`.
        """
        old = self.session

        def switch(setup: Setup) -> None:
            old.close()
            self.clear_notifications()
            if setup.world is not old.world:
                if not afresh and (old.report or self.actions.lesson):
                    left = "your table" if old.report else "the lesson"
                    self.notify(f"This is another world, so {left} is left behind.", timeout=8)
                self.actions.lesson = None  # a lesson that asked for this world comes back below
            elif not afresh:
                setup = setup._replace(report=old.report)
            self._begin(setup, old.playing.score)
            opened()
            self._start_work(setup.world.notes if setup.world is not old.world else ())

        self.loader.cancel()
        self.loader.submit(partial(Setup.of, scenario, may_import, old.world), switch, failed)

    def show_tab(self, name: str) -> None:
        if name != self.tab_name:
            self.tab.left()
            self.tab_name = name
            self.tab.entered()

    async def press(self, name: str) -> None:
        for key in (*self.tab.KEYS, *EVERYWHERE):
            if name in key.names:
                await self.perform(key)
                return

    async def perform(self, key: Key) -> None:
        owner = self.tab if key in self.tab.KEYS and hasattr(self.tab, key.action) else self.actions
        if isawaitable(result := getattr(owner, key.action)(*key.arguments)):
            await result
        self.repaint()

    def action_command_palette(self) -> None:
        from bellcab_tui.dialogs.palette import Palette

        if not isinstance(self.screen, Palette):
            self.push_screen(Palette(id="--command-palette"))

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for key in (*self.tab.KEYS, *EVERYWHERE):
            if key.action != "open_palette":
                hint = key.keys and f"key: {key.keys}"
                yield SystemCommand(key.help, hint, partial(self.perform, key))
        for lesson in shipped_lessons().values():
            start = partial(self.actions.go_to_stop, lesson, 0)
            yield SystemCommand(f"Lesson: {lesson.title}", "", start)
        yield SystemCommand("Theme", "Change the colours", self.action_change_theme)

    # What the session needs of its host.

    def post(self, callback: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # the app has quit, and its loop is closed
            self._ui_loop.call_soon_threadsafe(self.call_next, callback)

    def later(self, seconds: float, callback: Callable[[], None]) -> Alarm:
        # Not set_timer, which skips a short delay altogether if the loop is late to start it.
        return self._ui_loop.call_later(seconds, self.call_next, callback)

    def repaint(self) -> None:
        self.main.repaint()

    def give_way(self) -> None:
        # Sharing the interpreter with a busy worker would make each paint take twice as long.
        if not self.main.painted.wait(0.04):
            self.main.painted.set()

    def complain(self, message: str) -> None:
        self.notify(printable(message), severity="error", markup=False, timeout=10)

    def _begin(self, setup: Setup, score: Score) -> None:
        self.session = Session(self, setup, score)
        self.tabs = {
            name: tab(self.session, self.actions.open_settings) for name, tab in TABS.items()
        }

    def _start_work(self, notes: Iterable[str]) -> None:
        self.session.solving.open(self.session.moment.at)
        self.tab.entered()
        for note in notes:
            self.notify(printable(note), markup=False, timeout=8)

    def _view(self) -> View:
        if self.theme not in self._looks:
            few_colours = self.no_color or self.console.color_system in ("standard", "windows")
            self._looks[self.theme] = Look(self.current_theme, few_colours, self.ascii_only)
        busy = self.loader.doing or self.saver.doing
        lesson, stop = self.actions.lesson, self.actions.stop
        return View(self.tab_name, self.tab, self._looks[self.theme], lesson, stop, busy)
