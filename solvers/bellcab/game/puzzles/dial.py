"""`dial`: the player marks where on a dial the optimal agent changes its mind."""

import math
from functools import cached_property

import numpy as np

from bellcab.errors import InputError
from bellcab.exact.breakpoints import stretches
from bellcab.exact.optimum import Optimum, optimum_of
from bellcab.game.puzzles.level import Level
from bellcab.game.puzzles.puzzle import Puzzle, Trial, cannot_be_won
from bellcab.game.saved import Answer
from bellcab.runs.dials import optimum_with, varied
from bellcab.runs.varying import Range
from bellcab.worlds.world import World

NOTCHES = 100  # an answer is one of them, from 0 to 100
PAR = 3  # a run on each side, and one for what they suggest


class DialPuzzle(Puzzle):
    """The choice that counts is the one in the level's `state`, which is the start by default."""

    ONE_START = True
    first_answer, choices = (0,), NOTCHES + 1

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        if "vary" not in level.terms:
            raise InputError('a dial level needs its dial, as in vary = "gamma=0:1"')
        self.range = Range.parse(str(level.terms["vary"]))
        self.at(NOTCHES), self.at(0)  # an end that is out of range is refused at once

    def reading(self, notch: float) -> float:
        return round(self.range.low + (self.range.high - self.range.low) * notch / NOTCHES, 12)

    def at(self, notch: float) -> tuple[World, float]:
        """The world and γ with the dial turned so."""
        return varied(self.world, self.gamma, self.range.name, self.reading(notch))

    def trial(self, answer: Answer) -> Trial:
        """100 within a notch of the breakpoint, and two less for each notch away."""
        world, gamma = self.at(answer[0])
        away = abs(answer[0] - self.breakpoint)
        score = 100 if away <= 1 + 1e-3 else max(0, math.floor(100 - 2 * away))
        return Trial.of_optimum(score, world, optimum_of(world.model, gamma))

    def hint(self) -> tuple[int, int]:
        """The fifth of the dial that the breakpoint is in."""
        low = min(int(self.breakpoint) // 20 * 20, NOTCHES - 20)
        return low, low + 20

    @property
    def first_star(self) -> int:
        return 90

    @property
    def par(self) -> int:
        _ = self.breakpoint
        return PAR

    @cached_property
    def breakpoint(self) -> float:
        """In notches."""

        def optimum_at(notch: float) -> Optimum:
            return optimum_with(self.world, self.gamma, self.range.name, self.reading(notch))

        # At the very ends, as at γ = 0, a tie is often broken for nothing.
        samples = np.linspace(0.01, NOTCHES - 0.01, 26).tolist()
        found = list(stretches(optimum_at, samples, 1e-4, np.array([self.state])))
        where = f"in state {self.state}"
        if len(found) == 1:
            raise cannot_be_won(f"the agent never changes its mind {where}: widen vary")
        if len(found) > 2:
            places = ", ".join(f"{self.reading(end):.4g}" for end, _ in found[:-1][:5])
            raise cannot_be_won(
                f"the agent changes its mind {where} at {places}: narrow vary to one"
            )
        (end, below), (_, above) = found
        if not (below.any() and above.any()):
            raise cannot_be_won("on part of the dial a value is infinite: lower gamma")
        return end
