"""A policy's true values: the solution of v = r + γ·P·v."""

from typing import NamedTuple

import numpy as np
import scipy

from bellcab.exact.layered import layered_values
from bellcab.exact.linear import solve_chain
from bellcab.mdp.arrays import Floats, Mask, Policy
from bellcab.mdp.bellman import TIE
from bellcab.mdp.graph import can_reach, finishes, loops
from bellcab.mdp.model import Chain, Model
from bellcab.progress import tick

DIRECT_UP_TO = 5_000  # states; solving directly is exact to rounding, but grows faster


def policy_values(model: Model, policy: Policy, gamma: float) -> Floats:
    return chain_values(model.follow(policy), gamma)


def chain_values(chain: Chain, gamma: float, directly: bool = False) -> Floats:
    """At γ = 1, a state that may fall into an endless loop with rewards in it is worth ±∞."""
    if gamma < 1 or can_reach(chain.ending > 0, chain.transitions).all():
        return _solve(chain, gamma, directly)
    # Cut each loop open at one of its states. What is earned from there to there is a lap.
    loop = loops(chain)
    numbers, cuts = np.unique(loop, return_index=True)
    numbers, cuts = numbers[numbers >= 0], cuts[numbers >= 0]
    opened = _stopping_at(np.isin(np.arange(len(loop)), cuts), chain)
    values = _solve(opened, 1.0, directly)
    lap = chain.rewards[cuts] + chain.transitions[cuts] @ values
    if (lap > 0).any():
        sizes = _solve(opened._replace(rewards=np.abs(opened.rewards)), 1.0, directly)
        lap -= TIE * (np.abs(chain.rewards[cuts]) + chain.transitions[cuts] @ sizes)
    gaining = np.isin(loop, numbers[lap > 0])
    # Rewards that swing up and down for ever have no total; that is counted as a loss.
    losing = (loop >= 0) & (chain.rewards != 0) & ~gaining
    values[can_reach(gaining, chain.transitions)] = np.inf
    values[can_reach(losing, chain.transitions)] = -np.inf
    return values


class Outlook(NamedTuple):
    """From each state, what many episodes would average. Nothing is discounted."""

    returns: Floats
    success: Floats
    time_out: Floats  # with no time limit, the chance of never ending


def outlook(chain: Chain, time_limit: int | None) -> Outlook:
    if time_limit is None:
        sure = finishes(chain)
        losing = chain.ending - chain.winning
        certain = sure.all() and not losing.any()
        won = np.ones(len(sure)) if certain else _chance_of(chain.winning, chain)
        lost = 1 - won if sure.all() else _chance_of(losing, chain)
        # On a lake the reward is the winning itself, which saves solving for it again.
        same = not (chain.rewards != chain.winning)[chain.transitions.indices].any()
        returns = chain.rewards + chain.transitions @ won if same else chain_values(chain, 1.0)
        return Outlook(returns, won, np.where(sure, 0.0, (1 - won - lost).clip(0, 1)))
    step = np.column_stack([chain.rewards, chain.winning, np.zeros_like(chain.rewards)])
    totals = np.zeros_like(step)
    totals[:, 2] = 1  # with no steps left, every episode times out
    for steps_left in range(time_limit):
        totals = chain.transitions @ totals
        totals += step
        if steps_left % 16 == 15:
            tick(f"looking {steps_left + 1} of {time_limit} steps ahead")
            if totals[:, 2].max() < 1e-18:
                break
    return Outlook(totals[:, 0], totals[:, 1].clip(0, 1), totals[:, 2].clip(0, 1))


def _chance_of(exits: Floats, chain: Chain) -> Floats:
    """The chance of ever taking an exit that has this chance in each state."""
    possible = can_reach(exits > 0, chain.transitions)
    if not possible.any():
        return np.zeros_like(exits)
    return _solve(_stopping_at(~possible, chain._replace(rewards=exits)), 1.0).clip(0, 1)


def _stopping_at(states: Mask, chain: Chain) -> Chain:
    transitions = scipy.sparse.diags_array((~states).astype(float)).tocsr() @ chain.transitions
    transitions.eliminate_zeros()
    ending = np.where(states, 1.0, chain.ending)
    return Chain(transitions, np.where(states, 0.0, chain.rewards), ending, chain.winning)


def _solve(chain: Chain, gamma: float, directly: bool = False) -> Floats:
    """At γ = 1 the chain must be sure to end."""
    tick("evaluating a policy exactly")
    transitions, n = chain.transitions, len(chain.rewards)
    if np.all(transitions.data == 1) and np.isin(chain.ending, (0, 1)).all():
        return _by_doubling(chain, gamma)
    if n > DIRECT_UP_TO and not directly:
        rewards, ending = chain.rewards[None], chain.ending[None]
        if estimate := layered_values(transitions, rewards, ending, chain.winning > 0, gamma):
            return estimate.values
    return solve_chain(chain, gamma)


def _by_doubling(chain: Chain, gamma: float) -> Floats:
    """Where nothing is left to chance, add up the first 1, 2, 4, 8... rewards."""
    n = len(chain.rewards)
    ahead = np.full(n + 1, n)  # n: the episode is over
    ahead[np.flatnonzero(np.diff(chain.transitions.indptr))] = chain.transitions.indices
    values = np.append(chain.rewards, 0.0)
    for doublings in range(64):  # by then even the largest γ below 1 has come to nothing
        discount = gamma**2.0**doublings
        if discount == 0 or ahead.min() == n:
            break
        values += discount * values.take(ahead)
        ahead = ahead.take(ahead)
    return values[:n]
