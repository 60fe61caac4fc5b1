"""Compare: the methods race on the same world."""

from collections.abc import Callable
from typing import ClassVar

from textual.geometry import Region

from bellcab_tui.keys import RUNNING, Key
from bellcab_tui.narration import Status
from bellcab_tui.panels.bars import Hint
from bellcab_tui.panels.episodes import draw_waiting
from bellcab_tui.panels.panel import Drawing, drawing
from bellcab_tui.panels.race import draw_errors, draw_standings
from bellcab_tui.session.session import Session
from bellcab_tui.tabs.tab import Tab

STANDINGS_HEIGHT = 10


class CompareTab(Tab):
    KEYS: ClassVar[list[Key]] = [
        *RUNNING,
        Key("end", "finish", "Finish all the runs at full speed"),
        Key("home", "restart", "Back to the start"),
    ]

    def __init__(self, session: Session, open_settings: Callable[[], object]) -> None:
        super().__init__(session, open_settings)
        self.racing = racing = session.racing
        self.toggle, self.change_speed = racing.toggle, racing.change_speed
        self.finish, self.restart = racing.finish, racing.restart

    def entered(self) -> None:
        if self.racing.frame is None:
            self.racing.play()

    def left(self) -> None:
        self.racing.halt()

    def drawings(self, area: Region) -> list[Drawing]:
        frame, racing = self.racing.frame, self.racing
        if frame is None:
            return [drawing(area, draw_waiting, racing.worker.doing)]
        plot, table = area.split_horizontal(max(0, area.height - STANDINGS_HEIGHT))
        return [
            drawing(plot, draw_errors, frame, self.session.settings.theta),
            drawing(table, draw_standings, frame, racing.speed, self.change_speed),
        ]

    def status(self) -> Status:
        frame = self.racing.frame
        if frame is None:
            return Status("Getting ready")
        standings = frame.standings
        sweep, done = max(s.sweeps for s in standings), sum(s.finished for s in standings)
        if not frame.finished:
            lead = "Racing" if self.racing.active else "Paused"
            return Status(lead, f" at sweep {sweep}: {done} of {len(standings)} have finished.")
        lead = "Converged" if all(s.converged for s in standings) else "Finished"
        optimal = sum(s.optimal for s in standings)
        if optimal == len(standings):
            return Status(
                lead, f" by sweep {sweep}: all are optimal, and differ only on ties.", "good"
            )
        return Status(lead, f" by sweep {sweep}: {optimal} of {len(standings)} are optimal.", "bad")

    def hints(self) -> list[Hint]:
        run = ("space", "pause" if self.racing.active else "run")
        return [run, ("end", "finish"), ("home", "restart"), ("s", "settings"), ("w", "world")]
