"""Breaking ties so that the agent arrives.

Right values can give a greedy policy that walks into a wall for ever: at γ = 1 on a dry lake,
bumping the wall is worth as much as stepping towards the goal.
"""

import numpy as np

from bellcab.mdp.arrays import Ints, Mask, some_action
from bellcab.mdp.bellman import lowest
from bellcab.mdp.graph import can_reach, finishes, routes_to, safe_actions
from bellcab.mdp.model import Model


def finishing_policy(model: Model, tied: Mask) -> Ints:
    """Each state's lowest-numbered tied action, or another where only that leads to the goal."""
    policy = lowest(tied)
    chain = model.follow(policy)
    if (can_reach(chain.winning > 0, chain.transitions) | model.terminal).all():
        return policy
    safe = safe_actions(model, tied)
    sure = some_action(safe)
    allowed = np.where(sure, safe, tied)
    sound = finishes(chain) | ~sure
    settled = can_reach((chain.winning > 0) & sound, chain.transitions) & sound
    # The goal if it can be had; failing that, any ending.
    for exits in (model.winning > 0, model.ending > 0):
        policy, settled = head_for(model, exits, allowed, policy, settled)
    return policy


def head_for(
    model: Model, exits: Mask, allowed: Mask | None, policy: Ints, settled: Mask
) -> tuple[Ints, Mask]:
    """Send the other states by a shortest route to an exit action or a settled state.

    Returns the new policy, and the states that are settled now.
    """
    n = model.n_states
    exits = exits if allowed is None else exits & allowed
    toward = routes_to(some_action(exits) | settled, model.transitions, allowed).toward
    if len(model.next_state) == exits.size:  # one outcome an action: no search for it
        chance = (model.next_state.reshape(exits.shape) == toward) & (model.ending == 0)
    else:
        columns = np.tile(toward.clip(0, n - 1), model.n_actions)
        chance = model.transitions[np.arange(exits.size), columns].reshape(exits.shape)
    if allowed is not None:
        chance *= allowed
    chance[:, toward == n] = exits[:, toward == n]
    routed = toward >= 0
    return np.where(routed & ~settled, lowest(chance == chance.max(axis=0)), policy), routed
