"""Solving a world to the end, and saying how good the result is."""

import time
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from bellcab.arrays import Floats, Ints, some_action
from bellcab.bellman import action_values
from bellcab.exact.answer import at_start, prospects
from bellcab.graph import can_reach
from bellcab.problem import Problem
from bellcab.records import as_record
from bellcab.settings import Settings
from bellcab.snapshot import Snapshot, Stop
from bellcab.steps import run
from bellcab.worlds.world import World


@dataclass(frozen=True, eq=False)
class Solution:
    world: World
    settings: Settings
    gamma: float
    snapshot: Snapshot  # the run's last
    optimal: bool  # checked against the exact answer, never inferred from Δ
    max_error: float
    start_value: float
    expected_return: float
    success_rate: float
    seconds: float
    notes: tuple[str, ...]

    @property
    def values(self) -> Floats:
        return self.snapshot.values

    @property
    def policy(self) -> Ints:
        return self.snapshot.policy

    @property
    def q(self) -> Floats:
        """One step ahead of `values`, at [state, action]."""
        model = self.world.problem(self.settings).model
        return action_values(model, self.values, self.gamma).T

    @property
    def sweeps(self) -> int:
        return self.snapshot.sweeps

    @property
    def improvements(self) -> int:
        return self.snapshot.improvements

    @property
    def converged(self) -> bool:
        return self.snapshot.converged

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `bellcab solve --json` prints it."""
        return {
            "world": self.world.name,
            "method": self.settings.method,
            "states": len(self.values),
            **as_record(self, "gamma sweeps improvements converged optimal max_error start_value"),
            **as_record(self, "expected_return success_rate seconds notes values policy"),
        }


def solve_world(world: World, settings: Settings) -> Solution:
    problem = world.problem(settings)
    prepare_to_time(problem)
    began = time.perf_counter()
    [last] = deque(run(problem), maxlen=1)
    seconds = time.perf_counter() - began

    truth = problem.truth()
    optimal = truth.is_optimal(last.policy)
    ahead = prospects(world.model, last.policy, world.time_limit)
    return Solution(
        world,
        settings,
        problem.gamma,
        last,
        optimal,
        truth.max_error(last.values),
        at_start(world.model, last.values),
        ahead.expected_return,
        ahead.success_rate,
        seconds,
        notes=(*world.notes, *unreachable_goal(world), *caveats(problem, last)),
    )


def prepare_to_time(problem: Problem) -> None:
    """Build the model and load scipy, neither of which is solving."""
    problem.model.prepare()
    _ = scipy.sparse.linalg, scipy.sparse.csgraph


def verdict(problem: Problem, last: Snapshot, optimal: bool) -> tuple[str, str]:
    """How a run ended: a word or two, and then the reason."""
    settings = problem.settings
    if last.stop is Stop.UNBOUNDED:
        gains = np.isposinf(last.values[problem.model.start > 0]).any()
        cause = "a loop pays for ever" if gains else "a start cannot finish"
        return "Unbounded", f"At γ = 1 {cause}: use γ < 1."
    if last.stop is Stop.CYCLING:
        return "Stopped", "The values cycle and cannot settle."
    if last.stop is Stop.ROUNDS:
        return "Stopped", f"Out of rounds; the policy is {'' if optimal else 'not '}optimal."
    if optimal:
        return "Converged", "No action can be bettered: optimal."
    if settings.ignore_done:
        cause = "Done was ignored."
    elif problem.gamma == 1 and last.delta < 1e-6 and settings.theta <= 1e-5:
        cause = "γ = 1 has other fixed points."
    else:
        cause = f"θ = {settings.theta:g} is too coarse."
    return "Converged, but not optimal", cause


def unreachable_goal(world: World) -> list[str]:
    model = world.model
    goals = some_action(model.winning > 0)
    cut_off = int((~can_reach(goals, model.transitions) & (model.start > 0)).sum())
    starts = np.count_nonzero(model.start)
    where = "the start" if starts == 1 else f"{cut_off:,} of the {starts:,} starts"
    return [f"The goal cannot be reached from {where}."] if cut_off else []


def caveats(problem: Problem, last: Snapshot) -> list[str]:
    notes = []
    if problem.settings.ignore_done:
        notes.append("Done is ignored: value crosses the end of an episode, which is wrong.")
    if infinite := int(np.isinf(last.values).sum()):
        notes.append(f"At γ = 1, {infinite:,} of the states have unbounded values.")
    if last.converged and last.sweeps and last.delta >= problem.settings.theta:
        notes.append(f"θ is finer than floating point: Δ stopped at {last.delta:.1e}.")
    return notes
