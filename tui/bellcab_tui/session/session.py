"""One world under one set of settings. Changing either makes a new session."""

from typing import NamedTuple

from bellcab.game.match import Score
from bellcab.mdp.arrays import Ints
from bellcab.mdp.policy import Policy
from bellcab.runs.scenario import Moment, Scenario
from bellcab.solving.snapshot import Snapshot, Step, exact_snapshot
from bellcab_tui.session.cursor import Cursor
from bellcab_tui.session.forecasts import Forecaster
from bellcab_tui.session.playing import Playing
from bellcab_tui.session.racing import Racing
from bellcab_tui.session.seeds import Draw
from bellcab_tui.session.setup import Setup
from bellcab_tui.session.solving import Solving
from bellcab_tui.session.watching import Watching
from bellcab_tui.session.worker import Host


class Handover(NamedTuple):
    """What a session takes over from the one before an edit, or a turn of a dial."""

    start: Snapshot
    policy: Policy  # as it was, in the new world's states
    former: Ints  # each state's number in the old world, or −1


class Session:
    def __init__(
        self, host: Host, setup: Setup, score: Score, handover: Handover | None = None
    ) -> None:
        self.world, self.problem, self.moment, self.report = world, problem, moment, report = setup
        self.scenario = setup.scenario
        self.settings = problem.settings
        self.handover = handover
        if handover:
            start = handover.start
        else:
            start = report.snapshot() if report else problem.method.start(problem)
        self.true_problem = problem.with_settings(ignore_done=False)
        self.cursor = Cursor(world, moment.state)
        self._optimal: Snapshot | None = None
        draw = Draw.first(problem.settings.seed, moment.state)
        self.forecaster = Forecaster(host, world)
        self.solving = Solving(
            host, problem, self.forecaster, start, handover.policy if handover else None
        )
        self.playing = Playing(host, world, problem, draw, score)
        self.watching = Watching(
            host, world, problem, draw, self.forecaster, start if report else None
        )
        self.racing = Racing(host, problem)
        self._parts = (self.solving, self.playing, self.watching, self.racing)

    def go_on_from(self, old: "Session") -> None:
        """Take over the cursor and the speed, and run."""
        assert self.handover
        self.cursor.take_over(old.cursor, self.handover.former)
        self.solving.speed = old.solving.speed
        self.forecaster.request(self.solving.frame.snapshot.pi)
        if self.settings.stepwise:
            self.solving.resume()
        elif not self.solving.frame.snapshot.stop:
            self.solving.open("end")

    def optimal_snapshot(self) -> Snapshot:
        """The right answer. The UI thread may ask only once a frame has shown that it is known."""
        self._optimal = self._optimal or exact_snapshot(self.problem.optimum)
        return self._optimal

    def here(self) -> Scenario:
        """The scenario that opens on Solve's present moment."""
        now = self.solving.frame.snapshot
        at = f"i{now.improvements}" if now.step is Step.IMPROVE else str(now.elapsed)
        moment = Moment("end" if now.step is Step.SOLVE_EXACTLY else at, self.cursor.state)
        return Scenario(self.scenario.world, self.settings, moment)

    def close(self) -> None:
        self.forecaster.worker.retire()
        for part in self._parts:
            part.close()
