"""What the boards show. Equal scenes look the same, so a board that gets one again does nothing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bellcab.exact.optimum import Optimum
from bellcab.game.episode import End, Route
from bellcab.game.questions import Ask
from bellcab.mdp.arrays import Floats, Ints, Mask, difference, magnitudes
from bellcab.mdp.bellman import TIE
from bellcab.mdp.policy import Deterministic, Policy
from bellcab.showing.heat import heat_steps
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot, Step
from bellcab.worlds.layout import Layout, Place
from bellcab.worlds.world import World

SMALL_ERROR = 0.01  # of the largest value: the least that the scale of errors spans
SWEEPS = (Step.EVALUATE, Step.ITERATE_VALUES)


class Journey(NamedTuple):
    """For the Map."""

    world: World
    state: int  # where the cursor, or the player, is
    route: Sequence[int] = ()
    ghost: Sequence[int] = ()  # the agent's route so far, in a match
    loop: Sequence[int] = ()
    odds: tuple[tuple[int, float], ...] = ()  # the states that an action may lead to
    meant: Place | None = None  # where the last move was meant to go, if it slipped
    note: str = ""
    zoomed: bool = False
    editing: bool = False  # the cursor is a frame, which hides nothing


class Scene(NamedTuple):
    """For the panels that show values and actions."""

    world: World
    problem: Problem
    snapshot: Snapshot
    state: int
    optimum: Optimum | None = None  # None for the first moments after opening
    next_states: frozenset[int] = frozenset()
    overlay: str = ""  # in place of V: "errors" for V − V*, "q" or "visits"
    worst_error: float = 0.0
    loaded: bool = False  # the snapshot has the user's own table
    zoomed: bool = False
    before: Policy | None = None  # the policy before the last edit, or turn of a dial
    hidden: Ask | None = None  # the cursor's state is being asked about

    @property
    def layout(self) -> Layout:
        assert self.world.layout
        return self.world.layout

    @property
    def place(self) -> Place:
        return self.layout.locate(self.state)

    @property
    def shows_errors(self) -> bool:
        return self.overlay == "errors" and self.optimum is not None

    @property
    def visits(self) -> Ints | None:
        """By state, if they are shown in place of V."""
        learned = self.snapshot.experience
        return learned.visits if learned and self.overlay == "visits" else None

    def unvisited(self, states: Ints) -> Mask:
        """Where a learner knows nothing yet."""
        now = self.snapshot
        if now.experience is None or now.q is None:
            return np.zeros(len(states), dtype=bool)
        q = now.q[:, states]
        return np.asarray(
            (now.experience.visits[states] == 0) & ~(np.isfinite(q) & (q != 0)).any(axis=0)
        )

    def numbers(self, states: Ints) -> Floats:
        now = self.snapshot
        if self.visits is not None:
            return self.visits[states].astype(float)
        values: Floats = now.values[states]
        if self.hidden and now.step in SWEEPS and now.old_values is not None:
            return np.asarray(now.old_values[states])  # those that the question is worked from
        if not (self.optimum and self.shows_errors):
            return values
        errors = difference(values, self.optimum.values[states])
        return np.where(np.abs(errors) <= TIE * magnitudes(values), 0.0, errors)  # rounding

    def heat(self, states: Ints) -> Ints:
        """Each state's step on the heat scale; −1 if nothing has been worked out for it yet."""
        numbers, now = self.numbers(states), self.snapshot
        steps = heat_steps(np.abs(numbers) if self.shows_errors else numbers, *self.scale)
        if self.visits is not None:  # a few states get most of them
            steps = heat_steps(np.log1p(numbers), 0, float(np.log1p(self.scale[1])))
        if now.experience:
            return np.where(self.unvisited(states), -1, steps)
        if now.sweeps or now.stop or self.shows_errors:
            return steps
        return np.where((states >= now.backed_up) & (numbers == 0), -1, steps)

    @property
    def scale(self) -> tuple[float, float]:
        """The ends of the heat scale. Only a value that is as good as any can be is at the top."""
        low, high = self.snapshot.value_range
        if self.visits is not None:
            return 0.0, float(self.visits.max())
        if self.optimum is None:
            return low, high
        if self.shows_errors:
            return 0.0, max(self.worst_error, SMALL_ERROR * self.optimum.scale)
        return low, max(high, self.optimum.best_value)

    def turned(self, states: Ints) -> Mask:
        """Where the last edit has spoilt the action that was taken, and the run has changed it."""
        old, new = self.before, self.snapshot.pi
        if not (self.optimum and isinstance(old, Deterministic) and isinstance(new, Deterministic)):
            return np.zeros(len(states), dtype=bool)
        was = old.array[states]
        return np.asarray((was != new.array[states]) & (self.optimum.costs[was, states] > 0))

    def is_wrong(self, state: int, action: int) -> bool:
        """Whether this is the user's own action, and is not optimal."""
        return bool(self.loaded and self.optimum and self.optimum.costs[action, state] > 0)


def journey_of(world: World, route: Route, zoomed: bool = False) -> Journey:
    """An episode so far. After a delivery it stays in its slice: no fare has the next one."""
    states, layout = route.states, world.layout
    if layout is None or not route.moves:
        return Journey(world, route.state, states, zoomed=zoomed)
    last = route.moves[-1]
    if last.done and layout.locate(last.state).slice != layout.locate(last.next_state).slice:
        states = states[:-1]
    loop = route.loop if route.end is End.LOOP else ()
    return Journey(world, states[-1], states, loop=loop, meant=world.missed(last), zoomed=zoomed)
