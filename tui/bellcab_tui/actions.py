"""What the keys that work everywhere do. Dialogs are imported on first use, to launch sooner."""

from pathlib import Path
from typing import TYPE_CHECKING

from bellcab.files.saving import save_as_new
from bellcab.game.lessons import Lesson
from bellcab.runs.scenario import Moment, Scenario
from bellcab.solving.snapshot import Step
from bellcab_tui.plain import printable

if TYPE_CHECKING:
    from bellcab_tui.app import BellcabApp


class Actions:
    def __init__(self, app: "BellcabApp", lesson: Lesson | None) -> None:
        self.app = app
        self.lesson, self.stop = lesson, 0
        self._heading_for = 0  # the stop that is being opened

    def show_tab(self, name: str) -> None:
        self.app.show_tab(name)

    def quit(self) -> None:
        self.app.exit()

    def open_palette(self) -> None:
        self.app.action_command_palette()

    async def open_help(self) -> None:
        from bellcab_tui.dialogs.help import HelpDialog

        await self.app.push_screen(HelpDialog(self.app.tab_name, self.app.ascii_only))

    async def open_settings(self) -> None:
        from bellcab_tui.dialogs.settings import SettingsDialog

        await self.app.push_screen(SettingsDialog(self.app.session, self.app.open))

    async def open_worlds(self) -> None:
        from bellcab_tui.dialogs.worlds import WorldsDialog

        await self.app.push_screen(WorldsDialog(self.app.session, self.app.open))

    async def ask_for_state(self) -> None:
        from bellcab_tui.dialogs.state import StateDialog

        cursor = self.app.solve_tab.cursor
        await self.app.push_screen(StateDialog(cursor.n_states, cursor.go_to))

    def save(self) -> None:
        session = self.app.session
        snapshot = session.solving.frame.snapshot
        self.app.saver.submit(
            lambda: save_as_new(Path(), session.world, session.problem, snapshot),
            lambda path: self.app.notify(f"Saved {path}", markup=False),
        )

    def show_command_line(self) -> None:
        session = self.app.session
        frame = session.solving.frame
        now = frame.snapshot
        moment = f"i{now.improvements}" if now.step is Step.IMPROVE else str(now.sweeps)
        moment = "end" if now.step is Step.SOLVE_EXACTLY else moment
        here = Scenario(
            session.scenario.world,
            session.settings,
            Moment(moment, self.app.solve_tab.cursor.state),
        )
        command = here.command_line()
        self.app.copy_to_clipboard(command)
        by_hand = frame.has_manual_steps or session.report
        title = "Copied, without your own steps or table" if by_hand else "Copied"
        self.app.notify(printable(command), title=title, markup=False, timeout=15)

    def turn(self, direction: int) -> None:
        if self.lesson is None:
            self.app.tab.turn(direction)
        elif self._heading_for + direction >= len(self.lesson.stops):
            self.leave_lesson()
        else:
            self.go_to_stop(self.lesson, max(0, self._heading_for + direction))

    def go_to_stop(self, lesson: Lesson, stop: int) -> None:
        def arrived() -> None:
            self.lesson, self.stop = lesson, stop
            self.arrange_for_lesson()

        self._heading_for = stop
        self.app.open(lesson.stops[stop].scenario, may_import=False, opened=arrived, afresh=True)

    def arrange_for_lesson(self) -> None:
        if self.lesson:
            stop, solve = self.lesson.stops[self.stop], self.app.solve_tab
            self.app.tab_name = stop.tab
            solve.with_errors = stop.view == "errors"
            solve.toggle_view("boards" if solve.with_errors else stop.view)

    def leave_lesson(self) -> None:
        self.app.loader.cancel()
        self.lesson = None
