"""A hundred cabs that follow a policy, in its true proportions. Nothing here is left to luck.

Each cab is first dealt its fate, an exit or none, in the exact shares. At each step the cabs of
one fate then take turns at the outcomes, as often as each is likely given that fate.
"""

from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from bellcab.exact.evaluation import solve_leaking
from bellcab.game.puzzles.puzzle import Trial
from bellcab.mdp.arrays import Floats, Ints, Mask

CABS = 100
LONGEST = 600  # steps; a cab that needs more is shown as still driving
SHORTEST_FOR_EVER = 14  # steps, which is enough to see that a cab is going nowhere
NEVER = -1  # the fate of a cab that no exit takes


class Fleet(NamedTuple):
    states: Ints  # (steps + 1, cabs); a cab stays where it has ended
    skids: Mask  # (steps, cabs): the move did not go where it was meant to
    ends: Floats  # (cabs,): the step after which it has ended, or ∞
    won: Mask  # (cabs,)
    takings: Floats  # (steps + 1,): the exact discounted return so far; the last is V^π


class _Turns:
    """Deals out choices so that, at every moment, each has had its share to within one."""

    def __init__(self, weights: list[float]) -> None:
        self.shares = [weight / sum(weights) for weight in weights]
        self.owed = [0.0] * len(weights)

    def next(self) -> int:
        self.owed = owed = [a + b for a, b in zip(self.owed, self.shares, strict=True)]
        owed[choice := owed.index(max(owed))] -= 1
        return choice


def fleet_of(trial: Trial, start: Floats, cabs: int = CABS) -> Fleet:
    world, model, policy = trial.world, trial.world.model, trial.policy
    chain = policy.chain(model)

    @cache
    def moves(state: int) -> list[tuple[float, int, bool, bool]]:
        """Each one's chance, its next state, whether it ends, and whether it is a skid."""
        chances, found = policy.chances(state, model.n_actions).tolist(), []
        for action in np.flatnonzero(chances).tolist():
            meant = world.meant(state, action).next_state
            outcomes = (each for each in model.outcomes(state, action) if each.probability)
            found += [(chances[action] * p, s, done, s != meant) for p, s, _, done in outcomes]
        return found

    exits, fates = _fates(trial)  # fates[s, k]: the chance from s of ending at exits[k]

    @cache
    def turns(state: int, fate: int) -> _Turns:
        given = [
            p * (after == exits[fate] if done else fates[after, fate])
            for p, after, done, _ in moves(state)
        ]
        return _Turns(given if sum(given) else [move[0] for move in moves(state)])

    dealt = np.repeat(np.arange(len(exits)), apportion(start @ fates, cabs)).tolist()
    starts, rows = np.flatnonzero(start), [np.empty(cabs, dtype=int)]
    for fate in set(dealt):
        theirs = np.equal(dealt, fate)
        rows[0][theirs] = starts.repeat(apportion((start * fates[:, fate])[starts], theirs.sum()))
    ends, skids, driving = np.full(cabs, np.inf), [], list(range(cabs))
    for step in count(1):
        now, skidded = rows[-1].tolist(), [False] * cabs
        for cab in driving:
            _, now[cab], done, skidded[cab] = moves(now[cab])[turns(now[cab], dealt[cab]).next()]
            if done:
                ends[cab] = step
        rows.append(np.array(now))
        skids.append(skidded)
        driving = [cab for cab in driving if ends[cab] > step]
        hopeful = any(exits[dealt[cab]] != NEVER for cab in driving)
        if not driving or step >= (LONGEST if hopeful else SHORTEST_FOR_EVER):
            break

    takings, spread, forwards = [0.0], start, chain.transitions.T.tocsr()
    for step in range(len(skids) - 1):
        takings.append(takings[-1] + trial.gamma**step * float(spread @ chain.rewards))
        spread = forwards @ spread
    takings.append(float(start[starts] @ trial.values[starts]))
    won = np.isfinite(ends) & model.goal[rows[-1]]
    return Fleet(np.array(rows), np.array(skids), ends, won, np.array(takings))


def apportion(weights: Floats, total: int) -> Ints:
    """Whole numbers in these proportions that add up to the total, by largest remainders."""
    exact = weights / weights.sum() * total
    counts: Ints = np.floor(exact).astype(int)
    counts[np.argsort(counts - exact, kind="stable")[: total - counts.sum()]] += 1
    return counts


def _fates(trial: Trial) -> tuple[list[int], Floats]:
    """The states in which episodes end, then NEVER; and the chance of each by state, (S, fates)."""
    model, endings = trial.world.model, np.flatnonzero(trial.world.model.done)
    actions, states = np.divmod(
        np.searchsorted(model.row_starts, endings, "right") - 1, model.n_states
    )
    chances = np.array(
        [trial.policy.chances(s, model.n_actions)[a] for s, a in zip(states, actions, strict=True)]
    )
    exits, which = np.unique(model.next_state[endings], return_inverse=True)
    at_once = np.zeros((model.n_states, len(exits) + 1))
    np.add.at(at_once, (states, which), chances * model.probability[endings])
    fates = solve_leaking(trial.policy.chain(model).transitions, at_once, 1.0).clip(0, 1)
    fates[:, -1] = (1 - fates.sum(axis=1)).clip(0, 1)
    return [*exits.tolist(), NEVER], fates
