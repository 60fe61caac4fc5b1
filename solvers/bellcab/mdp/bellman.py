"""Action values, and being greedy about them.

Tables of Q are laid out [action, state], so that a maximum over actions is a fast one.
"""

import numpy as np

from bellcab.mdp.arrays import Floats, Ints, Mask, magnitudes
from bellcab.mdp.model import Model
from bellcab.mdp.policy import Deterministic, Policy

TIE = 1e-12  # of the best action's |Q|: anything closer is rounding
ROUNDING = 8 * np.finfo(float).eps  # of the terms that were added up


def action_values(model: Model, values: Floats, gamma: float, states: Ints | None = None) -> Floats:
    """Q, shape (A, S) or (A, len(states)): `dp.algorithms.backup`, for values that may be ±∞."""
    q = model.expected_next(values, states)
    q *= gamma
    with np.errstate(invalid="ignore"):
        q += model.rewards if states is None else model.rewards[:, states]
    if gamma == 1:
        q[np.isnan(q)] = -np.inf  # a gamble between endless gain and endless loss
    return q


def best_actions(q: Floats, slack: Floats | float = 0.0, tie: float = TIE) -> Mask:
    """Which actions are tied for best, shape (A, S). The tolerance scales with the best Q alone."""
    best = q.max(axis=0)
    size = np.minimum(np.abs(best), 1e300)  # only an infinity ties with an infinity
    tied: Mask = q >= best - (tie * size + slack)
    return tied


def term_sizes(model: Model, values: Floats, gamma: float, policy: Policy) -> Floats:
    """|r| + γ·Σ p·|v(s')| under a policy, shape (S,). Rounding in Q is in proportion to it."""
    ahead = model.expected_next(magnitudes(values))
    return np.abs(policy.expected(model.rewards)) + gamma * policy.expected(ahead)


def first_action(actions: Mask) -> Deterministic:
    """The policy that takes each state's lowest-numbered marked action: a fast `argmax`."""
    count = len(actions)
    rank = np.arange(count, 0, -1, dtype=np.min_scalar_type(-count - 1))
    return Deterministic(count - np.maximum((actions * rank[:, None]).max(axis=0), 1))


def greedy(q: Floats) -> Deterministic:
    """The policy that takes each state's lowest-numbered best action."""
    return first_action(best_actions(q))
