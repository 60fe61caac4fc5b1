"""Applying an update to every state, with no loop over them. It gives the numbers of the textbook's

    for s in states:
        new[s] = update(s, v)

A synchronous sweep reads only old values. In place, `new` is `v` itself, so a state reads
new values from the states before it, and old ones from itself and those after it. Split
the transitions that way, P = earlier + later, and the two sweeps of a policy are

    synchronous:  v' = r + γ·P·v
    in place:     v' = r + γ·later·v + γ·earlier·v'
"""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import scipy

from bellcab.mdp.arrays import Floats, Ints, Mask, Sparse
from bellcab.mdp.model import Chain, Dynamics, Model
from bellcab.mdp.policy import Policy
from bellcab.progress import tick
from bellcab.solving.problem import Problem

LEVEL_COST = 150  # the outcomes that a plain loop gets through in the time of one level
Update: TypeAlias = Callable[[Dynamics, Floats, float], Floats]  # given old values and γ


class _PreparedChain(NamedTuple):
    policy: Policy
    chain: Chain  # in place, its `later` part alone
    triangle: Any  # in place, I − γ·earlier, factorised
    diverges: bool


def sweep_policy(problem: Problem, policy: Policy, values: Floats, update: Update) -> Floats:
    """The values, shape (S,), after each state's update under this policy."""
    known: _PreparedChain | None = problem.prepared.get("chain")
    if known is None or known.policy is not policy:  # a round asks for the same one many times
        same = known is not None and known.policy == policy
        known = known._replace(policy=policy) if known and same else _prepare_chain(problem, policy)
        problem.prepared["chain"] = known
    new = update(known.chain, values, problem.gamma)
    # Solving a triangular system, row by row, is the textbook's loop.
    return known.triangle.solve(new) if known.triangle else new


def diverges(problem: Problem) -> bool:
    """Whether the values of the policy that was last swept would never settle."""
    return bool(problem.prepared["chain"].diverges)


def sweep_model(problem: Problem, values: Floats, update: Update) -> Floats:
    """The values, shape (S,), after an update of each state that weighs all of its actions."""
    model = problem.model
    if not problem.settings.in_place:
        return update(model, values, problem.gamma)
    # A maximum is not linear. But states that wait for the same earlier ones can go together.
    if "levels" not in problem.prepared:
        problem.prepared["levels"] = _prepare_levels(model)
    if isinstance(problem.prepared["levels"], _Listed):
        return problem.prepared["levels"].sweep(values, problem.gamma)
    both = np.concatenate([values, values])  # the new values, and then the old
    for level in problem.prepared["levels"]:
        both[level.states] = update(level, both, problem.gamma)
    return both[: len(values)].copy()


def step_cost(problem: Problem) -> int:
    """About how long its last kind of sweep takes, in outcomes of a vectorised one."""
    outcomes, levels = len(problem.model.next_state), problem.prepared.get("levels", ())
    return 100 * outcomes if isinstance(levels, _Listed) else outcomes + 8_000 * len(levels)


def _prepare_chain(problem: Problem, policy: Policy) -> _PreparedChain:
    chain = policy.chain(problem.model)
    never_settles = problem.endless.diverges(chain)
    if not problem.settings.in_place:
        return _PreparedChain(policy, chain, None, never_settles)
    to_earlier = _leads_to_earlier(chain.transitions)
    earlier, later = (_entries(chain.transitions, kept) for kept in (to_earlier, ~to_earlier))
    identity = scipy.sparse.eye_array(len(chain.rewards), format="csr")
    system = (identity - problem.gamma * earlier).tocsc()
    triangle = scipy.sparse.linalg.splu(
        system, "NATURAL", diag_pivot_thresh=0, relax=1, panel_size=1
    )
    return _PreparedChain(policy, chain._replace(transitions=later), triangle, never_settles)


class _Level(NamedTuple):
    """The part of a model for states that read new values from earlier levels alone."""

    states: Ints
    rewards: Floats  # (A, len(states))
    transitions: Sparse  # to new values in the first S columns, and to old ones in the next S

    def expected_next(self, values: Floats) -> Floats:
        return np.asarray((self.transitions @ values).reshape(self.rewards.shape))


class _Listed:
    """A model in plain lists. Where states wait in single file, the loop itself is quickest."""

    def __init__(self, model: Model) -> None:
        moves, n, rewards = model.transitions, model.n_states, model.rewards.ravel().tolist()
        entries = list(zip(moves.data.tolist(), moves.indices.tolist(), strict=True))
        rows = [entries[start:stop] for start, stop in pairwise(moves.indptr.tolist())]
        self.states = [list(zip(rewards[s::n], rows[s::n], strict=True)) for s in range(n)]

    def sweep(self, values: Floats, gamma: float) -> Floats:
        v = values.tolist()
        for state, actions in enumerate(self.states):
            best = -math.inf
            for reward, outcomes in actions:
                ahead = 0.0
                for chance, after in outcomes:
                    ahead += chance * v[after]
                if (q := reward + gamma * ahead) > best:
                    best = q
            v[state] = best
        return np.array(v)


def _prepare_levels(model: Model) -> list[_Level] | _Listed:
    n, whole = model.n_states, model.transitions
    to_earlier = _leads_to_earlier(whole)
    columns = np.where(to_earlier, whole.indices, whole.indices + n)
    split = scipy.sparse.csr_array((whole.data, columns, whole.indptr), (whole.shape[0], 2 * n))
    earlier = _entries(whole, to_earlier)
    waiting = np.diff(earlier.indptr).reshape(-1, n).sum(axis=0)
    readers, levels = earlier.T.tocsr(), list[_Level]()
    ready = np.flatnonzero(waiting == 0)
    while len(ready):
        tick("ordering the states")
        if len(levels) * LEVEL_COST > whole.nnz + 3 * whole.shape[0]:
            return _Listed(model)
        levels.append(_Level(ready, model.rewards[:, ready], split[model.rows_of(ready)]))
        states, served = np.unique(readers[ready].indices % n, return_counts=True)
        waiting[states] -= served
        ready = states[waiting[states] == 0]
    return levels


def _leads_to_earlier(transitions: Sparse) -> Mask:
    """For each stored entry, whether its next state comes before its own."""
    n_rows, n = transitions.shape
    state = np.repeat(np.arange(n_rows, dtype=np.int32) % n, np.diff(transitions.indptr))
    return np.asarray(transitions.indices < state)


def _entries(matrix: Sparse, kept: Mask) -> Sparse:
    starts = np.concatenate([[0], np.cumsum(kept)], dtype=np.int32)[matrix.indptr]
    return scipy.sparse.csr_array((matrix.data[kept], matrix.indices[kept], starts), matrix.shape)
