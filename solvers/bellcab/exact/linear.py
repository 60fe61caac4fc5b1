"""Solving v = r + γ·P·v to full precision, however rarely an episode ends.

The system is written with each state's `leak`, the weight that leaves it for no other state:

    leak(s)·v(s) + Σ moves(s, s')·(v(s) − v(s')) = r(s),   over s' ≠ s

The usual form needs 1 − Σ p, which loses a leak that is smaller than rounding. An LU
factorisation loses it again in each pivot, so its error grows with the length of an episode.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy

from bellcab.exact.krylov import solve_iteratively
from bellcab.mdp.arrays import Floats, Mask, Sparse
from bellcab.mdp.graph import is_well_connected
from bellcab.mdp.model import Chain
from bellcab.progress import tick

SHORT = 2e3  # expected steps, up to which an LU is accurate as it is
LONG = 1e12  # and up to which refining makes it so
ITERABLE = 1e8  # and up to which iteration gives seven digits
NARROW = 40  # diagonals, up to which a banded LU beats a sparse one
DENSE_FROM = 0.05  # the share of entries that are filled
MOST_ENTRIES = 40_000_000


def has_long_horizon(gamma: float) -> bool:
    """Whether discounting leaves rounding errors very many steps in which to add up."""
    return gamma > 1 - 1 / SHORT


def solve_directly(chain: Chain, gamma: float) -> Floats:
    """The values, shape (S,); NaN where they are beyond floating point.

    At γ = 1 the chain must be sure to end.
    """
    if is_well_connected(chain.transitions) and (found := _by_iteration(chain, gamma)) is not None:
        return found
    if not has_long_horizon(gamma):
        return factorised(chain.transitions, gamma)(chain.rewards)
    leak = chain.ending + (1 - gamma) * chain.transitions.sum(axis=1)
    moves = _off_diagonal(gamma * chain.transitions)
    with np.errstate(all="ignore"):
        values = _by_refined_lu(moves, leak, chain.rewards)
        if values is None:
            values = _by_elimination(moves, leak, chain.rewards)
    return np.where(np.isfinite(values), values, np.nan)


def factorised(moves: Sparse, gamma: float) -> Callable[[Floats], Floats]:
    """From r to v, by an LU of the kind that suits the matrix, which may be a plain array."""
    n = moves.shape[0]
    if isinstance(moves, np.ndarray):
        return partial(scipy.linalg.lu_solve, scipy.linalg.lu_factor(np.eye(n) - gamma * moves))
    if not is_narrow(moves):
        return partial(_factorise(scipy.sparse.eye_array(n, format="csr") - gamma * moves).solve)
    # The transpose's columns are dominant, so LAPACK does not pivot, and tiny values stay accurate.
    rows = np.repeat(np.arange(n), np.diff(moves.indptr))
    offsets = moves.indices - rows
    below, above = max(0, offsets.max(initial=0)), max(0, -offsets.min(initial=0))
    bands = np.zeros((2 * below + above + 1, n), order="F")
    bands[below + above + offsets, rows] = -gamma * moves.data
    bands[below + above] += 1
    factors, pivots, _ = scipy.linalg.lapack.dgbtrf(bands, below, above, overwrite_ab=True)
    return lambda rewards: scipy.linalg.lapack.dgbtrs(factors, below, above, rewards, pivots, 1)[0]


def is_narrow(moves: Sparse) -> bool:
    """Whether each state leads only to states with numbers close to its own."""
    if isinstance(moves, np.ndarray):
        return False
    n, filled = moves.shape[0], np.flatnonzero(np.diff(moves.indptr))
    starts = moves.indptr[filled]
    lowest, highest = (each.reduceat(moves.indices, starts) for each in (np.minimum, np.maximum))
    width = (highest - filled).max(initial=0) + (filled - lowest).max(initial=0)
    return bool(width <= NARROW + 4 * moves.nnz // n and width * n < MOST_ENTRIES)


def _by_iteration(chain: Chain, gamma: float) -> Floats | None:
    """None if it converges slowly, or if episodes are too long for a small residual to be proof."""
    if has_long_horizon(gamma):
        steps = solve_iteratively(chain.transitions, gamma, np.ones(len(chain.rewards)))
        if steps is None or not 0.5 < steps.min() <= steps.max() < ITERABLE:
            return None
    return solve_iteratively(chain.transitions, gamma, chain.rewards)


def _factorise(system: Sparse) -> Sparse:
    # The diagonal dominates, so no pivoting is needed, and without it tiny values stay accurate.
    return scipy.sparse.linalg.splu(system.tocsc(), diag_pivot_thresh=0, relax=1, panel_size=1)


def _by_refined_lu(moves: Sparse, leak: Floats, rewards: Floats) -> Floats | None:
    """The values, or None if episodes are too long for an LU to be trusted."""
    diagonal = leak + moves.sum(axis=1)
    try:
        factors = _factorise(scipy.sparse.diags_array(diagonal, format="csr") - moves)
    except RuntimeError:  # a pivot was rounded to 0
        return None
    steps = factors.solve(diagonal)
    if not (steps.min() > 0.5 and steps.max() < LONG):
        return None
    values: Floats = factors.solve(rewards)
    edges = moves.tocoo()
    # Each round gains as many digits as the LU has left.
    for _ in range(1 if steps.max() < 1e7 else 5):
        flow = edges.data * (values[edges.row] - values[edges.col])
        values += factors.solve(rewards - leak * values - np.bincount(edges.row, flow, len(leak)))
    return values


def _by_elimination(moves: Sparse, leak: Floats, rewards: Floats) -> Floats:
    """Grassmann, Taksar and Heyman's elimination, in which no probability is ever subtracted."""
    eliminated = []
    while len(leak) > 64 and moves.nnz < DENSE_FROM * len(leak) ** 2:
        tick(f"evaluating a policy exactly, {len(leak):,} states to go")
        if moves.nnz > MOST_ENTRIES:
            break
        gone = _unconnected_states(moves)
        outgoing, incoming = moves[gone][:, ~gone], moves[~gone][:, gone]
        total = leak[gone] + outgoing.sum(axis=1)
        outgoing.data /= np.repeat(total, np.diff(outgoing.indptr))
        own = rewards[gone] / total
        eliminated.append((gone, outgoing, own))
        moves = _off_diagonal(moves[~gone][:, ~gone] + incoming @ outgoing)
        leak, rewards = (
            leak[~gone] + incoming @ (leak[gone] / total),
            rewards[~gone] + incoming @ own,
        )
    if len(leak) ** 2 > MOST_ENTRIES:
        values = np.full(len(leak), np.nan)
    else:
        values = _by_halves(moves.toarray(), leak, rewards[:, None])[:, 0]
    for gone, outgoing, own in reversed(eliminated):
        known, values = values, np.empty(len(gone))
        values[~gone], values[gone] = known, own + outgoing @ known
    return values


