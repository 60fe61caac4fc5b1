"""The cursor that Solve's boards share."""

import numpy as np

from bellcab.mdp.arrays import Ints
from bellcab.worlds.layout import Place
from bellcab.worlds.world import World
from bellcab_tui.session.solving import Frame

NEAR = 0.01  # of the largest value: a slice that is this close has nothing more to show


class Cursor:
    """Until the user picks a slice, it goes to the one in which something is happening."""

    def __init__(self, world: World, state: int | None) -> None:
        self.layout, self.n_states = world.layout, world.model.n_states
        tour = self.layout.tour() if self.layout else []
        self._tour = tour if state is None else []
        self.state = tour[-1] if tour else int(np.argmax(world.model.start > 0))
        self.state = self.state if state is None else state
        self._followed: Frame | None = None
        self._index = -1  # of the learner's step that it last went to
        self.pinned = state is not None  # it does not go with a learner until the user runs that

    def go_to(self, state: int) -> None:
        if self.layout and self.layout.locate(state).slice != self.layout.locate(self.state).slice:
            self._tour = []
        self.state = state

    def take_over(self, old: "Cursor", former: Ints) -> None:
        """Stay on the same state, or else as near as may be. See `former_states`."""
        self._tour = []
        if (same := former == old.state).any():
            self.state = int(same.argmax())
        elif self.layout and old.layout:
            last = self.layout.n_slices - 1, self.layout.rows - 1, self.layout.columns - 1
            self.state = self.layout.state_at(Place(*map(min, old.layout.locate(old.state), last)))

    def step(self, states: int) -> None:
        self.go_to(min(max(self.state + states, 0), self.n_states - 1))

    def move(self, heading: tuple[int, int]) -> None:
        assert self.layout
        slice_, row, column = self.layout.locate(self.state)
        row = min(max(row + heading[0], 0), self.layout.rows - 1)
        column = min(max(column + heading[1], 0), self.layout.columns - 1)
        self.state = self.layout.state_at(Place(slice_, row, column))

    def shift_slice(self, by: tuple[int, int]) -> None:
        if self.layout:
            place, shape = self.layout.locate(self.state), self.layout.slice_shape
            first, second = divmod(place.slice, shape[1])
            slice_ = (first + by[0]) % shape[0] * shape[1] + (second + by[1]) % shape[1]
            self.go_to(self.layout.state_at(place._replace(slice=slice_)))

    def follow(self, frame: Frame) -> None:
        if frame is self._followed:
            return
        self._followed = frame
        if learned := frame.snapshot.experience:
            if frame.snapshot.index != self._index and not self.pinned:
                self.state = learned.update.state if learned.update else learned.route[-1]
            self._index = frame.snapshot.index
        elif frame.snapshot.backed_up:
            self.state = frame.snapshot.backed_up - 1
        elif self.layout and self._tour:
            *first, last = (self.layout.locate(state).slice for state in self._tour)
            slice_ = next((each for each in first if not self._is_done(frame, each)), last)
            self.state = self.layout.state_at(self.layout.locate(self.state)._replace(slice=slice_))

    def _is_done(self, frame: Frame, slice_: int) -> bool:
        assert self.layout
        now, optimum = frame.snapshot, frame.optimum
        if optimum is None or now.stop:
            return bool(now.stop)
        states = self.layout.states(slice_).ravel()
        if np.allclose(
            now.values[states], optimum.values[states], rtol=0, atol=NEAR * optimum.scale
        ):
            return True
        old = now.old_pi
        if old is None or not now.improvements:
            return False
        return not old.in_states(states).expected(optimum.costs[:, states]).any()
