"""Value iteration as students write it, with any of their mistakes switched on."""

from functools import cache

import numpy as np

import bellcab
from support.oracles import table_of

world_named = cache(bellcab.load)


def backup(outcomes, values, gamma, state, bugs):
    if "first-outcome" in bugs:
        outcomes = [(1.0, *outcomes[0][1:])]
    if "overwritten-outcomes" in bugs:
        outcomes = list({outcome[1]: outcome for outcome in outcomes}.values())
    total = 0.0
    for p, to, r, done in outcomes:
        r = outcomes[-1][2] if "last-reward" in bugs else r
        r = 3 * r - 0.02 if "other-rewards" in bugs else r
        ahead = 0.0 if done and "ignored-done" not in bugs else values[to]
        ahead = 0.0 if to == state and "zeroed-value" in bugs else ahead
        r = gamma * r if "discounted-reward" in bugs else r
        term = r + p * gamma * ahead if "unweighted-reward" in bugs else p * (r + gamma * ahead)
        total = term if "last-outcome" in bugs else total + term
    return total


@cache
def solved_by_hand(name, gamma, *bugs, theta=1e-9, sweeps=10_000, in_place=True):
    """Values, shape (S,), and Q, shape (S, A)."""
    table = table_of(world_named(name))
    choose = min if "argmin" in bugs else np.mean if "uniform-policy" in bugs else max
    values = [0.0] * len(table)

    def q_of(s, values):
        return [backup(outcomes, values, gamma, s, bugs) for outcomes in table[s].values()]

    for _ in range(sweeps):
        old = list(values)
        for s in table:
            values[s] = choose(q_of(s, values if in_place else old))
        if max(abs(a - b) for a, b in zip(values, old, strict=True)) < theta:
            break
    return np.array(values), np.array([q_of(s, values) for s in table])
