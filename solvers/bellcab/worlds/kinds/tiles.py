"""Maps made of tiles. Grids and lakes are both such maps, with different signs."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.mdp.arrays import Floats, Ints, Mask
from bellcab.mdp.model import Model
from bellcab.parsing import Number, parse
from bellcab.worlds.kinds.moves import Outcomes, assemble, without_impossible
from bellcab.worlds.layout import Layout, Move, Sprite
from bellcab.worlds.world import Action

NUMBER = re.compile(r"[-+−]?(\d{1,400}([.,]\d*)?|\.\d+)([eE][-+]?\d+)?")
WIND_SIGNS = {(-1, 0): "⇑", (1, 0): "⇓", (0, -1): "⇐", (0, 1): "⇒"}


class Tile(NamedTuple):
    """What a sign on the map stands for."""

    role: str = "floor"  # or start, wall, hole, exit or goal
    reward: float = 0.0  # paid on entry from another cell; with a jump, for jumping
    slip: float | None = None  # the chance that a move from here goes sideways; None: the world's
    wind: tuple[int, int] = (0, 0)  # rows down and columns right, added to a move from here
    jump: str = ""  # the sign to which every action leads from here
    by_action: bool = False  # an exit that pays, and ends the episode, only when it is left

    @property
    def ends(self) -> bool:
        return self.role in ("hole", "exit", "goal") and not self.by_action

    @property
    def succeeds(self) -> bool:
        return self.role == "goal" or (self.role == "exit" and self.reward >= 0)


COMMON = {
    ".": Tile(),
    "_": Tile(),
    "#": Tile("wall"),
    "S": Tile("start"),
    "H": Tile("hole"),
    "~": Tile(slip=2 / 3),
    "$": Tile(reward=1.0),
}
Changes = Mapping[str, Mapping[str, object]]  # a `[tiles]` table: for each sign, fields of `Tile`


class TileMap(NamedTuple):
    codes: Ints  # (rows, columns), indices into `signs`
    signs: tuple[str, ...]
    changes: Changes

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], changes: Changes) -> "TileMap":
        signs: dict[str, int] = {}
        codes = np.array([[signs.setdefault(cell, len(signs)) for cell in row] for row in rows])
        return cls(codes, tuple(signs), changes)

    def tiles(self, usual: Mapping[str, Tile]) -> list[Tile]:
        """What each of `signs` stands for. Any number is an exit."""
        return [
            Tile("exit", parse("an exit", sign.replace(",", "."), Number))
            if NUMBER.fullmatch(sign)
            else usual.get(sign, Tile())._replace(**self.changes.get(sign, {}))  # type: ignore[arg-type]
            for sign in self.signs
        ]

    def where(self, chosen: Sequence[bool]) -> Mask:
        """The cells of those of `signs` that are chosen."""
        return np.array(chosen, dtype=bool)[self.codes]

    def jumps(self) -> dict[int, int]:
        """The cell to which each sign's jump leads, by the sign's code."""
        cells = {}
        for code, sign in enumerate(self.signs):
            if (to := self.changes.get(sign, {}).get("jump")) and (self.codes == code).any():
                named = [each.lstrip("+") == str(to).lstrip("+") for each in self.signs]
                targets = np.flatnonzero(self.where(named))
                if len(targets) != 1 or to == "#":
                    raise InputError(
                        f"{quote(sign)} jumps to {quote(to)}, which must be on the map once and "
                        f"not be a wall: it is there {len(targets)} times"
                    )
                cells[code] = int(targets[0])
        return cells


def tiled_model(
    tile_map: TileMap,
    tiles: list[Tile],
    actions: Sequence[Action],
    on_course: float,
    step_rewards: Sequence[float],
    starts: Mask,
    bump_reward: float = 0.0,
) -> Model:
    """Four moves, listed round the compass, that slip to either side alike.

    `on_course` holds where a tile has no slip of its own. `step_rewards` has, for each tile, what
    any move that ends on it pays, even one that bumps into a wall, which adds `bump_reward`.
    """
    codes, solid = tile_map.codes.ravel(), tile_map.where([t.role == "wall" for t in tiles])
    here, over = np.arange(codes.size), tile_map.where([t.ends for t in tiles]).ravel()
    over |= solid.ravel()
    step: Floats = np.array(step_rewards, dtype=float)[codes]
    on_entry: Floats = np.array([0.0 if t.jump or t.by_action else t.reward for t in tiles])[codes]
    on_leaving: Floats = np.array([t.reward if t.jump else 0.0 for t in tiles])[codes]
    doors = tile_map.where([t.by_action for t in tiles]).ravel()
    prizes: Floats = np.array([t.reward for t in tiles])[codes]
    winds, jumps = np.array([t.wind for t in tiles]), tile_map.jumps()

    def going(heading: tuple[int, int]) -> tuple[Ints, Floats, Mask]:
        to = _displaced(solid, heading, winds[codes] if winds.any() else None)
        for code, cell in jumps.items():
            to[codes == code] = cell
        to = np.where(over | doors, here, to)
        reward = step[to] + on_leaving + np.where(to == here, bump_reward, on_entry[to])
        return to, np.where(over, 0.0, np.where(doors, prizes, reward)), over[to] | doors

    ways = [going(action.heading) for action in actions if action.heading]
    sureness = [
        1.0 if t.jump or t.by_action else on_course if t.slip is None else 1 - t.slip for t in tiles
    ]
    mixed = len(set(sureness)) > 1
    ahead = np.array(sureness)[codes] if mixed else sureness[0]
    aside = (1 - ahead) / 2
    turns = [(0, ahead)] if min(sureness) == 1 else [(-1, aside), (0, ahead), (1, aside)]
    moves = [[Outcomes(chance, *ways[(a + turn) % 4]) for turn, chance in turns] for a in range(4)]
    model = assemble(moves, starts, goal=tile_map.where([t.succeeds for t in tiles]))
    return without_impossible(model) if mixed else model


def _displaced(solid: Mask, heading: tuple[int, int], winds: Ints | None) -> Ints:
    """Where a move and the wind lead from each cell: along the move, then across it, to a wall."""
    to, stride = np.arange(solid.size), solid.shape[1]
    for axis in (0, 1) if heading[0] else (1, 0):
        distance = heading[axis] + (0 if winds is None else winds[:, axis])
        for taken in range(np.abs(distance).max()):
            step = np.sign(distance) * (np.abs(distance) > taken)
            place = (to % stride if axis else to // stride) + step
            inside = (place >= 0) & (place < solid.shape[axis])
            beyond = np.where(inside, to + step * (1 if axis else stride), to)
            to = np.where(solid.ravel()[beyond], to, beyond)
    return to


class TileLayout(Layout):
    def __init__(self, rules: str, tile_map: TileMap, tiles: list[Tile]) -> None:
        """`rules` is "grid" or "lake"."""
        targets = {tile.jump for tile in tiles}
        legend = [
            _sprite(sign, tile, rules == "lake", sign in targets)
            for sign, tile in zip(tile_map.signs, tiles, strict=True)
        ]
        blank = tile_map.where([tile.ends or tile.role == "wall" for tile in tiles])
        super().__init__(tile_map.codes, legend, blank)
        self.choiceless = blank | tile_map.where([tile.by_action for tile in tiles])
        self.rules, self.tile_map, self._tiles = rules, tile_map, tiles

    @property
    def kinds_in_use(self) -> list[Tile]:
        return [self._tiles[code] for code in np.unique(self.tiles)]

    def remark(self, move: Move) -> str:
        left, entered = (self._tiles[self.tiles.flat[s]] for s in (move.state, move.next_state))
        if left.jump:
            return f"jumps to {left.jump}"
        if entered.by_action:
            return "" if move.done else "an exit: any move takes it"
        if entered.reward and move.next_state != move.state and not (entered.jump or move.done):
            return "a coin" if entered.reward > 0 else "a toll"
        return "in the wind" if any(left.wind) else ""


def _sprite(sign: str, tile: Tile, on_lake: bool, is_target: bool) -> Sprite:
    pay = f"{tile.reward:+g}" if tile.reward else "0"
    if tile.role == "exit":
        return Sprite("exit" if tile.succeeds else "trap", pay)
    if tile.role != "floor":
        special = {"start": "ice-start"} if on_lake else {"hole": "hole-dry"}
        return Sprite(special.get(tile.role, tile.role))
    if tile.jump:
        return Sprite("jump", f"{sign}>{tile.jump}")
    if tile.reward:
        return Sprite("coin" if tile.reward > 0 else "toll", "$" if tile.reward == 1 else pay)
    if is_target:
        return Sprite("landing", sign)
    if strength := max(map(abs, tile.wind)):
        arrow = WIND_SIGNS[tile.wind[0] // strength, tile.wind[1] // strength]
        return Sprite("wind", arrow * strength if strength < 4 else f"{arrow}{strength}")
    if tile.slip is None:
        return Sprite("ice" if on_lake else "floor")
    return Sprite("slick" if tile.slip else "firm")
