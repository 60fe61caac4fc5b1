"""Holding a table's numbers against other numbers, fairly."""

from functools import cached_property

import numpy as np

from bellcab.checking.interpreting import Table
from bellcab.mdp.arrays import Floats, Mask, difference, largest, magnitudes
from bellcab.mdp.bellman import action_values, greedy
from bellcab.mdp.graph import can_reach
from bellcab.mdp.model import Model

RIGHT = 1e-3  # of a state's scale: any usual θ leaves less error than this
SAME = 1e-6  # of a state's scale: the same computation, perhaps in single precision


class Measure:
    """A table of values or Q, and the allowances that are made for it."""

    def __init__(self, table: Table, model: Model) -> None:
        self.kind, self.model = table.kind, model
        self.numbers = table.numbers.T  # Q is [action, state] from here on
        if self.kind == "q":  # whatever stands for an action that is missing
            self.numbers = np.where(model.available, self.numbers, -np.inf)
        self.values: Floats = self.numbers if self.kind == "values" else self.numbers.max(axis=0)
        self._missing = table.missing
        # Where play never acts, people keep zeros, an exit's reward or whatever they began with.
        self.counted: Mask = table.played
        self.size = largest(self.values[self.counted])
        rounding = _rounding(np.where(self.counted, self.numbers, 0.0))
        # Digits so few that they say nothing, such as a lake's 0s and 1s, excuse nothing.
        self.rounding = np.where(rounding <= self.size / 10, rounding, 0.0)
        self.largest_rounding = float(self.rounding.max())
        usable = self.counted & np.isfinite(self.values)
        self.probe = int(np.where(usable, self.values, np.inf).argmin())  # as a rule, settles last

    def errors(self, expected: Floats) -> Floats:
        """How far each number is from these; 0 in the states that do not count."""
        errors = np.abs(difference(self.numbers, expected))
        errors[np.isinf(expected) & self._missing] = 0.0  # JSON cannot write infinity
        return np.where(self.counted, errors, 0.0)

    def wrong(self, expected: Floats, share: float = RIGHT) -> Mask:
        """Which numbers are further from these than their rounding, and a share of their scale."""
        excess = self.errors(expected) - self.rounding
        own = magnitudes(expected)
        wrong: Mask = excess > share * own
        if (wrong & (excess <= share * self.size)).any():
            wrong &= excess > share * self._scales
        if self.kind == "values":  # however small a start's value is, the news must have got there
            stake = own + magnitudes(self.model.rewards).min(axis=0)
            wrong |= (self.model.start > 0) & (own > 0) & (excess > stake / 10)
        return wrong

    def matches(self, expected: Floats, share: float = RIGHT) -> bool:
        return not self.wrong(expected, share).any()

    @cached_property
    def _scales(self) -> Floats:
        """By state, about the largest value that the table's own policy comes to from there.

        A large value that good play never meets must not excuse errors in the small ones.
        """
        values = np.where(self.counted & np.isfinite(self.values), self.values, 0.0)
        q = self.numbers if self.kind == "q" else action_values(self.model, values, 1 - 1e-3)
        moves, sizes = greedy(q).chain(self.model).transitions, np.abs(values)
        scales, top = np.zeros(len(sizes)), self.size
        while (left := sizes[scales == 0]).any():
            top = left.max()
            scales[can_reach(sizes >= top / 10, moves) & (scales == 0)] = top
        return np.where(scales == 0, top, scales)


def _rounding(numbers: Floats) -> Floats:
    """For each number, half of the last digit that was printed."""
    sizes = magnitudes(numbers)
    distinct = np.unique(sizes)
    finest = _last_digit(distinct)
    # If significant digits were fixed, and not decimals, the largest have the fewest decimals.
    decade = 10 ** np.floor(np.log10(distinct.max(initial=1e-300)))
    top = distinct[distinct >= decade]
    if len(top) < 5 or (coarsest := _last_digit(top)) == finest:
        return np.broadcast_to(finest, numbers.shape)
    decades = 10 ** np.floor(np.log10(sizes.clip(1e-300)))
    return np.asarray(np.maximum(finest, coarsest * decades / decade))


def _last_digit(sizes: Floats) -> float:
    for decimals in range(12):
        parts = (sizes[-20:], sizes)  # a few rule most out
        if all(np.allclose(part.round(decimals), part, rtol=1e-13, atol=0) for part in parts):
            return 0.5 * 10.0**-decimals * (1 + 1e-9)
    return 0.0
