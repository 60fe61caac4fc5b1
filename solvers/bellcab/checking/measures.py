"""Holding a table's numbers against other numbers, fairly."""

import numpy as np
import scipy

from bellcab.arrays import Floats, Mask, difference, largest
from bellcab.checking.fitting import Table
from bellcab.graph import can_reach
from bellcab.model import Model

RIGHT = 1e-3  # of the largest value: any usual θ leaves less error than this
SAME = 1e-6  # of the largest value: the same computation, perhaps in single precision


class Measure:
    """A table of values or Q, and the allowances that are made for it."""

    def __init__(self, table: Table, model: Model) -> None:
        self.kind = table.kind
        self.numbers = table.numbers.T  # Q is [action, state] from here on
        self.values: Floats = self.numbers if self.kind == "values" else self.numbers.max(axis=0)
        self.rounding = _rounding(self.numbers)
        self._missing = table.missing
        # What play never reaches may be left at zero, as learning from play leaves it.
        played = playable(model)
        self.counted: Mask = (
            played & ~model.terminal if self.kind == "q" else played | (self.values != 0)
        )
        usable = self.counted & np.isfinite(self.values)
        self.probe = int(np.where(usable, self.values, np.inf).argmin())  # as a rule, settles last
        self.own_allowance = SAME * largest(self.numbers) + self.rounding

    def errors(self, expected: Floats, of_values: bool = False) -> Floats:
        """By state, how far the table is from these numbers."""
        errors = np.abs(difference(self.values if of_values else self.numbers, expected))
        errors[np.isinf(expected) & self._missing] = 0.0  # JSON cannot write infinity
        errors = errors if errors.ndim == 1 else errors.max(axis=0)
        return np.where(self.counted, errors, 0.0)

    def allowance(self, expected: Floats, share: float = RIGHT) -> float:
        scale = largest(expected)
        # Digits so few that they say nothing, such as a lake's 0s and 1s, excuse nothing.
        return share * scale + (self.rounding if self.rounding <= scale / 10 else 0.0)

    def matches(self, expected: Floats, share: float = RIGHT) -> bool:
        return bool(self.errors(expected).max() <= self.allowance(expected, share))


def playable(model: Model) -> Mask:
    """The states that some way of playing comes to."""
    edges = model.transitions.tocoo()
    backwards = scipy.sparse.csr_array(
        (edges.data, (edges.col, edges.row % model.n_states)), shape=(model.n_states,) * 2
    )
    return can_reach(model.start > 0, backwards)


def _rounding(numbers: Floats) -> float:
    """Half of the last digit that was printed."""
    sizes = np.unique(np.abs(numbers[np.isfinite(numbers)]))
    # If significant digits were fixed, and not decimals, the largest have the fewest decimals.
    top = sizes[sizes >= 10 ** np.floor(np.log10(sizes.max(initial=1e-300)))]
    sizes = top if len(top) >= 5 else sizes
    for decimals in range(12):
        if np.allclose(sizes.round(decimals), sizes, rtol=1e-13, atol=0):
            return 0.5 * 10.0**-decimals * (1 + 1e-9)
    return 0.0
