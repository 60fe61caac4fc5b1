"""A model from arrays P and R, as pymdptoolbox and QuantEcon lay them out."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
import scipy

from bellcab.errors import InputError
from bellcab.mdp.arrays import Floats, Sparse
from bellcab.mdp.model import Model
from bellcab.parsing import LARGEST
from bellcab.worlds.kinds.outcomes import checked_model
from bellcab.worlds.world import check_size

ArrayLayout = Literal["ass", "sas"]  # the axes of P: action, state, next state; or state first
_SHAPES = "P is (A, S, S), a list of A sparse matrices, or (S, A, S)"


def read_arrays(chances: Any, rewards: Any, layout: str | None = None) -> Model:
    """R is (S, A), (S,), or shaped like P. An action whose reward is −∞ is missing.

    A state that no action leaves, and that pays nothing, ends the episode.
    """
    moves, layout = _as_rows(chances, "P", layout)
    n = moves.shape[1]
    check_size(n, "P")
    row = np.repeat(np.arange(moves.shape[0], dtype=np.int32), np.diff(moves.indptr))
    if _is_list_of_sparse(rewards) or _numbers(rewards, "R").ndim == 3:
        paid = _as_rows(rewards, "R", layout)[0]
        if paid.shape != moves.shape:
            raise InputError("R has three axes, so it must have the shape of P")
        reward = np.asarray(paid[row, moves.indices]).ravel()
        missing = np.bincount(row, np.isneginf(reward), moves.shape[0]) > 0
        missing |= (np.diff(moves.indptr) == 0) & np.isneginf(paid.min(axis=1).toarray().ravel())
    else:
        by_row = _by_action(_numbers(rewards, "R"), n, moves.shape[0] // n).ravel()
        reward, missing = by_row[row], np.isneginf(by_row)

    # Whatever P says of a missing action, or of one with no outcomes, it stays where it is.
    kept, stubs = ~missing[row], np.flatnonzero(missing | (np.diff(moves.indptr) == 0))
    columns: tuple[Any, ...] = moves.data, moves.indices, reward
    if len(stubs):
        places = np.searchsorted(row[kept], stubs)
        fillers = missing[stubs], stubs % n, np.where(missing[stubs], -np.inf, 0.0)
        columns = tuple(
            np.insert(c[kept], places, f) for c, f in zip(columns, fillers, strict=True)
        )
        row = np.insert(row[kept], places, stubs)
    row_starts = np.searchsorted(row, np.arange(moves.shape[0] + 1)).astype(np.int32)
    chance, after, reward = columns
    model = checked_model(n, row_starts, chance, after, reward, np.zeros(len(row), dtype=bool))

    return _with_endings(model, row % n)


def _with_endings(model: Model, states: Any) -> Model:
    """`states` has the state from which each outcome is."""
    busy = (model.next_state != states) | ((model.reward != 0) & (model.reward >= -LARGEST))
    over = np.bincount(states[busy], minlength=model.n_states) == 0
    if not over.any():
        return model
    start = np.ones(len(over)) if over.all() else ~over
    return replace(model, done=over[model.next_state], start=start / start.sum())


def _as_rows(given: Any, name: str, layout: str | None) -> tuple[Sparse, str]:
    """A row for each action and state, shape (A·S, S); and the layout that it was read in."""
    if _is_list_of_sparse(given):
        parts = [scipy.sparse.csr_array(each, dtype=float) for each in given]
        for action, part in enumerate(parts):
            if part.shape != (parts[0].shape[0],) * 2:
                raise InputError(f"{name}[{action}] has shape {part.shape}: each must be (S, S)")
        rows = scipy.sparse.vstack(parts, format="csr")
        rows.eliminate_zeros()
        return rows, "ass"
    array = _numbers(given, name)
    fits = {"ass": array.shape[1:2], "sas": array.shape[:1]}
    layouts = [k for k, size in fits.items() if array.ndim == 3 and size == array.shape[2:]]
    layouts = [each for each in layouts if layout in (None, each)] * bool(array.size)
    if not layouts:
        raise InputError(f"{name} has shape {array.shape}, but {_SHAPES}")
    if len(layouts) == 2 and not np.array_equal(array, array.swapaxes(0, 1)):
        raise InputError(
            f"{name} has shape {array.shape}, which may be (A, S, S) or (S, A, S): "
            "say which, with layout=ass or layout=sas"
        )
    array = array.swapaxes(0, 1) if layouts[0] == "sas" else array
    return scipy.sparse.csr_array(array.reshape(-1, array.shape[2])), layouts[0]


def _by_action(rewards: Floats, n: int, n_actions: int) -> Floats:
    """Shape (A, S)."""
    if rewards.shape not in ((n,), (n, n_actions)):
        turned = ": transpose it" * (rewards.shape == (n_actions, n))
        raise InputError(
            f"R has shape {rewards.shape}, but with {n:,} states and {n_actions:,} actions "
            f"it must be ({n}, {n_actions}), ({n},) or the shape of P{turned}"
        )
    return np.broadcast_to(rewards.T, (n_actions, n))


def _is_list_of_sparse(given: Any) -> bool:
    listed = isinstance(given, list | tuple) or getattr(given, "dtype", None) == np.dtype(object)
    return listed and np.iterable(given) and any(map(scipy.sparse.issparse, given))


def _numbers(given: Any, name: str) -> Floats:
    try:
        if not np.iscomplexobj(given):
            return np.asarray(
                given.toarray() if name == "R" and scipy.sparse.issparse(given) else given,
                dtype=float,
            )
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(
        f"{name} must be an array of real numbers, with rows of equal length: {_SHAPES}"
    )
