"""The methods side by side on one world."""

import time
from typing import Any, NamedTuple

from bellcab.runs.records import as_record
from bellcab.runs.solution import prepare_to_time
from bellcab.runs.trace import Points, Trace
from bellcab.solving.problem import Problem

TRUNCATED_SWEEPS = 5
COLUMNS = "method sweep sweeps improvements backups seconds max_error optimal optimal_from_sweep"


class Standing(NamedTuple):
    """Where one method has got to."""

    method: str  # "pi", "truncated-pi" or "vi"
    sweep: str
    eval_sweeps: int | None
    sweeps: int
    improvements: int
    backups: int  # of one state's value
    seconds: float
    max_error: float
    optimal_from_sweep: int | None
    finished: bool
    converged: bool
    points: Points

    @property
    def optimal(self) -> bool:
        return self.optimal_from_sweep is not None

    def to_dict(self) -> dict[str, Any]:
        return as_record(self, f"{COLUMNS} eval_sweeps converged")


class Contestant:
    def __init__(self, method: str, problem: Problem) -> None:
        self.method, self.problem, self.trace = method, problem, Trace(problem.optimum)
        self.now = problem.method.start(problem)
        self.seconds = 0.0
        prepare_to_time(problem)
        self.trace.add(self.now)

    @property
    def finished(self) -> bool:
        return self.now.stop is not None

    def advance_to(self, sweeps: float) -> None:
        steps = self.problem.method.steps(self.problem, self.now)
        while self.now.sweeps < sweeps and not self.now.stop:
            began = time.perf_counter()
            after = next(steps)
            self.seconds += time.perf_counter() - began
            self.trace.add(after)
            self.now = after
        if self.now.stop:
            self.problem.prepared.clear()

    def standing(self) -> Standing:
        now, settings = self.now, self.problem.settings
        return Standing(
            *(self.method, settings.sweep, settings.eval_sweeps, now.sweeps, now.improvements),
            backups=now.sweeps * len(now.values),
            seconds=self.seconds,
            max_error=self.trace.optimum.max_error(now.values),
            optimal_from_sweep=self.trace.optimal_from_sweep(now.index),
            finished=now.stop is not None,
            converged=now.converged,
            points=self.trace.points(),
        )


def contestants(problem: Problem) -> list[Contestant]:
    """Each method in each sweep order; all other settings are the problem's."""
    truncated = problem.settings.eval_sweeps or TRUNCATED_SWEEPS
    methods = [("pi", "pi", None), ("truncated-pi", "pi", truncated), ("vi", "vi", None)]
    return [
        Contestant(name, problem.with_settings(method=method, eval_sweeps=k, sweep=sweep))
        for name, method, k in methods
        for sweep in ("in-place", "synchronous")
    ]


def compare_methods(problem: Problem) -> list[Standing]:
    standings = []
    for contestant in contestants(problem):
        contestant.advance_to(float("inf"))
        standings.append(contestant.standing())
    return standings
