"""All that the boards, the overview and the flat table need in order to draw one moment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bellcab.exact.optimum import Optimum
from bellcab.mdp.arrays import Floats, Ints, difference
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot
from bellcab.worlds.layout import Layout, Place
from bellcab.worlds.world import World


@dataclass(frozen=True, eq=False)
class Scene:
    world: World
    problem: Problem
    snapshot: Snapshot
    state: int  # where the cursor, or the player, is
    pick: Callable[[int], object] | None = None
    next_states: frozenset[int] = frozenset()
    route: Sequence[int] = ()
    ghost: Sequence[int] = ()  # the agent's route so far, in a match
    loop: Sequence[int] = ()
    errors_from: Optimum | None = None  # show V − V* in place of V
    wrong_by: Optimum | None = None  # mark the arrows that are not optimal
    worst_error: float = 0.0
    invitation: str = ""

    @property
    def layout(self) -> Layout:
        assert self.world.layout
        return self.world.layout

    @property
    def place(self) -> Place:
        return self.layout.locate(self.state)

    def numbers(self, states: Ints) -> Floats:
        values: Floats = self.snapshot.values[states]
        return difference(values, self.errors_from.values[states]) if self.errors_from else values

    def warmth(self, states: Ints) -> Floats:
        """What the heat scale shows."""
        return np.abs(self.numbers(states)) if self.errors_from else self.numbers(states)

    @property
    def scale(self) -> tuple[float, float]:
        return (0.0, self.worst_error) if self.errors_from else self.snapshot.value_range
