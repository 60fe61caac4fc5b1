"""A run measured against the right answer, step by step: what the plots draw."""

import numpy as np
from numpy.typing import NDArray

from bellcab.exact.evaluation import policy_values, prospects
from bellcab.exact.optimum import Optimum
from bellcab.mdp.arrays import Floats, Mask, difference, largest
from bellcab.mdp.graph import played_states
from bellcab.mdp.policy import Policy
from bellcab.solving.snapshot import Snapshot, Step

Points = NDArray[np.void]
POINT = np.dtype(
    [
        ("index", int),
        ("sweeps", int),
        ("improvements", int),
        ("round_sweeps", int),  # 0 at the start and at an improvement
        ("improved", bool),
        ("optimal", bool),
        ("worth", float),  # the policy's exact value at the start; NaN if that would take too long
        ("right", float),  # the share of states in which it takes a best action
        ("delta", float),
        ("error", float),
    ]
)
MOST_POINTS = 8192
EVALUATED_UP_TO = 6_000  # states


class Trace:
    def __init__(
        self, optimum: Optimum, with_worth: bool = False, truth: Floats | None = None
    ) -> None:
        """Errors are measured from `truth`, which is V* unless given."""
        self._truth = optimum.values if truth is None else truth
        self.optimum, self._with_worth = optimum, with_worth
        self._judged: Mask | slice = slice(None)  # the states from which a policy must be optimal
        self._erring: Mask | slice = slice(None)  # and those whose error counts
        self._quality = (False, np.nan, np.nan)  # of the last policy: optimal, worth and right
        self._points = np.zeros(MOST_POINTS, POINT)
        self._count = 0
        self._graded: Policy | None = None
        self._turns: list[tuple[int, int | None]] = []  # from this index: optimal since sweep

    def add(self, snapshot: Snapshot) -> None:
        """Record a snapshot, in place of whatever stood at its index or after."""
        if self._count and self._points[self._count - 1]["index"] >= snapshot.index:
            self._count = int(self._points["index"][: self._count].searchsorted(snapshot.index))
            self._turns = [turn for turn in self._turns if turn[0] < snapshot.index]
            self._graded = None
        self._grade(snapshot)
        # A long round is sampled ever more thinly: no plot has room for all of it.
        stride = 1 << max(0, snapshot.round_sweeps.bit_length() - 9)
        if snapshot.backed_up or (snapshot.round_sweeps % stride and not snapshot.stop):
            return
        if self._count == MOST_POINTS:
            self._count //= 2
            self._points[: self._count] = self._points[::2]
        self._points[self._count] = (
            *(snapshot.index, snapshot.elapsed, snapshot.improvements, snapshot.round_sweeps),
            snapshot.step is Step.IMPROVE,
            *self._quality,
            snapshot.delta if snapshot.round_sweeps else np.nan,
            self.error_of(snapshot),
        )
        self._count += 1

    def error_of(self, snapshot: Snapshot) -> float:
        return largest(difference(snapshot.values, self._truth)[self._erring])

    def points(self) -> Points:
        return self._points[: self._count].copy()

    def optimal_from_sweep(self, index: int) -> int | None:
        """If the policy at this index is optimal, the sweep since which it has been."""
        return next((since for turn, since in reversed(self._turns) if turn <= index), None)

    def _grade(self, snapshot: Snapshot) -> None:
        known, policy = self._graded, snapshot.pi
        if known != policy:
            optimal = self.optimum.is_optimal(policy, self._judged)
            if optimal != (self.optimal_from_sweep(snapshot.index) is not None):
                self._turns.append((snapshot.index, snapshot.elapsed if optimal else None))
            self._quality = (optimal, *self._worth_of(policy, optimal))
        self._graded = policy

    def _worth_of(self, policy: Policy, optimal: bool) -> tuple[float, float]:
        optimum, model = self.optimum, self.optimum.model
        if not self._with_worth:
            return np.nan, np.nan
        if model.n_states > EVALUATED_UP_TO:
            return np.nan, float(policy.keeps_to(optimum.costs == 0).mean())
        values = optimum.values if optimal else policy_values(model, policy, optimum.gamma)
        return model.at_start(values), float(policy.keeps_to(optimum.costs == 0).mean())


class LearningTrace(Trace):
    """Its `sweeps` are episodes, and its `worth` is a return, to stand beside those of episodes."""

    def __init__(self, optimum: Optimum, longest: int) -> None:
        super().__init__(optimum)
        self._judged, self._erring = optimum.model.start > 0, played_states(optimum.model)
        self._longest = longest
        self.best_return = self._worth_of(optimum.policy, True)[0]

    def _worth_of(self, policy: Policy, optimal: bool) -> tuple[float, float]:
        if self.optimum.model.n_states > EVALUATED_UP_TO:
            return np.nan, np.nan
        return prospects(self.optimum.model, policy, self._longest).expected_return, np.nan
