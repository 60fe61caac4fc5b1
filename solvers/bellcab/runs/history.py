"""Going back and forth in a run.

Steps are pure, so any moment can be had again by replaying from an earlier one. History keeps
the steps that were chosen by hand, and as many checkpoints as its budget allows.
"""

import math
from bisect import bisect_right, insort
from collections.abc import Callable, Iterator
from operator import attrgetter

import msgspec
import numpy as np

from bellcab.mdp.arrays import Floats
from bellcab.mdp.policy import Policy
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot, Step

BUDGET = 200_000_000  # bytes, leaving room for the plot's points under 256 MB
MOST_CHECKPOINTS = 64


class History:
    def __init__(
        self,
        problem: Problem,
        start: Snapshot,
        on_new: Callable[[Snapshot], None] = lambda snapshot: None,
        budget: int = BUDGET,
    ) -> None:
        """`on_new` sees each snapshot once, when a step first makes it."""
        self.problem = problem
        self.now = start
        self.length = 0  # the furthest index reached
        self._on_new, self._budget = on_new, budget
        self._by_hand: dict[int, Step] = {}  # keyed by the index that the step was taken from
        self._checkpoints = [start]

    @property
    def has_manual_steps(self) -> bool:
        """Whether steps by hand lead here, so that the settings alone do not."""
        return any(index < self.now.index for index in self._by_hand)

    def forward(self) -> bool:
        """Take the next step, if there is one."""
        method, now = self.problem.method, self.now
        if now.experience:
            return self.leap(now.index + 1)
        if step := self._by_hand.get(now.index):
            after = method.step_by_hand(self.problem, now, step)
        else:
            after = next(method.steps(self.problem, now), None)
        if after:
            self._arrive(after)
        return after is not None

    def leap(self, index: float = math.inf, episodes: float = math.inf) -> bool:
        """A learner's way forward: to this step, or this episode's end if that is sooner."""
        before = self.now
        if (after := self.problem.method.leap(self.problem, before, index, episodes)) is not before:
            self._arrive(after)
        return after is not before

    def by_hand(self, step: Step) -> None:
        """Take this step now, if it can be taken. What came after the present is forgotten."""
        method, now = self.problem.method, self.now
        if after := method.step_by_hand(self.problem, now, step):
            self._checkpoints = [kept for kept in self._checkpoints if kept.index <= now.index]
            self._by_hand = {at: kept for at, kept in self._by_hand.items() if at < now.index}
            self._by_hand[now.index] = step
            self.length = now.index
            self._arrive(after)

    def go_to(self, index: int) -> None:
        index = min(max(index, 0), self.length)
        place = bisect_right(self._checkpoints, index, key=_index)
        nearest = self._checkpoints[place - 1]
        if not nearest.index <= self.now.index <= index:
            self.now = nearest
        if self.now.experience and self.now.index < index:
            self.leap(index)
        while self.now.index < index:
            self.forward()

    def previous_round(self) -> None:
        """Back to the last improvement before now. In value iteration each sweep is one."""
        if self.now.experience:
            self.go_to(self.now.round_start)
            return
        self.go_to(self.now.index - 1)
        if self.now.step is not Step.ITERATE_VALUES:
            self.go_to(self.now.round_start)

    def _size(self) -> int:
        """The bytes held in checkpoints, which share many of their arrays."""
        sizes = {id(a): a.nbytes for kept in self._checkpoints for a in _arrays_in(kept)}
        return sum(sizes.values())

    def _arrive(self, snapshot: Snapshot) -> None:
        if snapshot.index > self.length:
            self._on_new(snapshot)
            self.length = snapshot.index
        self.now = snapshot
        kept = self._checkpoints
        if kept[bisect_right(kept, snapshot.index, key=_index) - 1].index != snapshot.index:
            insort(kept, snapshot, key=_index)
        could_be_over = (
            len(kept) * (6 + self.problem.model.n_actions) * snapshot.values.nbytes > self._budget
        )
        while len(kept) > MOST_CHECKPOINTS or (
            could_be_over and len(kept) > 2 and self._size() > self._budget
        ):
            self._drop_a_checkpoint()

    def _drop_a_checkpoint(self) -> None:
        """Leave them dense near the present, where the user will step, and sparse far from it."""
        indices = np.array([*map(_index, self._checkpoints), 2 * self.length + 1])
        gap_left_behind = indices[2:] - indices[:-2]
        distance = np.abs(indices[1:-1] - self.now.index)
        del self._checkpoints[1 + int(np.argmax(distance / gap_left_behind))]


def _arrays_in(item: object) -> Iterator[Floats]:
    if isinstance(item, Snapshot | Policy):
        item = msgspec.structs.astuple(item) if isinstance(item, Snapshot) else item.array
    if isinstance(item, tuple):
        for each in item:
            yield from _arrays_in(each)
    elif isinstance(item, np.ndarray) and 0 not in item.strides:  # one number, broadcast
        yield item


_index = attrgetter("index")
