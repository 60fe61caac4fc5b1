"""One moment of a run. Snapshots never change, so any thread may keep and read one."""

from enum import Enum
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from bellcab.exact.optimum import Optimum
from bellcab.mdp.arrays import Floats
from bellcab.mdp.policy import Deterministic, Policy
from bellcab.mdp.shown import Shown
from bellcab.solving.experience import Experience


class Step(Enum):
    START = "start"
    EVALUATE = "evaluate"
    IMPROVE = "improve"
    ITERATE_VALUES = "iterate values"
    BACK_UP_ONE = "back up one state"
    SOLVE_EXACTLY = "solve exactly"
    LEARN = "learn from a sampled step"


class StopReason(Enum):
    CONVERGED = "converged"
    ROUNDS = "did the rounds asked for"
    EVALUATED = "the given policy is evaluated"
    EPISODES = "played the episodes asked for"
    UNBOUNDED = "a start's value is infinite"
    TOO_SLOW = "it would take millions of sweeps more"
    CYCLING = "the values go round in a cycle"


class RoundEnd(Enum):
    BELOW_THETA = "Δ is below θ"
    SWEEPS_DONE = "did the sweeps asked for"
    DIVERGES = "this policy never finishes"
    STALLED = "Δ can fall no further"


class Snapshot(Shown, Struct, frozen=True, eq=False, dict=True):
    values: Floats  # (S,)
    pi: Policy
    step: Step = Step.START  # what made this snapshot
    stop: StopReason | None = None
    q: Floats | None = None  # (A, S), if the method keeps its own

    index: int = 0  # steps so far
    sweeps: int = 0
    improvements: int = 0
    round_start: int = 0  # the index of the last improvement
    round_sweeps: int = 0  # sweeps since then
    backed_up: int = 0  # states done, in a sweep that is being taken one state at a time
    delta: float = np.inf  # the largest change in the last whole sweep

    old_values: Floats | None = None  # from which the last sweep started
    old_pi: Policy | None = None
    greedy_for: Floats | None = None  # the values from which the policy was chosen
    experience: Experience | None = None  # a learner's, whose index counts its sampled steps
    world: Any = None  # in those that are handed to users, so that they can be shown
    private: Any = None  # the method's own

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @property
    def policy(self) -> NDArray[Any]:
        """An action a state, shape (S,); or probabilities, shape (S, A)."""
        return self.pi.public if self.world else self.pi.array

    @property
    def elapsed(self) -> int:
        """Sweeps, or a learner's episodes."""
        return self.experience.episodes if self.experience else self.sweeps

    @property
    def moment(self) -> str:
        return f"{'episode' if self.experience else 'sweep'} {self.elapsed}"

    @property
    def converged(self) -> bool:
        return self.stop in (StopReason.CONVERGED, StopReason.EVALUATED)

    @property
    def changed(self) -> int:
        """How many actions the last improvement changed."""
        if isinstance(self.old_pi, Deterministic):
            return int(np.count_nonzero(self.policy != self.old_pi.array))
        return len(self.values) if self.old_pi else 0

    @cached_property
    def value_range(self) -> tuple[float, float]:
        """The least and the greatest finite value."""
        finite = self.values[np.isfinite(self.values)]
        return (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)

    def then(self, step: Step, q: Floats | None = None, **changes: Any) -> "Snapshot":
        """The snapshot that this step leads to."""
        return self.but(step=step, index=self.index + 1, stop=None, q=q, **changes)

    def but(self, **changes: Any) -> "Snapshot":
        """A copy with these fields changed."""
        return msgspec.structs.replace(self, **changes)


def exact_snapshot(optimum: Optimum, after: Snapshot | None = None) -> Snapshot:
    """The right answer, as the end of a run."""
    values, starts = optimum.values, optimum.model.start > 0
    stop = StopReason.UNBOUNDED if np.isinf(values[starts]).any() else StopReason.CONVERGED
    after = (after or Snapshot(values, optimum.policy)).then(Step.SOLVE_EXACTLY)
    return after.but(values=values, pi=optimum.policy, greedy_for=values, backed_up=0, stop=stop)
