"""A map while it is being edited. Drafts never change: each edit makes another."""

from dataclasses import dataclass, replace
from itertools import count
from typing import ClassVar, NamedTuple, Self

import numpy as np

from bellcab.errors import InputError
from bellcab.mdp.arrays import Ints
from bellcab.worlds.kinds import grid, lake
from bellcab.worlds.kinds.city import LETTERS
from bellcab.worlds.kinds.taxi import TaxiLayout
from bellcab.worlds.kinds.taxi_rules import count_states
from bellcab.worlds.kinds.tiles import NUMBER, Changes, TileLayout, TileMap
from bellcab.worlds.world import World, check_size

ROW, COLUMN = 0, 1
EMPTY = 0  # plain ground, in any draft's cells
_new_ids = count(-1, -1)


class Cell(NamedTuple):
    row: int
    column: int


@dataclass(frozen=True, eq=False)
class Draft:
    """An edit that would leave no valid world raises an `InputError`."""

    BRUSHES: ClassVar[tuple[str, ...]]
    rules: str  # taxi, lake or grid
    cells: Ints  # (rows, columns)
    ids: tuple[Ints, Ints]  # of the rows and the columns, which keep them as others come and go

    @property
    def changes(self) -> Changes:
        return {}

    def painted(self, cell: Cell, brush: str) -> Self:
        """The draft itself, if the cell is like that already."""
        raise NotImplementedError

    def drawn(self) -> str:
        """The map, in its notation."""
        raise NotImplementedError

    def with_line(self, axis: int, at: int) -> Self:
        """With an empty row or column before this one."""
        cells = np.insert(self.cells, at, EMPTY, axis)
        return self._resized(cells, axis, np.insert(self.ids[axis], at, next(_new_ids)))

    def without_line(self, axis: int, at: int) -> Self:
        if self.cells.shape[axis] == 1:
            raise InputError(f"a map needs at least one {('row', 'column')[axis]}")
        return self._resized(np.delete(self.cells, at, axis), axis, np.delete(self.ids[axis], at))

    def _resized(self, cells: Ints, axis: int, ids: Ints) -> Self:
        both = (ids, self.ids[COLUMN]) if axis == ROW else (self.ids[ROW], ids)
        return replace(self, cells=cells, ids=both)._checked()

    def _checked(self) -> Self:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class TileDraft(Draft):
    """A grid or a lake. Its cells are indices into `signs`, of which the first is plain ground."""

    BRUSHES = ("floor", "wall", "hole", "ice", "coin", "exit", "start")
    signs: tuple[str, ...]
    tiles: Changes

    @property
    def changes(self) -> Changes:
        return self.tiles

    def sign_for(self, brush: str) -> str:
        signs = "_ # H F $ G S" if self.rules == "lake" else ". # H ~ $ +1 S"
        return signs.split()[self.BRUSHES.index(brush)]

    def painted(self, cell: Cell, brush: str) -> Self:
        if brush == "exit" and self.exit_reward(cell) is not None:
            return self
        return self._with_sign(cell, self.sign_for(brush))

    def exit_reward(self, cell: Cell) -> float | None:
        """What is written on the cell, if that is a number."""
        sign = self.signs[self.cells[cell]]
        return float(sign.replace(",", ".").replace("−", "-")) if NUMBER.fullmatch(sign) else None

    def with_exit(self, cell: Cell, reward: float) -> Self:
        return self._with_sign(cell, f"{reward:+}".removesuffix(".0"))

    def drawn(self) -> str:
        # An exit is written with its sign, or a row of them might be taken for column numbers.
        signs = ["+" * sign[0].isdigit() + sign.replace(",", ".") for sign in self.signs]
        width = max(len(signs[code]) for code in np.unique(self.cells))
        padded = np.array([sign.rjust(width) for sign in signs], dtype=object)
        return "".join(" ".join(row) + "\n" for row in padded[self.cells].tolist())

    def _with_sign(self, cell: Cell, sign: str) -> Self:
        if self.signs[self.cells[cell]] == sign:
            return self
        signs = self.signs if sign in self.signs else (*self.signs, sign)
        cells = self.cells.copy()
        if sign == "S":  # the start moves
            cells[cells == signs.index(sign)] = EMPTY
        cells[cell] = signs.index(sign)
        return replace(self, cells=cells, signs=signs)._checked()

    def _checked(self) -> Self:
        check_size(self.cells.size, "this map")
        tile_map = TileMap(self.cells, self.signs, self.tiles)
        (lake if self.rules == "lake" else grid).starts_of(tile_map)
        tile_map.jumps()
        return self


@dataclass(frozen=True, eq=False)
class StreetDraft(Draft):
    """A Taxi map. A cell is twice the code of its stand's letter, plus 1 for a wall to its east."""

    BRUSHES = ("floor", "wall", "stand")

    def painted(self, cell: Cell, brush: str) -> Self:
        letter, wall = divmod(int(self.cells[cell]), 2)
        if brush == "wall" and cell.column == self.cells.shape[COLUMN] - 1:
            raise InputError("a wall stands east of its cell, and this is the edge of the map")
        if brush == "stand" and not letter:
            taken = np.unique(self.cells // 2)
            letter = next((ord(x) for x in LETTERS if ord(x) not in taken), 0)
            if not letter:
                raise InputError(f"a Taxi map has at most {len(LETTERS)} stands")
        if brush == "floor":
            letter, wall = (0, wall) if letter else (0, 0)
        cells = self.cells.copy()
        cells[cell] = 2 * letter + (wall or brush == "wall")
        return self if cells[cell] == self.cells[cell] else replace(self, cells=cells)._checked()

    def drawn(self) -> str:
        rows = (
            "".join(chr(cell // 2 or 32) + ":|"[cell % 2] for cell in row)[:-1]
            for row in self.cells.tolist()
        )
        border = f"+{'-' * (2 * self.cells.shape[COLUMN] - 1)}+\n"
        return border + "".join(f"|{row}|\n" for row in rows) + border

    def _checked(self) -> Self:
        if (stands := int(np.count_nonzero(self.cells > 1))) < 2:
            raise InputError("a Taxi map needs at least 2 stands: add another first")
        check_size(count_states(self.cells.size, stands, False), "this Taxi map")
        self.cells[:, -1] &= ~1  # a wall that is now on the edge
        return self


def draft_of(world: World) -> Draft | None:
    """None if the world is not one whose map says all there is to say."""
    layout = world.layout
    if layout is None or world.from_code:
        return None
    ids = np.arange(layout.rows), np.arange(layout.columns)
    if isinstance(layout, TaxiLayout):
        letters = np.array([0, *map(ord, layout.letters)])[layout.tiles]
        return StreetDraft("taxi", 2 * letters + layout.walls, ids)
    if isinstance(layout, TileLayout):
        codes, old, changes = layout.tile_map
        signs = tuple(dict.fromkeys(["F" if layout.rules == "lake" else ".", *old]))
        cells = np.array([signs.index(sign) for sign in old])[codes]
        return TileDraft(layout.rules, cells, ids, signs, changes)
    return None
