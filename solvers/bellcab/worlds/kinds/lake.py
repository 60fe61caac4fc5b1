"""FrozenLake, on any map."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.mdp.model import Model
from bellcab.parsing import Flag, Number, Share, as_text, parse
from bellcab.worlds.kinds.moves import assemble, walk
from bellcab.worlds.layout import Layout, Sprite
from bellcab.worlds.options import TIME_LIMIT, Option
from bellcab.worlds.world import DOWN, LEFT, RIGHT, UP, Words, World

LETTERS = "SFHG"
START, FROZEN, HOLE, GOAL = range(4)
LEGEND = [Sprite("ice-start"), Sprite("ice"), Sprite("hole"), Sprite("goal")]
ACTIONS = (LEFT, DOWN, RIGHT, UP)


def _schedule(name: str, raw: Any) -> tuple[float, ...]:
    items = re.findall(r"[^\s,;()\[\]]+", as_text(raw))
    if len(items) != 3:
        raise InputError(
            f"{name} is three rewards, for goal, hole and ice (1,0,0), not {quote(raw)}"
        )
    return tuple(parse(name, item, Number) for item in items)


OPTIONS = (
    Option("is_slippery", True, Flag, "moves may slip sideways"),
    Option("success_rate", 1 / 3, Share, "chance of no slip", "is_slippery"),
    Option("reward_schedule", (1, 0, 0), _schedule, "rewards for goal, hole, ice"),
    TIME_LIMIT,
)


def lake_world(
    title: str, rows: list[str], options: Mapping[str, Any], model: Model | None = None
) -> World:
    """`model` is Gymnasium's own table, where there is one."""
    letters = np.frombuffer("".join(rows).encode(), dtype=np.uint8).reshape(len(rows), -1)
    tiles = np.select([letters == ord(letter) for letter in LETTERS], list(range(4)), FROZEN)
    ends = tiles >= HOLE
    if model is None:
        goal, hole, ice = options["reward_schedule"]
        pay = np.array([ice, ice, hole, goal], dtype=float)[tiles]
        on_course = options["success_rate"] if options["is_slippery"] else 1.0
        moves = walk(ACTIONS, on_course, pay, ends, solid=np.zeros_like(ends))
        model = assemble(moves, starts=tiles == START, goal=tiles == GOAL)
    return World(
        title,
        model,
        ACTIONS,
        Layout(tiles, LEGEND, blank=ends),
        time_limit=options["max_episode_steps"],
        words=Words(
            failure="Fell into a hole",
            task="Cross the ice to the goal, and do not fall into a hole.",
        ),
    )
