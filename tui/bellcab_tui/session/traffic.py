"""A fleet on the move: where each cab is in each frame of its few seconds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bellcab.game.puzzles.fleet import Fleet
from bellcab.mdp.arrays import Floats, Mask

FRAME = 1 / 30  # seconds
PACE = 4.0  # steps a second, at first
LONGEST = 5.0  # seconds; a fleet that needs more speeds up
QUEUE = 3.5  # steps between the first cab's setting out and the last one's
AFTERGLOW = 0.8  # steps for which a cab that has ended is still seen
GOLDEN = 0.6180339887  # its multiples spread evenly, and mix the fates in the queue


@dataclass(frozen=True, eq=False)
class Traffic:
    fleet: Fleet
    frame: int = 0

    @cached_property
    def _length(self) -> float:
        return len(self.fleet.skids) + QUEUE + AFTERGLOW

    @property
    def last_frame(self) -> int:
        return round(min(self._length / PACE, LONGEST) / FRAME)

    @property
    def moving(self) -> bool:
        return self.frame < self.last_frame

    @cached_property
    def step(self) -> float:
        """The first cab's. The pace holds until it has to rise to be done in time."""
        share, steady = self.frame / self.last_frame, min(self._length, LONGEST * PACE)
        return float(steady * share + (self._length - steady) * share**6)

    @cached_property
    def clocks(self) -> Floats:
        """Each cab's own step, shape (cabs,); below 0 while it waits its turn."""
        return self.step - QUEUE * (np.arange(len(self.fleet.ends)) * GOLDEN % 1)

    @property
    def ended(self) -> Mask:
        return self.clocks >= self.fleet.ends

    @property
    def counts(self) -> tuple[int, int, int]:
        """How many are home, lost, and still out."""
        home = int((self.ended & self.fleet.won).sum())
        return home, int(self.ended.sum()) - home, int((~self.ended).sum())

    @property
    def takings(self) -> float:
        """For each cab, on average. In the end it is the policy's exact value."""
        takings = self.fleet.takings
        return float(takings[self.clocks.clip(0, len(takings) - 1).astype(int)].mean())
