"""FrozenLake, on any map."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.mdp.arrays import Mask
from bellcab.mdp.model import Model
from bellcab.parsing import Flag, Number, Share, as_text, parse
from bellcab.worlds.kinds.tiles import COMMON, Tile, TileLayout, TileMap, tiled_model
from bellcab.worlds.options import TIME_LIMIT, Option
from bellcab.worlds.world import DOWN, LEFT, RIGHT, UP, Words, World

LETTERS = "SFHG"
SIGNS = COMMON | {"F": Tile(), "G": Tile("goal"), ".": Tile(slip=0.0), "_": Tile(slip=0.0)}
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


def lake_map(rows: list[str]) -> TileMap:
    """From rows that hold only S, F, H and G."""
    letters = np.frombuffer("".join(rows).encode(), dtype=np.uint8).reshape(len(rows), -1)
    codes = np.select([letters == ord(letter) for letter in LETTERS], list(range(4)))
    return TileMap(codes, tuple(LETTERS), {})


def starts_of(tile_map: TileMap) -> Mask:
    starts = tile_map.where([sign == "S" for sign in tile_map.signs])
    if not starts.any():
        raise InputError("the lake needs an S: mark where to start")
    return starts


def lake_world(
    title: str, tile_map: TileMap, options: Mapping[str, Any], model: Model | None = None
) -> World:
    """`model` is Gymnasium's own table, where there is one."""
    goal, hole, ice = options["reward_schedule"]
    tiles = tile_map.tiles(SIGNS | {"G": Tile("goal", goal), "H": Tile("hole", hole)})
    if model is None:
        on_course = options["success_rate"] if options["is_slippery"] else 1.0
        steps = [0.0 if tile.ends else ice for tile in tiles]
        model = tiled_model(tile_map, tiles, ACTIONS, on_course, steps, starts_of(tile_map))
    return World(
        title,
        model,
        ACTIONS,
        TileLayout("lake", tile_map, tiles),
        time_limit=options["max_episode_steps"],
        words=Words(
            failure="Fell into a hole",
            task="Cross the ice to the goal, and do not fall into a hole.",
        ),
    )
