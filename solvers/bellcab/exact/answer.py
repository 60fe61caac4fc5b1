"""The right answer for one model and γ, and how any policy or values measure up to it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from bellcab.exact.evaluation import chain_values, outlook
from bellcab.exact.layered import CLOSE
from bellcab.exact.linear import SHORT
from bellcab.exact.optimum import UNDERFLOW, find_optimum, stakes
from bellcab.mdp.arrays import Floats, Mask, Policy, difference, largest
from bellcab.mdp.bellman import ROUNDING, TIE, best_actions, keeps_to, term_sizes, under
from bellcab.mdp.graph import finishes
from bellcab.mdp.model import Model


class Prospects(NamedTuple):
    """What a long evaluation loop would average: undiscounted, within the time limit."""

    expected_return: float
    success_rate: float
    time_out_rate: float
    starts: int
    sure_starts: int | None  # the starts that succeed, unless chance has a say


def prospects(model: Model, policy: Policy, time_limit: int | None) -> Prospects:
    ahead = outlook(model.follow(policy), time_limit)
    success = ahead.success[model.start > 0]
    clear_cut = np.all((success < 1e-12) | (success > 1 - 1e-12))
    return Prospects(
        at_start(model, ahead.returns),
        at_start(model, ahead.success),
        at_start(model, ahead.time_out),
        starts=len(success),
        sure_starts=int((success > 0.5).sum()) if clear_cut else None,
    )


def at_start(model: Model, values: Floats) -> float:
    """The average over the start distribution."""
    starts = model.start > 0
    if np.isneginf(values[starts]).any():
        return -np.inf
    return float(np.average(values[starts], weights=model.start[starts]))


class Answer:
    def __init__(self, model: Model, gamma: float) -> None:
        self.model, self.gamma = model, gamma
        self.values, self.q, self.policy, self.error = find_optimum(model, gamma)

    @cached_property
    def scale(self) -> float:
        return largest(self.values)

    @cached_property
    def costs(self) -> Floats:
        """V*(s) − Q*(s, a), at [a, s]. Every tied best action costs exactly nothing."""
        costs = -difference(self.q, self.q.max(axis=0))
        costs[best_actions(self.q, 2 * self.error + ROUNDING * self._sizes)] = 0.0
        return costs

    @cached_property
    def tolerance(self) -> Floats:
        """By state, the most that a policy may lose from there and be called optimal."""
        at_stake = stakes(self.model, self.gamma, self.values, self._sizes)
        return np.maximum(CLOSE * at_stake, self.error) + 2 * TIE * self._sizes + UNDERFLOW

    @cached_property
    def _sizes(self) -> Floats:
        return term_sizes(self.model, self.values, self.gamma, self.policy)

    @cached_property
    def can_finish(self) -> Mask:
        return finishes(self.model.follow(self.policy))

    def max_error(self, values: Floats) -> float:
        """The largest |V − V*| among the states whose V* is finite."""
        return largest(difference(values, self.values))

    def optimal_from(self, policy: Policy) -> Mask:
        """The states from which the policy earns V*, and finishes if an optimal policy does."""
        if np.array_equal(policy, self.policy):
            return np.ones(len(policy), dtype=bool)
        chain = self.model.follow(policy)
        result: Mask = finishes(chain) | ~self.can_finish
        # Keeping to tied actions is enough, unless rounding has very long to add up.
        if self.gamma <= 1 - 1 / SHORT and keeps_to(policy, best_actions(self.q)).all():
            return result
        result &= difference(self.values, chain_values(chain, self.gamma)) <= self.tolerance
        return result

    def is_optimal(self, policy: Policy, states: Mask | slice = slice(None)) -> bool:
        """Whether it is optimal from each of these states."""
        if np.array_equal(policy, self.policy):
            return True
        # A policy loses at least what its next action costs, which is far quicker to find out.
        if (under(policy, self.costs) > self.tolerance)[states].any():
            return False
        return bool(self.optimal_from(policy)[states].all())
