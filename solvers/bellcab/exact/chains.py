"""The solution of v = r + γ·P·v, by the fastest route."""

import numpy as np

from bellcab.exact.layered import layered_values
from bellcab.exact.linear import solve_directly
from bellcab.mdp.arrays import Floats
from bellcab.mdp.model import Chain
from bellcab.progress import tick

DIRECT_UP_TO = 5_000  # states; solving directly is exact to rounding, but grows faster


def chain_values(chain: Chain, gamma: float, directly: bool = False) -> Floats:
    """The values, shape (S,). At γ = 1 the chain must be sure to end.

    `directly` asks for values that are right to rounding, however large the chain is.
    """
    tick("evaluating a policy exactly")
    transitions, n = chain.transitions, len(chain.rewards)
    if np.all(transitions.data == 1) and np.isin(chain.ending, (0, 1)).all():
        return _by_doubling(chain, gamma)
    if n > DIRECT_UP_TO and not directly:
        rewards, ending = chain.rewards[None], chain.ending[None]
        if estimate := layered_values(transitions, rewards, ending, chain.winning > 0, gamma):
            return estimate.values
    return solve_directly(chain, gamma)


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
