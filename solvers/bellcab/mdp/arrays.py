"""Names for the kinds of array that the library passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]

# A `scipy.sparse.csr_array`. Modules say `import scipy` and no more, which defers loading
# `scipy.sparse` to its first use: that would otherwise be a third of the app's launch.
Sparse: TypeAlias = Any


def any_action(actions: Mask) -> Mask:
    """Whether each state has a marked action: shape (S,), from (A, S)."""
    return np.asarray(actions.any(axis=0))


def magnitudes(values: Floats) -> Floats:
    """|values|, with 0 for any that is not finite."""
    return np.abs(values, out=np.zeros(values.shape), where=np.isfinite(values))


def largest(values: Floats) -> float:
    """The largest finite magnitude, or 0."""
    return float(np.abs(values).max(where=np.isfinite(values), initial=0.0))


def difference(values: Floats, others: Floats) -> Floats:
    """`values - others`, where equal infinities do not differ."""
    result: Floats = np.subtract(values, others, out=np.zeros(values.shape), where=values != others)
    return result


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges that have these starts and lengths, one after another."""
    return np.asarray(
        np.repeat(starts - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())
    )
