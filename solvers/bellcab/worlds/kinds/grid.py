"""The textbooks' grids: floor, walls, and exits that pay on entry."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bellcab.errors import InputError
from bellcab.mdp.arrays import Mask
from bellcab.parsing import Number, Share, parse
from bellcab.worlds.kinds.moves import assemble, walk
from bellcab.worlds.layout import Layout, Sprite
from bellcab.worlds.options import TIME_LIMIT, Option
from bellcab.worlds.world import DOWN, LEFT, RIGHT, UP, Words, World

ACTIONS = (UP, RIGHT, DOWN, LEFT)
OPTIONS = (
    Option("step_reward", 0.0, Number, "paid for every move"),
    Option("slip", 0.0, Share, "chance of going sideways"),
    TIME_LIMIT,
)
TASK = "Find the way out that earns the most. An exit pays what is written on it."
SIGNS = {".": "floor", "#": "wall", "S": "start"}


def grid_world(title: str, rows: list[list[str]], options: Mapping[str, Any]) -> World:
    kinds: dict[str, int] = {}
    tiles = np.array([[kinds.setdefault(cell, len(kinds)) for cell in row] for row in rows])
    signs = [kind.upper() for kind in kinds]
    pays = [0 if s in SIGNS else parse("an exit", s.replace(",", "."), Number) for s in signs]
    legend = [
        Sprite(SIGNS[sign])
        if sign in SIGNS
        else Sprite("exit" if pay >= 0 else "trap", f"{pay:+g}" if pay else "0")
        for sign, pay in zip(signs, pays, strict=True)
    ]
    pay = np.array(pays, dtype=float)[tiles]
    floor, solid, start = (np.array([sign == each for sign in signs])[tiles] for each in SIGNS)
    ends = ~(floor | solid | start)
    if not (floor | start).any() or (not floor.any() and (ends & ~_beside(start)).any()):
        raise InputError(
            "this grid has no floor, and its numbers would all be exits: "
            "write . for floor, # for a wall, S for the start, and a number only for an exit"
        )
    no_floor = "0" in signs and "." not in signs
    moves = walk(ACTIONS, 1 - options["slip"], pay + options["step_reward"], ends, solid)
    return World(
        title,
        assemble(moves, starts=start if start.any() else floor, goal=ends & (pay >= 0)),
        ACTIONS,
        Layout(tiles, legend, blank=ends | solid),
        time_limit=options["max_episode_steps"],
        words=Words("Reached an exit", "Fell into a trap", task=TASK),
        notes=("Every number is an exit, 0 too: floor is a dot.",) if no_floor else (),
    )


def _beside(cells: Mask) -> Mask:
    padded = np.pad(cells, 1)
    return padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
