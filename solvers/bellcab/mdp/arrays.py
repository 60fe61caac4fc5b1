"""Names for the kinds of array that the library passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]

# One action a state, or a row of action probabilities a state.
Policy: TypeAlias = NDArray[Any]

# A `scipy.sparse.csr_array`. Modules say `import scipy` and no more, which defers loading
# `scipy.sparse` to its first use: that would otherwise be a third of the app's launch.
Sparse: TypeAlias = Any


def some_action(actions: Mask) -> Mask:
    """The states in which any action is marked, given marks at [action, state]."""
    return np.asarray(actions.any(axis=0))


def largest(values: Floats) -> float:
    """The largest finite magnitude: the scale against which errors are judged."""
    return float(np.abs(values).max(where=np.isfinite(values), initial=0.0))


def difference(values: Floats, truth: Floats) -> Floats:
    """`values - truth`, where equal infinities do not differ."""
    result: Floats = np.subtract(values, truth, out=np.zeros(values.shape), where=values != truth)
    return result
