"""One moment of a run. Snapshots never change, so any thread may keep and read one."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bellcab.mdp.arrays import Floats, Policy


class Step(Enum):
    START = "start"
    EVALUATE = "evaluate"
    IMPROVE = "improve"
    ITERATE_VALUES = "iterate values"
    BACK_UP_ONE = "back up one state"
    SOLVE_EXACTLY = "solve exactly"


class StopReason(Enum):
    """Why a run is over."""

    CONVERGED = "converged"
    ROUNDS = "did the rounds asked for"
    UNBOUNDED = "a start's value is infinite"
    TOO_SLOW = "it would take millions of sweeps more"
    CYCLING = "the values go round in a cycle"


class Milestone(NamedTuple):
    sweeps: int
    delta: float


class CycleDetector(NamedTuple):
    """Notices values coming back to where they have been (Brent's method).

    That happens when θ is finer than floating point, or in a loop that pays nothing at γ = 1.
    """

    values: Floats | None = None
    passed: int = 0
    returned: bool = False

    def passing(self, values: Floats) -> "CycleDetector":
        if self.values is not None and np.all(abs(values - self.values) <= 1e-14 * abs(values)):
            return self._replace(returned=True)
        moves_up = self.passed & (self.passed + 1) == 0  # at each power of two
        return CycleDetector(values if moves_up else self.values, self.passed + 1)


@dataclass(frozen=True, eq=False)
class Snapshot:
    values: Floats
    policy: Policy
    step: Step = Step.START  # what made this snapshot
    stop: StopReason | None = None

    index: int = 0  # steps so far
    sweeps: int = 0
    improvements: int = 0
    round_start: int = 0  # the index of the last improvement
    round_sweeps: int = 0  # sweeps since then
    backed_up: int = 0  # states done, in a sweep that is being taken one state at a time

    delta: float = np.inf  # the largest change in the last whole sweep
    diverging: bool = False  # γ = 1, and the policy that was swept loops for ever at a price
    changed: int = 0  # actions that the last improvement changed

    before: Floats | None = None  # the values from which the last sweep started
    basis: Floats | None = None  # the values for which the policy is greedy
    old_policy: Policy | None = None

    milestone: Milestone | None = None  # from which the rate of progress is measured
    in_round: CycleDetector = CycleDetector()  # noqa: RUF009 (immutable)
    across_rounds: CycleDetector = CycleDetector()  # noqa: RUF009

    def __post_init__(self) -> None:
        self.values.flags.writeable = self.policy.flags.writeable = False

    @property
    def converged(self) -> bool:
        return self.stop is StopReason.CONVERGED

    @property
    def sweep_start(self) -> Floats:
        """The values that the next sweep reads; it may be one that is already under way."""
        return self.before if self.backed_up and self.before is not None else self.values

    @cached_property
    def value_range(self) -> tuple[float, float]:
        """Over all states whose values are finite."""
        finite = self.values[np.isfinite(self.values)]
        return (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)

    def then(self, step: Step, **changes: Any) -> "Snapshot":
        """The snapshot that this step leads to."""
        return self.but(**{"step": step, "index": self.index + 1, "stop": None, **changes})

    def but(self, **changes: Any) -> "Snapshot":
        """`dataclasses.replace`, which would take half as long as a sweep of Taxi."""
        new = object.__new__(Snapshot)
        new.__dict__.update(self.__dict__, **changes)
        new.__dict__.pop("value_range", None)
        new.__post_init__()
        return new
