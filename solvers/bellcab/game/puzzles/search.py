"""Looking for an optimal painting where cells are locked, or arrows are few."""

from collections.abc import Iterator

import numpy as np

from bellcab.exact.optimum import Optimum
from bellcab.game.puzzles.puzzle import NONE, cannot_be_won
from bellcab.game.saved import Answer
from bellcab.mdp.arrays import Floats, Mask

MOST_TRIES = 200_000
Choice = tuple[int, frozenset[int]]  # an arrow, and the states that it may lead to


def optimal_paintings(
    optimum: Optimum, start: Floats, given: Answer, locked: Mask, budget: int
) -> Iterator[Answer]:
    """Those with a best action wherever a cab comes, and at most `budget` arrows changed."""
    choices, tries = _choices(optimum, given, locked), 0
    # Depth first: the arrows so far, the states that they lead to, and how many are new.
    stack = [(dict[int, int](), frozenset(np.flatnonzero(start).tolist()), 0)]
    while stack:
        if (tries := tries + 1) > MOST_TRIES:
            raise cannot_be_won(f"{MOST_TRIES:,} tries found no way with {budget} arrows")
        arrows, waiting, used = stack.pop()
        if not waiting:
            yield tuple(arrows.get(state, old) for state, old in enumerate(given))
            continue
        state = min(waiting)
        for action, reached in choices.get(state, ()):
            more, cost = arrows | {state: action}, used + (action != given[state])
            if cost <= budget:
                stack.append((more, (waiting | reached).difference(more), cost))


def _choices(optimum: Optimum, given: Answer, locked: Mask) -> dict[int, list[Choice]]:
    """By state, the arrows that are best and lead only to states with such an arrow."""
    free, transitions, n = optimum.costs == 0, optimum.model.transitions, len(given)
    choices: dict[int, list[Choice]] = {}
    for state, old in enumerate(given):
        best = np.flatnonzero(free[:, state]).tolist()
        arrows = [] if locked[state] else [each for each in best if each != old]
        arrows += [old] * bool(free[:, state].all() or old in best)  # last, to be tried first
        rows = ([each * n + state for each in (best if a == NONE else [a])] for a in arrows)
        reached = (frozenset(transitions[each].indices.tolist()) for each in rows)
        choices[state] = list(zip(arrows, reached, strict=True))
    while dead := {state for state, left in choices.items() if not left}:
        choices = {s: [c for c in left if not c[1] & dead] for s, left in choices.items() if left}
    return choices
