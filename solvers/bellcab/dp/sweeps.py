"""One sweep over all states, with no loop over them. It gives the numbers of the textbook's:

    for s in states:
        q = [sum(p * (r + γ * v[s2] * (not done)) for p, s2, r, done in P[s][a]) for a in actions]
        new[s] = sum(π[s][a] * q[a] for a in actions)   # value iteration: max(q)

A synchronous sweep reads only old values. In place, `new` is `v` itself, so a state reads
new values from the states before it, and old ones from itself and those after it. Split
the transitions that way, P = earlier + later, and the two sweeps are

    synchronous:  v' = r + γ·P·v
    in place:     v' = r + γ·earlier·v' + γ·later·v
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import scipy

from bellcab.mdp.arrays import Floats, Ints, Sparse
from bellcab.mdp.bellman import action_values
from bellcab.mdp.model import Chain, Model
from bellcab.progress import tick

Sweep: TypeAlias = Callable[[Floats], Floats]


def expectation_sweep(chain: Chain, gamma: float, in_place: bool) -> Sweep:
    """v(s) ← Σ π(a|s) Σ p(s', r | s, a)·[r + γ·v(s')]"""
    rewards, discounted = chain.rewards, gamma * chain.transitions
    if not in_place:
        return lambda values: rewards + discounted @ values
    earlier, later = _split(discounted)
    # (I − earlier) is triangular: solving it, row by row, is the textbook's loop.
    identity = scipy.sparse.eye_array(len(rewards), format="csr")
    triangle = scipy.sparse.linalg.splu(
        (identity - earlier).tocsc(), "NATURAL", diag_pivot_thresh=0, relax=1, panel_size=1
    )
    return lambda values: triangle.solve(rewards + later @ values)


def optimality_sweep(model: Model, gamma: float, in_place: bool) -> Sweep:
    """v(s) ← max over a of Σ p(s', r | s, a)·[r + γ·v(s')]"""
    if not in_place:
        return lambda values: action_values(model, values, gamma).max(axis=0)
    # A maximum is not linear. But states that wait for the same earlier ones can go together.
    earlier, later = _split(gamma * model.transitions)
    actions = np.arange(model.n_actions)[:, None] * model.n_states
    levels = []
    for states in _levels(earlier):
        rows = (actions + states).ravel()
        levels.append((states, rows, earlier[rows]))

    def sweep(values: Floats) -> Floats:
        from_old = model.rewards.ravel() + later @ values
        new = np.zeros_like(values)
        for states, rows, transitions in levels:
            q = from_old.take(rows) + transitions @ new
            new[states] = q.reshape(model.n_actions, -1).max(axis=0)
        return new

    return sweep


def _split(transitions: Sparse) -> tuple[Sparse, Sparse]:
    """The transitions to earlier states, and the rest."""
    n_rows, n = transitions.shape
    state = np.repeat(np.arange(n_rows, dtype=np.int32) % n, np.diff(transitions.indptr))
    to_earlier = transitions.indices < state
    before = np.concatenate([[0], np.cumsum(to_earlier)], dtype=np.int32)[transitions.indptr]
    earlier, later = (
        scipy.sparse.csr_array(
            (transitions.data[kept], transitions.indices[kept], first), shape=transitions.shape
        )
        for kept, first in ((to_earlier, before), (~to_earlier, transitions.indptr - before))
    )
    return earlier, later


def _levels(earlier: Sparse) -> list[Ints]:
    """Group the states so that each reads new values from earlier groups alone."""
    n = earlier.shape[1]
    waiting = np.diff(earlier.indptr).reshape(-1, n).sum(axis=0)
    readers = earlier.T.tocsr()
    levels: list[Ints] = []
    ready = np.flatnonzero(waiting == 0)
    while len(ready):
        tick("ordering the states")
        levels.append(ready)
        states, served = np.unique(readers[ready].indices % n, return_counts=True)
        waiting[states] -= served
        ready = states[waiting[states] == 0]
    return levels
