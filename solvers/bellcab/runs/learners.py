"""The learners side by side, each averaged over several seeds."""

import time
from typing import Any, NamedTuple

import numpy as np

from bellcab.exact.evaluation import policy_values
from bellcab.runs.records import as_record
from bellcab.solving.problem import Problem
from bellcab.solving.registry import METHODS
from bellcab.solving.snapshot import Snapshot

RUNS = 3
FIRST_LAP, GROWTH = 100, 1.15  # steps before the first grading, and from each to the next


class LearnerStanding(NamedTuple):
    """Means over the runs. Value iteration has one too, whose steps are its backups."""

    method: str
    runs: int
    episodes: int
    steps: int
    seconds: float
    start_value: float  # the greedy policy's, exactly
    right: float  # the share of starts from which that is optimal
    optimal_runs: int
    finished: bool
    curve: tuple[tuple[int, float], ...]  # steps, and the share of the way from worst to best

    def to_dict(self) -> dict[str, Any]:
        return as_record(self, "method runs episodes steps seconds start_value right optimal_runs")


class LearnerRuns:
    def __init__(self, problem: Problem, method: str, runs: int) -> None:
        seeds = range(first := problem.settings.seed or 0, first + runs)
        self.problems = [problem.with_method(method, seed=seed) for seed in seeds]
        self.nows = [each.method.start(each) for each in self.problems]
        self.optimum, self.seconds, self._lap = problem.optimum, 0.0, float(FIRST_LAP)
        self._grades = [self._grade(now) for now in self.nows]
        self._curve = [(0, self._mean(1))]

    @property
    def finished(self) -> bool:
        return all(now.stop for now in self.nows)

    def advance_to(self, steps: float) -> None:
        """It is graded at the same steps, however it is advanced."""
        while self._lap <= steps and not self.finished:
            for n, (problem, now) in enumerate(zip(self.problems, self.nows, strict=True)):
                if not now.stop and self._steps(now) < int(self._lap):
                    began = time.perf_counter()
                    after = (
                        problem.method.leap(problem, now, int(self._lap))
                        if now.experience
                        else next(problem.method.steps(problem, now))
                    )
                    seconds = time.perf_counter() - began
                    self._grades[n], self.nows[n] = self._grade(after), after
                    self.seconds += seconds
            if all(now.stop or self._steps(now) >= int(self._lap) for now in self.nows):
                self._curve.append((max(map(self._steps, self.nows)), self._mean(1)))
                self._lap *= GROWTH

    def standing(self) -> LearnerStanding:
        nows, runs = self.nows, len(self.nows)
        episodes = round(
            np.mean([now.experience.episodes if now.experience else 0 for now in nows])
        )
        return LearnerStanding(
            *(
                self.problems[0].settings.method,
                runs,
                episodes,
                round(np.mean([*map(self._steps, nows)])),
            ),
            *(self.seconds / runs, self._mean(0), self._mean(2)),
            *(sum(grade[2] == 1 for grade in self._grades), self.finished, tuple(self._curve)),
        )

    def _steps(self, now: Snapshot) -> int:
        return now.index if now.experience else now.sweeps * len(now.values)

    def _mean(self, column: int) -> float:
        return float(np.mean([grade[column] for grade in self._grades]))

    def _grade(self, now: Snapshot) -> tuple[float, float, float]:
        """Its value at the start; that on a scale from 0 to 1; and its share of optimal starts."""
        optimum, model = self.optimum, self.optimum.model
        value, best = (
            model.at_start(policy_values(model, now.pi, optimum.gamma)),
            optimum.start_value,
        )
        worst = optimum.floor if np.isfinite(optimum.floor) else min(0.0, 3 * best)
        share = (
            np.nan_to_num((value - worst) / (best - worst), nan=0.0).clip(0, 1)
            if best > worst
            else 0.0
        )
        right = float(optimum.optimal_from(now.pi)[model.start > 0].mean())
        return value, 1.0 if right == 1 else float(share), right


def learner_runs(problem: Problem) -> list[LearnerRuns]:
    """Each learner, with the problem's settings or its own defaults; then value iteration."""
    runs, names = problem.settings.runs or RUNS, [n for n, m in METHODS.items() if m.learns]
    return [*(LearnerRuns(problem, name, runs) for name in names), LearnerRuns(problem, "vi", 1)]


def compare_learners(problem: Problem) -> list[LearnerStanding]:
    everyone = learner_runs(problem)
    for each in everyone:
        each.advance_to(float("inf"))
    return [each.standing() for each in everyone]
