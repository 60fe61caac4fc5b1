"""A painting: an action in each state, shape (S,), or NONE where the cab acts at random."""

from collections import defaultdict, deque
from typing import Any

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.game.puzzles.puzzle import NONE
from bellcab.mdp.arrays import Ints, Mask
from bellcab.mdp.model import Model
from bellcab.mdp.policy import Policy, as_policy, uniform_policy
from bellcab.text import filled_lines
from bellcab.worlds.notation.toml import rows_as_text
from bellcab.worlds.world import World

_ARROWS = str.maketrans("^>v<V▲▶▼◀pd", "↑→↓←↓↑→↓←PD")
_BLANKS = ".#_?-HG"


def policy_of(model: Model, painting: Ints) -> Policy:
    sure = np.arange(model.n_actions) == painting[:, None]
    return as_policy(np.where(painting[:, None] == NONE, uniform_policy(model).array, sure))


def read_painting(world: World, slice_: int, key: str, drawn: Any) -> Ints:
    """From rows of `^ > v <`, one sign for each cell of the slice, with `.` for no arrow."""
    assert world.layout
    states, signs = world.layout.states(slice_), [action.sign for action in world.actions]
    lines = filled_lines(str(rows_as_text(drawn)))
    rows = ["".join(line.replace(",", " ").split()).translate(_ARROWS) for line in lines]
    if stray := next((sign for sign in "".join(rows) if sign not in (*signs, *_BLANKS)), None):
        raise InputError(f"{quote(stray)} in {key} is not an arrow: use ^ > v <, and . for none")
    if [len(row) for row in rows] != [len(row) for row in states]:
        raise InputError(
            f"{key} needs a sign for each cell: {len(states)} rows of {len(states[0])}"
        )
    painting = np.full(world.model.n_states, NONE)
    painting[states] = [[signs.index(s) if s in signs else NONE for s in row] for row in rows]
    return np.where(world.model.terminal, NONE, painting)


def shortest_routes(world: World, states: Mask) -> Ints:
    """The painting that heads straight for the best prize, as though nothing ever slipped."""
    painting = np.full(world.model.n_states, NONE)
    leading_to: dict[int, list[tuple[int, int]]] = defaultdict(list)
    endings: dict[tuple[bool, float], list[tuple[int, int]]] = defaultdict(list)
    for action in range(world.model.n_actions):
        for state in np.flatnonzero(states).tolist():
            _, after, reward, done = world.meant(state, action)
            ways = endings[world.model.goal[after], reward] if done else leading_to[after]
            ways.append((action, state))
    for prize in sorted(endings, reverse=True):  # lesser ones for states that have no way there
        rings = deque([endings[prize]])
        while ring := sorted(rings.popleft()):
            rings.append([])
            for action, state in ring:
                if painting[state] == NONE:
                    painting[state] = action
                    rings[-1] += leading_to[state]
    return painting
