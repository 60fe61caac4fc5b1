"""Solving v = r + γ·P·v by iteration, which is quick just where an LU is slow."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy

from bellcab.mdp.arrays import Floats, Sparse
from bellcab.mdp.bellman import ROUNDING
from bellcab.progress import tick

RESTARTS = 6


def correction(
    moves: Sparse,
    gamma: float,
    residual: Floats,
    share: float,
    steps: int,
    roughly: Callable[[Floats], Floats] | None = None,
) -> Floats | None:
    """An e with e − γ·P·e = residual, but for this share of it. None if `steps` are too few.

    `roughly` solves the same for a matrix much like this one.
    """

    def times(vector: Floats) -> Floats:
        product: Floats = moves @ vector
        product *= -gamma
        product += vector
        return product

    size = float(np.abs(residual).max())
    if not size:
        return residual
    operator = partial(scipy.sparse.linalg.LinearOperator, moves.shape, dtype=float)
    system, helper = operator(times), roughly and operator(roughly)
    with np.errstate(all="ignore"):
        found, _ = scipy.sparse.linalg.bicgstab(
            system, residual / size, rtol=share, maxiter=steps, M=helper
        )
        # It reports success by a residual of its own, and failure when it is all but done.
        left = np.linalg.norm(residual / size - times(found)) / np.linalg.norm(residual / size)
    return found * size if left <= max(10 * share, share**0.5 / 3) else None


def solve_iteratively(moves: Sparse, gamma: float, rewards: Floats) -> Floats | None:
    """The values, with a residual that is down to rounding; None if that takes too long."""
    values = np.zeros(len(rewards))
    for _ in range(RESTARTS):
        tick("evaluating a policy")
        residual = rewards + gamma * (moves @ values) - values
        left, enough = np.abs(residual).max(), ROUNDING * (np.abs(values) + np.abs(rewards)).max()
        if left <= enough:
            return values
        if (
            change := correction(moves, gamma, residual, max(1e-9, enough / left / 8), 400)
        ) is None:
            break
        values = values + change
    return None
