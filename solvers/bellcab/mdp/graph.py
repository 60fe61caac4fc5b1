"""Questions that depend on which moves are possible, and not on how likely they are.

`transitions` is a model's (a row an action and state) or a chain's (a row a state).
"""

from typing import NamedTuple

import numpy as np
import scipy

from bellcab.mdp.arrays import Floats, Ints, Mask, Sparse, any_action, spans
from bellcab.mdp.model import Chain, Model
from bellcab.progress import tick

CROWD = 200  # new states in one step: more than any step on a map comes to in the first dozen


class Routes(NamedTuple):
    order: Ints  # the states that can reach a target, nearest first
    toward: Ints  # by state: the next one on a shortest route; S at a target, negative if none


def routes_to(targets: Mask, transitions: Sparse, allowed: Mask | None = None) -> Routes:
    """Search breadth first, backwards from the targets, over the allowed actions."""
    n = len(targets)
    if allowed is None:
        backwards = transitions.tocsc()
        rows = backwards.indices
    else:
        kept = np.flatnonzero(allowed).astype(np.int32)
        backwards = transitions[kept].tocsc()
        rows = kept[backwards.indices]
    # An extra node, numbered n, stands behind all of the targets and starts the search.
    sources = np.concatenate([rows - rows // n * n, np.flatnonzero(targets)], dtype=np.int32)
    row_starts = np.concatenate([backwards.indptr, [len(sources)]], dtype=np.int32)
    edges = np.broadcast_to(1.0, len(sources))
    graph = scipy.sparse.csr_array((edges, sources, row_starts), shape=(n + 1, n + 1))
    order, parent = scipy.sparse.csgraph.breadth_first_order(graph, n)
    return Routes(order[1:], parent[:n])


def distances_to(targets: Mask, handicaps: Floats, transitions: Sparse) -> Floats:
    """The least of the steps to a target plus its handicap, shape (S,); ∞ if there is no way."""
    backwards, n = transitions.tocsc(), len(targets)
    sources = np.concatenate([backwards.indices % n, np.flatnonzero(targets)], dtype=np.int32)
    row_starts = np.concatenate([backwards.indptr, [len(sources)]], dtype=np.int32)
    lengths = np.concatenate([np.ones(backwards.nnz), handicaps + 1])
    graph = scipy.sparse.csr_array((lengths, sources, row_starts), shape=(n + 1, n + 1))
    return np.asarray(scipy.sparse.csgraph.dijkstra(graph, indices=n)[:n] - 1)


def is_well_connected(transitions: Sparse) -> bool:
    """Whether a few steps lead to very many states, as on a random graph and not on a map.

    Then an LU fills in, but iteration is quick. It is judged from a few states.
    """
    rows, n = transitions.shape
    if n <= CROWD:
        return False
    seeds = np.unique(np.array([0.13, 0.5, 0.87]) * n // 1).astype(int)
    seen, edge, offsets = np.zeros(n, dtype=bool), seeds, np.arange(0, rows, n)[:, None]
    for _ in range(12):
        starts = transitions.indptr[taken := (offsets + edge).ravel()]
        reached = transitions.indices[spans(starts, transitions.indptr[taken + 1] - starts)]
        edge = np.unique(reached[~seen[reached]])
        if len(edge) > min(len(seeds) * CROWD, max(CROWD, n // 6)) or not len(edge):
            break
        seen[edge] = True
    return len(edge) > min(len(seeds) * CROWD, max(CROWD, n // 6))


def can_reach(targets: Mask, transitions: Sparse, allowed: Mask | None = None) -> Mask:
    """The states from which a target can be reached, however unlikely that is."""
    if targets.all() or not targets.any():
        return targets.copy()
    return routes_to(targets, transitions, allowed).toward >= 0


def reached_from(starts: Mask, chain: Chain) -> Mask:
    """The states that play can come to."""
    return can_reach(starts, chain.transitions.T.tocsr())


def played_states(model: Model) -> Mask:
    """The states in which some way of playing has to choose an action."""
    edges = model.transitions.tocoo()
    backwards = scipy.sparse.csr_array(
        (edges.data, (edges.col, edges.row % model.n_states)), shape=(model.n_states,) * 2
    )
    return can_reach(model.start > 0, backwards) & ~model.terminal


def finishes(chain: Chain) -> Mask:
    """The states from which the episode is sure to end."""
    trapped = ~can_reach(chain.ending > 0, chain.transitions)
    return ~can_reach(trapped, chain.transitions)


def loops(chain: Chain) -> Ints:
    """By state, the number of the endless loop (closed class) that it is in, or -1."""
    count, component = scipy.sparse.csgraph.connected_components(
        chain.transitions, connection="strong"
    )
    edges = chain.transitions.tocoo()
    leaks = np.zeros(count, dtype=bool)
    leaks[component[chain.ending > 0]] = True
    leaks[component[edges.row[component[edges.row] != component[edges.col]]]] = True
    return np.where(leaks[component], -1, component)


def may_enter(model: Model, states: Mask) -> Mask:
    """Whether action a can lead from s into one of these states, shape (A, S)."""
    return model.expected_next(states.astype(float)) > 0


def safe_actions(model: Model, allowed: Mask, havens: Mask | None = None) -> Mask:
    """The allowed actions after which the episode can still be sure to end, or reach a haven."""
    while True:
        tick("finding which states can finish")
        exits = any_action(allowed & (model.ending > 0))
        hopeful = can_reach(exits if havens is None else exits | havens, model.transitions, allowed)
        safe: Mask = allowed & hopeful & ~may_enter(model, ~hopeful)
        if np.array_equal(safe, allowed):
            return safe
        allowed = safe
