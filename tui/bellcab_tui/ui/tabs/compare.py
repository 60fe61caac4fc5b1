"""Compare: the methods race on the same world."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from bellcab.showing.numbers import count
from bellcab_tui.session.racing import RaceFrame, Racing
from bellcab_tui.session.session import Session
from bellcab_tui.ui.keys import RUNNING, key
from bellcab_tui.ui.tabs.tab import Hint, RunningTab
from bellcab_tui.ui.widgets.race import Lanes, Race, Standings
from bellcab_tui.wording.narration import Status


class CompareTab(RunningTab[RaceFrame]):
    TITLE = "Compare"
    BINDINGS: ClassVar[list[BindingType]] = [
        *RUNNING,
        key("end", "finish", "Finish all the runs at full speed"),
        key("home", "restart", "Back to the start"),
        key("l", "switch_race", "Race the learners, or the methods that sweep"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.lanes, self.standings = Lanes(), Standings()

    @property
    def source(self) -> Racing:
        return self.session.racing

    def compose(self) -> ComposeResult:
        yield from (self.lanes, self.standings)

    def entered(self) -> None:
        if self.source.frame is None:
            self.source.play()

    def show(self, frame: RaceFrame) -> None:
        self.set_class(bool(frame.learners), "-learners")
        race = Race(frame, self.session.settings.theta, self.source.speed)
        self.lanes.shown = self.standings.shown = race

    def status(self, frame: RaceFrame) -> Status:
        if learners := frame.learners:
            lead = "Finished" if frame.finished else "Racing" if self.source.active else "Paused"
            steps, runs = max(each.steps for each in learners[:-1]), count(learners[0].runs, "run")
            return Status(lead, f" at step {steps:,}. Each learner is the mean of {runs}.")
        standings = frame.standings
        sweep, done = max(s.sweeps for s in standings), sum(s.finished for s in standings)
        if not frame.finished:
            lead = "Racing" if self.source.active else "Paused"
            return Status(lead, f" at sweep {sweep}: {done} of {len(standings)} have finished.")
        lead = "Converged" if all(s.converged for s in standings) else "Finished"
        optimal = sum(s.optimal for s in standings)
        if optimal == len(standings):
            return Status(
                lead, f" by sweep {sweep}: all are optimal, and differ only on ties.", "good"
            )
        return Status(lead, f" by sweep {sweep}: {optimal} of {len(standings)} are optimal.", "bad")

    def hints(self) -> list[Hint]:
        others = [
            ("end", "finish"),
            ("home", "restart"),
            ("l", "sweeps" if self.source.of_learners else "learners"),
            ("s", "settings"),
            ("w", "world"),
        ]
        return [self.run_hint, *others]

    def action_finish(self) -> None:
        self.source.finish()

    def action_switch_race(self) -> None:
        self.source.of_learners = not self.source.of_learners
        self.source.restart()
        self.source.play()

    def action_restart(self) -> None:
        self.source.restart()
