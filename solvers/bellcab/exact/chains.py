"""The solution of v = r + γ·P·v, by the fastest route."""

import numpy as np

from bellcab.exact.layered import layered_values
from bellcab.exact.linear import solve_directly
from bellcab.mdp.arrays import Floats, Sparse
from bellcab.mdp.graph import is_well_connected
from bellcab.mdp.model import Chain
from bellcab.progress import tick

DIRECT_UP_TO = 5_000  # states; solving directly is exact to rounding, but grows faster


def chain_values(
    chain: Chain, gamma: float, directly: bool = False, longest: float | None = None
) -> Floats:
    """The values, shape (S,). At γ = 1 the chain must be sure to end.

    `directly` asks for values that are right to rounding, however large the chain is. `longest`
    bounds the expected length of an episode, if that is known.
    """
    tick("evaluating a policy exactly")
    transitions, n = chain.transitions, len(chain.rewards)
    if np.all(transitions.data == 1) and np.isin(chain.ending, (0, 1)).all():
        return by_doubling(transitions, chain.rewards, gamma)
    if (
        n > DIRECT_UP_TO
        and not directly
        and chain.winning.any()
        and not is_well_connected(transitions)
    ):
        rewards, ending = chain.rewards[None], chain.ending[None]
        if estimate := layered_values(
            transitions, rewards, ending, chain.winning > 0, gamma, longest
        ):
            return estimate.values
    return solve_directly(chain, gamma)


def by_doubling(moves: Sparse, rewards: Floats, gamma: float) -> Floats:
    """Where nothing is left to chance, add up the first 1, 2, 4, 8... rewards."""
    n = len(rewards)
    ahead = np.full(n + 1, n)  # n: the episode is over
    ahead[np.flatnonzero(np.diff(moves.indptr))] = moves.indices
    values = np.append(rewards, 0.0)
    for doublings in range(64):  # by then even the largest γ below 1 has come to nothing
        discount = gamma**2.0**doublings
        if discount < 1e-300 or ahead.min() == n:
            break
        values += discount * values.take(ahead)
        ahead = ahead.take(ahead)
    return values[:n]
