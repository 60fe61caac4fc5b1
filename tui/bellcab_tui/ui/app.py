"""The app: it holds the session, and opens another when the world or the settings change."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, partial
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import BindingType
from textual.filter import LineFilter
from textual.screen import Screen

from bellcab.game.lessons import Lesson
from bellcab.game.match import Score
from bellcab.runs.scenario import Scenario
from bellcab.showing.tables import printable
from bellcab_tui.session.session import Session
from bellcab_tui.session.setup import Setup
from bellcab_tui.session.ticks import Ticks
from bellcab_tui.session.worker import Alarm, Worker
from bellcab_tui.session.workshop import Workshop
from bellcab_tui.ui.filters import AsciiFilter
from bellcab_tui.ui.keys import ALIASES, key
from bellcab_tui.ui.screen import MainScreen

if TYPE_CHECKING:  # the puzzles are imported on first use, to launch sooner
    from bellcab.game.puzzles.puzzle import Puzzle
    from bellcab_tui.session.playthrough import Playthrough
    from bellcab_tui.session.progress_store import ProgressStore


class BellcabApp(App[None]):
    TITLE = "bellcab"
    CSS = (resources.files("bellcab_assets") / "bellcab.tcss").read_text("utf-8")
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+c", "quit", "Quit"),  # these two work in dialogs too
        key("ctrl+z", "suspend_process", "Suspend"),
    ]
    ALLOW_SELECT = False

    def __init__(
        self,
        setup: Setup,
        lesson: Lesson | None = None,
        ascii_only: bool = False,
        puzzle: "Puzzle | None" = None,
    ) -> None:
        super().__init__()
        self.animation_level = "none"  # a paused app runs no timer
        self.ascii_only = ascii_only
        self._ascii_filters = [AsciiFilter()] if ascii_only else []
        self.loader, self.saver = Worker(self), Worker(self)
        self.session = Session(self, setup, Score())
        self.workshop = Workshop(self, self.loader, setup.world, setup.problem.settings.gamma)
        self.ticks = Ticks(self)
        self.first_puzzle = puzzle
        self.playthrough: Playthrough | None = None  # the level that is open, or was last
        self.opens_saved = ""  # to print on the way out
        self.main = MainScreen(self.session, lesson)

    @cached_property
    def store(self) -> "ProgressStore":
        from bellcab_tui.session.progress_store import ProgressStore

        return ProgressStore(self, self.saver)

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def get_line_filters(self) -> list[LineFilter]:
        return [*super().get_line_filters(), *self._ascii_filters]

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        from bellcab_tui.ui.dialogs.palette import commands_for

        return commands_for(self)

    def on_mount(self) -> None:
        self._ui_loop = asyncio.get_running_loop()
        # The solver waits for the first paint, which then need not compete with loading scipy.
        self.session.solving.worker.submit(partial(self.main.painted.wait, 1), lambda _: None)
        self._start(self.session.world.notes)

    def on_unmount(self) -> None:
        self.session.close()
        self.loader.retire()
        self.ticks.worker.retire()
        self.saver.join()  # a file that is being saved is finished
        self.saver.retire()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and self.screen is self.main:
            await self.main.ready.wait()
            event.key = ALIASES.get(event.key.removeprefix("num_lock+"), event.key)
            if not event.is_forwarded and self.main.tab.takes(event):
                return self.repaint()
        elif isinstance(event, events.Key) and not event.is_forwarded:
            holds = getattr(self.screen, "holds", None)  # a `Form`, which is imported on first use
            if holds and holds(event):
                return None
        return await super().on_event(event)

    async def run_action(self, *arguments: Any, **named: Any) -> bool:
        """Any action may change what there is to show."""
        handled = await super().run_action(*arguments, **named)
        self.repaint()
        return handled

    def open(
        self,
        scenario: Scenario,
        may_import: bool,
        opened: Callable[[], object],
        failed: Callable[[str], None] | None = None,
        afresh: bool = False,
    ) -> None:
        """Change the world or the settings. If they are refused, nothing changes.

        A loaded table and a lesson stay with their world. `afresh` is for a lesson's own stops.
        """
        known = self.session.world
        same_map = not afresh and self.workshop.edited and scenario.world.name == known.name

        def switch(setup: Setup) -> None:
            old = self.session
            self.workshop.interrupt()
            old.close()
            self.clear_notifications()
            notes = [] if setup.world is old.world else list(setup.world.notes)
            if setup.world is old.world and not afresh:
                setup = setup._replace(report=old.report)
                if self.main.card.place:
                    notes.append("The caption is about the lesson's settings, and not yours.")
            elif not afresh and (old.report or self.main.card.place):
                left = "your table" if old.report else "the lesson"
                notes.append(f"This is another world, so {left} is left behind.")
                self.main.card.place = None
            self.session = Session(self, setup, old.playing.score)
            self.ticks.forget()
            if same_map:
                self.workshop.adopt(setup.world, scenario.settings.gamma)
            else:
                self.workshop = Workshop(self, self.loader, setup.world, scenario.settings.gamma)
            self._start(notes)
            self.main.begin(self.session)
            opened()

        def loaded(setup: Setup) -> None:
            if same_map or not self.workshop.unsaved:
                return switch(setup)
            self.workshop.rebuild()
            return self._unless_unsaved("go on", partial(switch, setup))

        def refused(message: str) -> None:
            self.workshop.rebuild()
            (failed or self.complain)(message)

        self.workshop.interrupt()
        self.loader.submit(partial(Setup.of, scenario, may_import, known), loaded, refused)

    async def play(self, puzzle: "Puzzle") -> None:
        """Open a level, as it was left."""
        from bellcab_tui.session.playthrough import Playthrough

        self.main.tab.left()
        self.store.refresh()
        self.playthrough = Playthrough(self, self.store, puzzle)
        await self.main.action_show_tab(puzzle.level.kind)
        self.main.tab.entered()

    def stop_opening(self) -> None:
        self.workshop.interrupt()
        self.workshop.rebuild()

    def switch_to(self, session: Session) -> None:
        """An edit or a dial has made this session out of the present one."""
        old, self.session = self.session, session
        old.close()
        session.go_on_from(old)
        self.main.begin(session)

    async def action_quit(self) -> None:
        self._unless_unsaved("quit", self.exit)

    def quit_unasked(self, status: int) -> None:
        """For a signal: nobody is there to ask, so an edited map is saved."""
        leave = partial(self.exit, return_code=status)
        if self.workshop.unsaved:
            self.save_map(leave, lambda _: leave())
        else:
            leave()

    def _unless_unsaved(self, verb: str, go_on: Callable[[], object]) -> None:
        if not self.workshop.unsaved:
            go_on()
            return
        from bellcab_tui.ui.dialogs.unsaved import UnsavedDialog

        if isinstance(self.screen, UnsavedDialog):
            self.screen.dismiss()
        self.push_screen(UnsavedDialog(verb, go_on))

    def save_map(
        self, then: Callable[[], None] = lambda: None, failed: Callable[[str], None] | None = None
    ) -> None:
        def saved(path: Path) -> None:
            self.announce(f"bellcab {path}")
            then()

        self.workshop.save(self.saver, saved, failed)

    def announce(self, command: str) -> None:
        """A map has been saved, which this command opens."""
        self.opens_saved = command
        self.notify(f"Saved: {command} opens it", markup=False, timeout=8)

    def save_tables(self) -> None:
        from bellcab.files.saving import save_as_new

        session, now = self.session, self.session.solving.frame.snapshot
        self.saver.submit(
            lambda: save_as_new(Path(), session.world, session.problem, now),
            lambda path: self.notify(f"Saved {path}", markup=False),
        )

    def action_command_palette(self) -> None:
        from bellcab_tui.ui.dialogs.palette import Palette

        if self.screen is self.main:
            self.push_screen(Palette(id="--command-palette"))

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

    def _start(self, notes: Iterable[str]) -> None:
        self.session.solving.open(self.session.moment.at)
        for note in notes:
            self.notify(printable(note), markup=False, timeout=8)
