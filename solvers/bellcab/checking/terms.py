"""What an assignment asks for, where that is not just the optimal answer."""

from collections import deque
from itertools import product
from typing import Any, NamedTuple, get_args

import numpy as np

from bellcab.checking.discount import USUAL_GAMMAS
from bellcab.checking.measures import RIGHT, SAME, Measure
from bellcab.errors import InputError
from bellcab.exact.evaluation import policy_values
from bellcab.exact.optimum import Optimum
from bellcab.mdp.arrays import Floats, Mask
from bellcab.mdp.bellman import action_values, best_actions
from bellcab.mdp.policy import Policy
from bellcab.parsing import Number, Positive, Share, parse, whole_between
from bellcab.solving.problem import Problem
from bellcab.solving.settings import SolverSettings, Sweep


class Assignment(NamedTuple):
    theta: float | None = None  # whatever a right program that stops there could hand in
    sweeps: int | None = None  # the values after so many, from zeros
    min_return: float | None = None  # any policy that earns so much
    epsilon: float | None = None  # the best ε-soft policy
    policy: Policy | None = None  # this one's values

    @classmethod
    def parse(cls, given: dict[str, Any], policy: Policy | None = None) -> "Assignment":
        kinds = {
            "theta": Positive,
            "sweeps": whole_between(0, 100_000),
            "min_return": Number,
            "epsilon": Share,
        }
        found = cls(
            policy=policy,
            **{n: parse(n.replace("_", "-"), given.get(n), k | None) for n, k in kinds.items()},
        )
        if found.sweeps is not None and (found.theta or found.min_return is not None):
            raise InputError("sweeps asks for one table exactly: leave out theta and min-return")
        if policy is not None and (found.epsilon or found.min_return is not None):
            raise InputError(
                "policy asks for that policy's values: leave out epsilon and min-return"
            )
        return found

    @property
    def asks_for_numbers(self) -> bool:
        """And not for a good policy."""
        return self.sweeps is not None or self.policy is not None

    @property
    def tolerance(self) -> float:
        """As a share of the largest value. One sweep may differ little from the next."""
        return RIGHT if self.sweeps is None else 10 * SAME

    def expected(self, measure: Measure, optimum: Optimum) -> Floats:
        """The numbers that it asks for; where several are right, the nearest to the table."""
        model, gamma = optimum.model, optimum.gamma
        if self.sweeps is None:
            right = [
                optimum.values if self.policy is None else policy_values(model, self.policy, gamma)
            ]
        else:  # Q may be of the last sweep, or one step ahead of it
            counts = {self.sweeps, max(0, self.sweeps - (measure.kind == "q"))}
            right = [
                self._after(optimum, k, order) for k, order in product(counts, get_args(Sweep))
            ]
        tables = [
            action_values(model, each, gamma) if measure.kind == "q" else each for each in right
        ]
        return min(tables, key=lambda table: measure.errors(table).max())

    def accepts(self, measure: Measure, optimum: Optimum) -> bool:
        """Whether the numbers are right by `sweeps`, `policy` or `theta`."""
        expected = self.expected(measure, optimum)
        if (right := measure.matches(expected, self.tolerance)) or self.theta is None:
            return right
        # Whichever way it sweeps, a program that stops at Δ < θ leaves a residual below θ.
        backed_up = self.policy.expected if self.policy else lambda q: q.max(axis=0)
        values = backed_up(measure.numbers) if measure.kind == "q" else measure.values
        values = np.where(measure.counted, values, 0.0)

        def residual(gamma: float) -> float:
            q = action_values(optimum.model, values, gamma)
            return float(measure.errors(q if measure.kind == "q" else backed_up(q)).max())

        slack, left = self.theta + 2 * measure.largest_rounding, residual(optimum.gamma)
        # At γ = 1 a loop that pays nothing keeps any value that is too high.
        too_high = (
            optimum.gamma == 1
            and (measure.numbers > np.maximum(expected, 0) + slack)[..., measure.counted].any()
        )
        if left > slack or too_high:
            return False
        # A table that has converged for another γ did not stop early at this one.
        others = (gamma for gamma in (*USUAL_GAMMAS, 1.0) if gamma != optimum.gamma)
        return not any(residual(gamma) + measure.largest_rounding < left / 50 for gamma in others)

    def could_choose(self, policy: Policy, optimum: Optimum, played: Mask) -> bool:
        """Whether value or policy iteration, stopped at θ, may end with this policy."""
        for method, order in product(("vi", "pi"), get_args(Sweep)) if self.theta else ():
            settings = SolverSettings(method, theta=self.theta or 1.0, sweep=order)
            [last] = deque(Problem(optimum.model, optimum.gamma, settings).run(), maxlen=1)
            greedy = best_actions(action_values(optimum.model, last.values, optimum.gamma))
            fits = policy.keeps_to(greedy | (optimum.costs == 0))[played].all()
            if fits and not optimum.is_optimal(last.pi, played):
                return True
        return False

    def _after(self, optimum: Optimum, sweeps: int, order: Sweep) -> Floats:
        method = "vi" if self.policy is None else "pi"
        settings = SolverSettings(method, theta=1e-300, sweep=order)
        problem = Problem(optimum.model, optimum.gamma, settings).following(self.policy)
        return problem.method.leap(problem, problem.method.start(problem), sweeps).values
