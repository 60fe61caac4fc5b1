"""Action values, and being greedy about them.

    q(s, a) = Σ p(s', r | s, a) · [r + γ·v(s')]

Tables of Q are laid out [action, state], so that a maximum over actions is a fast one.
"""

import numpy as np

from bellcab.mdp.arrays import Floats, Ints, Mask, Policy
from bellcab.mdp.model import Model

TIE = 1e-12  # of the best action's |Q|: anything closer is rounding
ROUNDING = 8 * np.finfo(float).eps  # of the terms that were added up


def action_values(model: Model, values: Floats, gamma: float, states: Ints | None = None) -> Floats:
    """Look one step ahead, from all states or only from some."""
    transitions, rewards = model.transitions, model.rewards
    if states is not None:
        rows = np.arange(model.n_actions)[:, None] * model.n_states + states
        transitions, rewards = transitions[rows.ravel()], rewards[:, states]
    q: Floats = (transitions @ values).reshape(rewards.shape)
    q *= gamma
    q += rewards
    if gamma == 1:
        q[np.isnan(q)] = -np.inf  # a gamble between endless gain and endless loss
    return q


def best_actions(q: Floats, slack: Floats | float = 0.0, tie: float = TIE) -> Mask:
    """Which actions are tied for best in each state. A bad action has no say in that."""
    best = q.max(axis=0)
    size = np.minimum(np.abs(best), 1e300)  # only an infinity ties with an infinity
    tied: Mask = q >= best - (tie * size + slack)
    return tied


def term_sizes(model: Model, values: Floats, gamma: float, policy: Ints) -> Floats:
    """|r| + γ·Σ p·|v(s')| for each state's action: what its Q would be if nothing cancelled."""
    sizes = np.abs(values, out=np.zeros(len(values)), where=np.isfinite(values))
    ahead = (model.transitions @ sizes).reshape(model.rewards.shape)
    return np.abs(under(policy, model.rewards)) + gamma * under(policy, ahead)


def lowest(actions: Mask) -> Ints:
    """Each state's lowest-numbered action among these: `argmax`, but many times as fast."""
    count = len(actions)
    rank = np.arange(count, 0, -1, dtype=np.min_scalar_type(-count - 1))
    chosen: Ints = count - np.maximum((actions * rank[:, None]).max(axis=0), 1)
    return chosen


def greedy(q: Floats) -> Ints:
    """Each state's lowest-numbered best action."""
    return lowest(best_actions(q))


def under(policy: Policy, table: Floats) -> Floats:
    """Σ π(a|s)·table[a, s], for each state."""
    if policy.ndim == 1:
        return table.take(policy.astype(np.intp) * len(policy) + np.arange(len(policy)))
    total: Floats = (np.where(policy.T > 0, table, 0.0) * policy.T).sum(axis=0)
    return total


def keeps_to(policy: Policy, actions: Mask) -> Mask:
    """The states in which the policy takes none but these actions."""
    if policy.ndim == 1:
        return actions.take(policy.astype(np.intp) * len(policy) + np.arange(len(policy)))
    return np.asarray((actions | (policy.T == 0)).all(axis=0))
