"""The run that the Solve tab shows."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bellcab.exact.evaluation import policy_values
from bellcab.exact.optimum import Optimum
from bellcab.mdp.policy import Policy
from bellcab.runs.history import History
from bellcab.runs.moments import has_reached
from bellcab.runs.trace import POINT, LearningTrace, Points, Trace
from bellcab.runs.verdicts import Verdict, verdict
from bellcab.solving.explain import choices
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import RoundEnd, Snapshot, Step
from bellcab_tui.session.forecasts import Forecaster
from bellcab_tui.session.runner import Runner, Speed
from bellcab_tui.session.worker import Host

# A round's first sweeps do the most. Later ones are shown ever more thinly, and then the last.
SHOWN_SWEEPS = {1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100}
SHOWN_IN_VALUE_ITERATION = {*range(21), 25, 30, 40, 50, 70, 100, 150, 200, 300, 500, 1000}
IMPROVEMENT_DWELL, LEARNING_DWELL = 8 / 3, 1 / 3
BY_EPISODES = 600  # steps of a learner


@dataclass(frozen=True, eq=False)
class Frame:
    snapshot: Snapshot
    points: Points  # of the whole run so far, which may go on past this snapshot
    optimum: Optimum | None = None  # None for the first moments after opening
    round_end: RoundEnd | None = None
    optimal_from_sweep: int | None = None
    error: float = np.nan
    real_flips: int = 0
    has_manual_steps: bool = False
    verdict: Verdict | None = None
    skipped: int = 0  # sweeps that pacing did not show
    best_return: float = np.nan  # for a learner's plot
    taken_over: Policy | None = None  # from the run before an edit, or a turn of a dial


class Solving(Runner[Frame]):
    def __init__(
        self,
        host: Host,
        problem: Problem,
        forecaster: Forecaster,
        start: Snapshot,
        taken_over: Policy | None,
    ) -> None:
        super().__init__(host)
        self.problem, self.forecaster = problem, forecaster
        self._taken_over = taken_over
        self.frame: Frame = Frame(start, np.zeros(0, POINT), taken_over=self._taken_over)
        self._history = History(problem, start, on_new=self._record)
        self._trace: Trace | None = None
        self._skipped = 0

    def open(self, at: str | None) -> None:
        """Find the right answer, and go to the moment that `--at` asks for."""
        self.go_to_moment(at or ("0" if self.problem.settings.stepwise else "end"))

    def prepare_first_frame(self) -> None:
        """For a worker that is making this run, so that it is solved when it is first shown."""
        self._prepare()
        self.frame = self._make_frame() or self.frame

    def finish(self) -> None:
        self.run_to_end(self._to_the_end)

    def step(self, direction: int) -> None:
        history = self._history
        self.by_hand(
            history.forward if direction > 0 else lambda: history.go_to(history.now.index - 1)
        )

    def step_round(self, direction: int) -> None:
        def to_improvement() -> None:
            if self._history.now.experience:
                self._history.leap(episodes=self._history.now.elapsed + 1)
                return
            self._history.forward()
            self._until(lambda now: now.step in (Step.IMPROVE, Step.ITERATE_VALUES))

        self.by_hand(to_improvement if direction > 0 else self._history.previous_round)

    def take(self, step: Step) -> None:
        self.by_hand(lambda: self._history.by_hand(step))

    def go_to(self, index: int) -> None:
        self.cancel()
        self.do(lambda: self._history.go_to(index))

    def go_to_moment(self, moment: str) -> None:
        """As `--at` writes it."""
        if self.problem.settings.learns:
            self.by_hand(
                lambda: self._learn_until(math.inf if moment == "end" else int(moment.lstrip("i")))
            )
        else:
            self.by_hand(lambda: self._until(lambda now: has_reached(now, moment)))

    def _until(self, reached: Callable[[Snapshot], bool]) -> None:
        while not reached(self._history.now) and self._history.forward():
            pass

    def _learn_until(self, episodes: float) -> None:
        """In leaps that grow, each of which is a point of the plot."""
        history = self._history
        while (done := history.now.elapsed) < episodes and not history.now.stop:
            history.leap(episodes=min(episodes, done + 1 + done // 16))

    def _learn_a_beat(self) -> None:
        """Step by step at first; then by more and more; and in the end by whole episodes."""
        history, steps = self._history, self._history.now.index
        history.leap(steps + 1 + (steps // 25 if steps < BY_EPISODES else steps // 20))
        if steps >= BY_EPISODES and history.now.experience and not history.now.experience.over:
            history.leap(episodes=history.now.elapsed + 1)

    def _to_the_end(self) -> None:
        if self.problem.settings.learns:
            self._learn_until(math.inf)
        self._until(lambda now: False)

    def _advance(self, speed: Speed) -> None:
        if self.problem.settings.learns:
            pace = self._learn_a_beat if speed.thinned else self._history.forward
            (pace if speed.seconds else self._to_the_end)()
            return

        def worth_showing(now: Snapshot) -> bool:
            if not speed.seconds:
                return False
            shown = SHOWN_IN_VALUE_ITERATION if now.step is Step.ITERATE_VALUES else SHOWN_SWEEPS
            if not speed.thinned or now.step is Step.IMPROVE or now.round_sweeps in shown:
                return True
            return bool(self.problem.method.round_end(self.problem, now))

        sweeps = self._history.now.sweeps
        self._history.forward()
        self._until(worth_showing)
        self._skipped = max(0, self._history.now.sweeps - sweeps - 1) if speed.seconds else 0

    def _dwell(self, frame: Frame) -> float | None:
        if frame.snapshot.stop:
            return None
        if frame.snapshot.experience and self.speed.thinned:
            return LEARNING_DWELL
        return IMPROVEMENT_DWELL if frame.snapshot.step is Step.IMPROVE else 1

    def _prepare(self) -> None:
        self._skipped = 0
        if self._trace is None:
            self.problem.model.prepare()
            given = self.problem.policy
            truth = (
                policy_values(self.problem.true_model, given, self.problem.gamma) if given else None
            )
            optimum, learned = self.problem.optimum, self._history.now.experience
            trace = (
                LearningTrace(optimum, learned.schedule.longest)
                if learned
                else Trace(optimum, True, truth)
            )
            _ = optimum.costs if learned else None
            trace.add(self._history.now)
            _ = self.problem.true_model.terminal
            self._trace = trace

    def _release(self) -> None:
        self.problem.prepared.clear()

    def _record(self, snapshot: Snapshot) -> None:
        assert self._trace
        self._trace.add(snapshot)

    def _make_frame(self) -> Frame | None:
        frame = self._interim_frame()
        if frame:
            self.forecaster.forecast_if_quick(frame.snapshot.pi)
        return frame

    def _interim_frame(self) -> Frame | None:
        if self._trace is None:
            return None
        now, optimum, real_flips = self._history.now, self._trace.optimum, 0
        if now.step is Step.IMPROVE and (made := choices(self.problem, now)):
            real_flips = int(made.flipped.sum())
        since = self._trace.optimal_from_sweep(now.index)
        return Frame(
            now,
            self._trace.points(),
            optimum,
            self.problem.method.round_end(self.problem, now),
            since,
            self._trace.error_of(now),
            real_flips,
            self._history.has_manual_steps or self._taken_over is not None,
            verdict(self.problem, now, since is not None) if now.stop else None,
            self._skipped,
            getattr(self._trace, "best_return", np.nan),
            self._taken_over,
        )

    def _shown(self, frame: Frame) -> None:
        self.forecaster.request(frame.snapshot.pi)