def _by_halves(moves: Floats, leak: Floats, rewards: Floats) -> Floats:
    """The same elimination on a dense matrix, for each column of `rewards`."""
    if len(leak) == 1:
        return np.asarray(rewards / leak)
    half, rest = slice(len(leak) // 2), slice(len(leak) // 2, None)
    # From the first half: where it is left for, whether it leaks, and what is earned meanwhile.
    first = _by_halves(
        moves[half, half],
        leak[half] + moves[half, rest].sum(axis=1),
        np.column_stack([moves[half, rest], leak[half], rewards[half]]),
    )
    via, k = moves[rest, half] @ first, len(leak[rest])
    second = _by_halves(
        moves[rest, rest] + via[:, :k], leak[rest] + via[:, k], rewards[rest] + via[:, k + 1 :]
    )
    return np.vstack([first[:, k + 1 :] + first[:, :k] @ second, second])


def _unconnected_states(moves: Sparse) -> Mask:
    """States with fewer neighbours than each of their neighbours, so that no two are adjacent."""
    edges, n = moves.tocoo(), moves.shape[0]
    degree = np.bincount(edges.row, minlength=n) + np.bincount(edges.col, minlength=n)
    rank = degree * n + np.random.default_rng(0).permutation(n)
    chosen = np.ones(n, dtype=bool)
    chosen[np.where(rank[edges.row] > rank[edges.col], edges.row, edges.col)] = False
    chosen[rank.argmax()] = False  # some state must be left
    return chosen


def _off_diagonal(matrix: Sparse) -> Sparse:
    rest = matrix - scipy.sparse.diags_array(matrix.diagonal(), format="csr")
    rest.eliminate_zeros()
    return rest
