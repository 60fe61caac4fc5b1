"""A run measured against the right answer, step by step: what the plots draw."""

import numpy as np
from numpy.typing import NDArray

from bellcab.exact.optimum import Optimum
from bellcab.mdp.policy import Policy
from bellcab.solving.snapshot import Snapshot, Step

Points = NDArray[np.void]
POINT = np.dtype(
    [
        ("index", int),
        ("sweeps", int),
        ("improvements", int),
        ("round_sweeps", int),  # 0 at the start and at an improvement
        ("changed", int),
        ("delta", float),
        ("error", float),
    ]
)
MOST_POINTS = 8192


class Trace:
    def __init__(self, optimum: Optimum) -> None:
        self.optimum = optimum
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
            *(snapshot.index, snapshot.sweeps, snapshot.improvements, snapshot.round_sweeps),
            snapshot.changed if snapshot.step is Step.IMPROVE else -1,
            snapshot.delta if snapshot.round_sweeps else np.nan,
            self.optimum.max_error(snapshot.values),
        )
        self._count += 1

    def points(self) -> Points:
        return self._points[: self._count].copy()

    def optimal_from_sweep(self, index: int) -> int | None:
        """If the policy at this index is optimal, the sweep since which it has been."""
        return next((since for turn, since in reversed(self._turns) if turn <= index), None)

    def _grade(self, snapshot: Snapshot) -> None:
        known, policy = self._graded, snapshot.pi
        if known != policy:
            optimal = self.optimum.is_optimal(policy)
            if optimal != (self.optimal_from_sweep(snapshot.index) is not None):
                self._turns.append((snapshot.index, snapshot.sweeps if optimal else None))
        self._graded = policy
