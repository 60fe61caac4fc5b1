"""Solving a world to the end, and saying how good the result is."""

import time
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
import scipy

from bellcab.exact.evaluation import policy_values, prospects
from bellcab.exact.optimum import Optimum
from bellcab.mdp.arrays import Floats, Ints, Mask, difference, largest
from bellcab.mdp.bellman import action_values, greedy
from bellcab.mdp.graph import played_states
from bellcab.mdp.policy import Policy, Stochastic
from bellcab.mdp.shown import Shown
from bellcab.runs.records import as_record
from bellcab.runs.scenario import problem_for
from bellcab.runs.verdicts import Verdict, caveats, unreachable_goal, verdict
from bellcab.solving.problem import Problem
from bellcab.solving.settings import SolverSettings
from bellcab.solving.snapshot import Snapshot
from bellcab.worlds.world import World


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Shown):
    world: World
    settings: SolverSettings
    gamma: float
    snapshot: Snapshot  # the run's last
    values: Floats  # (S,)
    policy: Ints  # (S,); or (S, A) probabilities, if such a policy was given
    sweeps: int
    improvements: int
    converged: bool
    optimal: bool  # checked against the exact answer, never inferred from Δ
    max_error: float
    start_value: float
    expected_return: float
    success_rate: float  # NaN where there is no goal
    reward_per_step: float  # in the long run, where episodes never end; otherwise NaN
    seconds: float
    optimum: Optimum
    verdict: Verdict
    notes: tuple[str, ...]
    given: Policy | None  # the policy that was to be evaluated

    @property
    def q(self) -> Floats:
        """The method's own, or one step ahead of `values`; shape (S, A)."""
        own = self.snapshot.q
        return (
            problem_for(self.world, self.settings).q_of(self.snapshot) if own is None else own
        ).T

    @property
    def method_title(self) -> str:
        return "policy evaluation" if self.given else self.settings.title

    @property
    def returns(self) -> Floats:
        """A learner's, one an episode."""
        return self.snapshot.experience.returns if self.snapshot.experience else np.zeros(0)

    @property
    def episodes(self) -> int:
        return len(self.returns)

    @property
    def steps(self) -> int:
        """Those that a learner sampled."""
        return self.snapshot.index if self.snapshot.experience else 0

    @property
    def ties(self) -> Mask:
        """The other actions that are as good as the policy's, where that is optimal; (S, A)."""
        if self.given:
            return np.zeros(self.world.model.rewards.T.shape, dtype=bool)
        optimum, states = self.optimum, np.arange(len(self.values))
        best = (optimum.costs == 0) & np.isfinite(optimum.values) & ~self.world.model.terminal
        if layout := self.world.layout:
            best[:, layout.states(0)[layout.choiceless]] = False
        best &= best[self.policy, states]
        best[self.policy, states] = False
        return np.asarray(best.T)

    def plot(self, ax: Any = None) -> Any:
        """Draw the values, and on a map the arrows, on matplotlib's axes; which it returns."""
        return import_module("bellcab.showing.figures").plot(self, ax)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `bellcab solve --json` prints it."""
        return {
            "world": self.world.name,
            "method": self.settings.method,
            "states": len(self.values),
            **as_record(self, "gamma sweeps improvements converged optimal max_error start_value"),
            **as_record(self, "expected_return success_rate reward_per_step seconds notes"),
            **as_record(self, "values policy"),
            **as_record(self, "episodes steps returns q" * self.settings.learns),
        }


def solve_world(world: World, settings: SolverSettings, policy: Policy | None = None) -> Solution:
    """With a `policy`, evaluate that and no more."""
    problem = problem_for(world, settings).following(policy)
    prepare_to_time(problem)
    began = time.perf_counter()
    last = problem.method.leap(problem, problem.method.start(problem))
    seconds = time.perf_counter() - began

    optimum = problem.optimum
    if isinstance(last.pi, Stochastic) and not policy:  # stopped before the first improvement
        last = last.but(pi=greedy(problem.q_of(last)))
    # A learner never meets some states, so it is judged from the starts.
    optimal = optimum.is_optimal(last.pi, world.model.start > 0 if settings.learns else slice(None))
    optimal = optimal and not optimum.pays_for_ever
    ahead, notes = prospects(problem.true_model, last.pi, world.time_limit), caveats(problem, last)
    if problem.true_model is not world.model:
        last = last.but(q=action_values(world.model, last.values, problem.gamma))
        route = world.model.at_start(policy_values(world.model, last.pi, problem.gamma))
        notes.append(
            f"The figures are those of the best ε-soft policy, at ε = {settings.epsilon}. "
            f"Its greedy actions alone are worth {route:.7g}."
        )
    truth = policy_values(world.model, policy, problem.gamma) if policy else optimum.values
    judged = played_states(world.model) if settings.learns else slice(None)
    return Solution(
        world,
        settings,
        problem.gamma,
        last.but(world=world),
        *(last.values, last.pi.public, last.sweeps, last.improvements, last.converged),
        optimal,
        largest(difference(last.values, truth)[judged]),
        world.model.at_start(last.values),
        ahead.expected_return,
        ahead.success_rate,
        ahead.reward_per_step,
        seconds,
        optimum,
        verdict(problem, last, optimal),
        notes=(*world.notes, *unreachable_goal(world.model), *notes),
        given=policy,
    )


def prepare_to_time(problem: Problem) -> None:
    """Build the model and load scipy, neither of which is solving."""
    problem.model.prepare()
    _ = scipy.sparse.linalg, scipy.sparse.csgraph
