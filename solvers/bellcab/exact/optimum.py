"""The right answer for one model and γ, and how any policy or values measure up to it."""

import threading
from functools import cached_property
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from bellcab.exact.evaluation import policy_values
from bellcab.exact.iteration import UNDERFLOW
from bellcab.exact.layered import CLOSE, value_floor
from bellcab.exact.linear import has_long_horizon
from bellcab.exact.solver import solve_exactly
from bellcab.mdp.arrays import Floats, Mask, difference, largest, magnitudes
from bellcab.mdp.bellman import ROUNDING, TIE, action_values, best_actions, term_sizes
from bellcab.mdp.graph import finishes
from bellcab.mdp.model import Model
from bellcab.mdp.policy import Policy


class Optimum:
    """V*, shape (S,); Q*, shape (A, S); and an optimal policy. Get one from `optimum_of`."""

    def __init__(self, model: Model, gamma: float) -> None:
        self.model, self.gamma = model, gamma
        self.values, self._q, self.policy, self.error = solve_exactly(model, gamma)

    @property
    def q(self) -> Floats:
        if self._q is None:
            self._q = action_values(self.model, self.values, self.gamma)
        return self._q

    @cached_property
    def scale(self) -> float:
        """The largest finite |V*|."""
        return largest(self.values)

    @cached_property
    def best_value(self) -> float:
        """The greatest finite V*."""
        return float(self.values.max(where=np.isfinite(self.values), initial=-self.scale))

    @cached_property
    def start_value(self) -> float:
        return self.model.at_start(self.values)

    @cached_property
    def pays_for_ever(self) -> bool:
        """Whether a start is worth +∞, by which no policy is better than another that loops."""
        return bool(np.isposinf(self.values[self.model.start > 0]).any())

    @cached_property
    def floor(self) -> float:
        """What one is paid whatever one does: no V* is below it."""
        return value_floor(self.model.rewards, self.gamma) if self.gamma < 1 else -np.inf

    @cached_property
    def costs(self) -> Floats:
        """V*(s) − Q*(s, a), shape (A, S). Every tied best action costs exactly nothing."""
        costs = -difference(self.q, self.q.max(axis=0))
        costs[best_actions(self.q, 2 * self.error + ROUNDING * self._sizes)] = 0.0
        return costs

    @cached_property
    def tolerance(self) -> Floats:
        """The most that a policy may lose from each state and be called optimal, shape (S,)."""
        size = magnitudes(self.values)
        stake = np.minimum(size, np.abs(difference(self.values, np.array(self.floor))))
        rounding = 2 * TIE * size + 100 * ROUNDING * self._sizes + UNDERFLOW
        return np.maximum(CLOSE * stake, self.error) + rounding

    @cached_property
    def can_finish(self) -> Mask:
        """Whether the optimal policy is sure to end the episode, shape (S,)."""
        return finishes(self.policy.chain(self.model))

    @cached_property
    def _sizes(self) -> Floats:
        return term_sizes(self.model, self.values, self.gamma, self.policy)

    def max_error(self, values: Floats) -> float:
        """The largest |V − V*| among the states whose V* is finite."""
        return largest(difference(values, self.values))

    def optimal_from(self, policy: Policy) -> Mask:
        """Whether the policy earns V*, and finishes if the optimal one does, shape (S,)."""
        if policy == self.policy:
            return np.ones(len(self.values), dtype=bool)
        result: Mask = finishes(policy.chain(self.model)) | ~self.can_finish
        # Keeping to tied actions is enough, unless rounding has very long to add up.
        if has_long_horizon(self.gamma) or not policy.keeps_to(best_actions(self.q)).all():
            earned = policy_values(self.model, policy, self.gamma)
            result &= difference(self.values, earned) <= self.tolerance
        return result

    def is_optimal(self, policy: Policy, states: Mask | slice = slice(None)) -> bool:
        """Whether the policy is optimal from each of these states."""
        # A policy loses at least what its next action costs, which is far quicker to find out.
        if policy != self.policy and (policy.expected(self.costs) > self.tolerance)[states].any():
            return False
        return bool(self.optimal_from(policy)[states].all())


_known: WeakValueDictionary[tuple[Model, float], Optimum] = WeakValueDictionary()
_locks: "WeakKeyDictionary[Model, threading.Lock]" = WeakKeyDictionary()


def optimum_of(model: Model, gamma: float) -> Optimum:
    """It is found once, however many threads ask, and kept for as long as anyone holds it."""
    if known := _known.get((model, gamma)):
        return known
    with _locks.setdefault(model, threading.Lock()):
        return _known.get((model, gamma)) or _known.setdefault(
            (model, gamma), Optimum(model, gamma)
        )
