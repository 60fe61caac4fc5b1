"""The race that the Compare tab shows: every method goes on to the same sweep."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bellcab.runs.comparison import Contestant, Standing, contestants
from bellcab.runs.learners import FIRST_LAP, LearnerRuns, LearnerStanding, learner_runs
from bellcab.solving.problem import Problem
from bellcab_tui.session.runner import Runner, Speed
from bellcab_tui.session.worker import Host

GROWTH = 1.15  # of the sweep count in a beat: steady progress along a log axis


@dataclass(frozen=True, eq=False)
class RaceFrame:
    standings: tuple[Standing, ...] = ()
    learners: tuple[LearnerStanding, ...] = ()  # in their place

    @property
    def finished(self) -> bool:
        return all(standing.finished for standing in self.standings or self.learners)


class Racing(Runner[RaceFrame]):
    def __init__(self, host: Host, problem: Problem) -> None:
        super().__init__(host)
        self.problem = problem
        self.of_learners = problem.settings.learns
        self._contestants: Sequence[Contestant | LearnerRuns] = []
        self._sweeps = 0

    def finish(self) -> None:
        self.run_to_end(self._to_the_end)

    def restart(self) -> None:
        def job() -> None:
            self._contestants, self._sweeps = [], 0
            self._prepare()

        self.cancel()
        self.do(job)

    def _advance(self, speed: Speed) -> None:
        if speed.seconds:
            self._lap(GROWTH if speed.thinned else 1)
        else:
            self._to_the_end()

    def _to_the_end(self) -> None:
        while not all(each.finished for each in self._contestants):
            self._lap(GROWTH)

    def _lap(self, growth: float) -> None:
        sweeps = max(
            self._sweeps + 1,
            FIRST_LAP * self.of_learners,
            math.floor(self._sweeps * (GROWTH if self.of_learners else growth)),
        )
        for contestant in self._contestants:
            contestant.advance_to(sweeps)
        self._sweeps = sweeps

    def _dwell(self, frame: RaceFrame) -> float | None:
        return None if frame.finished else 0.4 if self.speed.thinned else 1

    def _prepare(self) -> None:
        self._contestants = self._contestants or (
            learner_runs if self.of_learners else contestants
        )(self.problem)

    def _release(self) -> None:
        self._contestants = []

    def _make_frame(self) -> RaceFrame | None:
        everyone = self._contestants
        standings = tuple(each.standing() for each in everyone if isinstance(each, Contestant))
        learners = tuple(each.standing() for each in everyone if isinstance(each, LearnerRuns))
        return RaceFrame(standings, learners) if everyone else None

    _interim_frame = _make_frame
