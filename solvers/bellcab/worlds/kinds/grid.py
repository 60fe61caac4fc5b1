"""The textbooks' grids: floor, walls, exits that pay on entry, and other tiles."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from bellcab.errors import InputError
from bellcab.mdp.arrays import Mask
from bellcab.parsing import Number, Share
from bellcab.worlds.kinds.tiles import COMMON, Tile, TileLayout, TileMap, tiled_model
from bellcab.worlds.options import TIME_LIMIT, Option
from bellcab.worlds.world import DOWN, LEFT, RIGHT, UP, Words, World

ACTIONS = (UP, RIGHT, DOWN, LEFT)
OPTIONS = (
    Option("step_reward", 0.0, Number, "paid for every move"),
    Option("slip", 0.0, Share, "chance of going sideways"),
    Option("bump_reward", 0.0, Number, "added for a move that a wall stops"),
    Option("exits", "entry", Literal["entry", "action"], "they pay on entry, or on an action"),
    TIME_LIMIT,
)
TASK = "Find the way out that earns the most. An exit pays what is written on it."
ENDLESS_TASK = "There is no way out: earn as much as you can, step after step."
SIGNS = COMMON | {"G": Tile("goal", 1.0)}


def grid_world(title: str, tile_map: TileMap, options: Mapping[str, Any]) -> World:
    tiles, starts = tile_map.tiles(SIGNS), starts_of(tile_map)
    if options["exits"] == "action":
        tiles = [tile._replace(by_action=tile.role in ("exit", "goal")) for tile in tiles]
    task = TASK if any(tile.role in ("exit", "goal") for tile in tiles) else ENDLESS_TASK
    steps = [options["step_reward"]] * len(tiles)
    no_floor = "0" in tile_map.signs and not any(tile.role == "floor" for tile in tiles)
    return World(
        title,
        tiled_model(
            tile_map, tiles, ACTIONS, 1 - options["slip"], steps, starts, options["bump_reward"]
        ),
        ACTIONS,
        TileLayout("grid", tile_map, tiles),
        time_limit=options["max_episode_steps"],
        words=Words("Reached an exit", "Fell into a trap", task=task),
        notes=("Every number is an exit, 0 too: floor is a dot.",) if no_floor else (),
    )


def starts_of(tile_map: TileMap) -> Mask:
    """The cells marked S; or if there are none, all the floor."""
    roles = [tile.role for tile in tile_map.tiles(SIGNS)]
    floor, start, exits = (
        tile_map.where([role == each for role in roles]) for each in ("floor", "start", "exit")
    )
    if not floor.any() and (not start.any() or (exits & ~_beside(start)).any()):
        raise InputError(
            "this grid has no floor, and its numbers would all be exits: "
            "write . for floor, # for a wall, S for the start, and a number only for an exit"
        )
    return start if start.any() else floor


def _beside(cells: Mask) -> Mask:
    padded = np.pad(cells, 1)
    return padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
