"""Breaking ties so that the agent arrives.

Right values can give a greedy policy that walks into a wall for ever: at γ = 1 on a dry lake,
bumping the wall is worth as much as stepping towards the goal.
"""

import numpy as np

from bellcab.mdp.arrays import Mask
from bellcab.mdp.bellman import first_action
from bellcab.mdp.graph import can_reach, finishes, routes_to, safe_actions
from bellcab.mdp.model import Model
from bellcab.mdp.policy import Deterministic


def finishing_policy(model: Model, tied: Mask) -> Deterministic:
    """Each state's lowest-numbered tied action, or another where only that leads to the goal."""
    policy = first_action(tied)
    chain = policy.chain(model)
    if (can_reach(chain.winning > 0, chain.transitions) | model.terminal).all():
        return policy
    safe = safe_actions(model, tied)
    sure = safe.any(axis=0)
    allowed = np.where(sure, safe, tied)
    sound = finishes(chain) | ~sure
    settled = can_reach((chain.winning > 0) & sound, chain.transitions) & sound
    # The goal if it can be had; failing that, any ending.
    return head_for(model, [model.winning > 0, model.ending > 0], allowed, policy, settled)


def head_for(
    model: Model, exits: list[Mask], allowed: Mask | None, policy: Deterministic, settled: Mask
) -> Deterministic:
    """The policy, with each state that is not settled sent by a shortest route to one that is.

    Or to an exit: `exits` are (A, S) masks of actions, the most wanted first.
    """
    n = model.n_states
    for wanted in exits:
        wanted = wanted if allowed is None else wanted & allowed
        toward = routes_to(wanted.any(axis=0) | settled, model.transitions, allowed).toward
        if len(model.next_state) == wanted.size:  # one outcome an action: no search for it
            chance = (model.next_state.reshape(wanted.shape) == toward) & (model.ending == 0)
        else:
            columns = np.tile(toward.clip(0, n - 1), model.n_actions)
            chance = model.transitions[np.arange(wanted.size), columns].reshape(wanted.shape)
        if allowed is not None:
            chance *= allowed
        chance[:, toward == n] = wanted[:, toward == n]
        likeliest = first_action(chance == chance.max(axis=0))
        policy, settled = policy.switched((toward >= 0) & ~settled, likeliest.array), toward >= 0
    return policy
