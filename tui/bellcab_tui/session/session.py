"""One world under one set of settings. Changing either makes a new session."""

from bellcab.game.match import Score
from bellcab.mdp.arrays import Ints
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


class Session:
    def __init__(
        self, host: Host, setup: Setup, score: Score, taken_over: Snapshot | None = None
    ) -> None:
        """The run starts from `taken_over`, if it goes on from another's."""
        self.world, self.problem, self.moment, self.report = world, problem, moment, report = setup
        self.scenario = setup.scenario
        self.settings = problem.settings
        start = taken_over or (report.snapshot() if report else problem.method.start(problem))
        self.former: Ints | None = None  # each state's number in the session before, or −1
        self.true_problem = problem.with_settings(ignore_done=False)
        self.cursor = Cursor(world, moment.state)
        self._optimal: Snapshot | None = None
        draw = Draw.first(problem.settings.seed, moment.state)
        self.forecaster = Forecaster(host, world)
        self.solving = Solving(host, problem, self.forecaster, start, taken_over is not None)
        self.playing = Playing(host, world, problem, draw, score)
        self.watching = Watching(
            host, world, problem, draw, self.forecaster, start if report else None
        )
        self.racing = Racing(host, problem)
        self._parts = (self.solving, self.playing, self.watching, self.racing)

    def go_on_from(self, old: "Session") -> None:
        """Take over the cursor and the speed, and run."""
        assert self.former is not None
        self.cursor.take_over(old.cursor, self.former)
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
        at = f"i{now.improvements}" if now.step is Step.IMPROVE else str(now.sweeps)
        moment = Moment("end" if now.step is Step.SOLVE_EXACTLY else at, self.cursor.state)
        return Scenario(self.scenario.world, self.settings, moment)

    def close(self) -> None:
        self.forecaster.worker.retire()
        for part in self._parts:
            part.close()
