"""How a world's states are laid out on a grid, and what stands in each cell."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bellcab.mdp.arrays import Ints, Mask

Indices = Sequence[int] | Ints


def span_around(total: int, room: int, focus: int) -> range:
    """As many of `total` items as there is room for, with the focus in the middle."""
    room = max(1, min(total, room))
    first = min(max(focus - room // 2, 0), total - room)
    return range(first, first + room)


class Sprite(NamedTuple):
    """Something to draw: it is named in the assets' `sprites.toml`."""

    name: str
    label: str = ""
    colour: int = 0  # which of the stand colours it takes


class Move(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    done: bool


class Place(NamedTuple):
    slice: int
    row: int
    column: int


class Axes(NamedTuple):
    """What is counted along each side of a chart, and by an action."""

    across: str
    up: str  # empty, if there is one count alone
    action: str
    amounts: tuple[int, ...]  # by action


class Layout:
    """One state a cell. Worlds with more to a state than a position stack several slices."""

    axes: Axes | None = None  # if it is drawn as a chart, and not as a map

    def __init__(self, tiles: Ints, legend: list[Sprite], blank: Mask) -> None:
        self.rows, self.columns = tiles.shape
        self.tiles = tiles  # indices into the legend
        self.legend = legend
        self.blank = blank  # cells in which the agent never acts, so that they have no value
        self.choiceless = blank  # those, and the exits that any action takes
        self.walls = np.zeros(tiles.shape, dtype=bool)  # on the east side of each cell
        self.slice_shape = (1, 1)  # `p` steps along the first axis, `d` along the second

    @property
    def n_slices(self) -> int:
        return self.slice_shape[0] * self.slice_shape[1]

    def states(
        self, slice_: int, rows: Indices | None = None, columns: Indices | None = None
    ) -> Ints:
        """The state of each cell of a slice, or of some of its rows and columns."""
        row = np.arange(self.rows) if rows is None else np.asarray(rows)
        column = np.arange(self.columns) if columns is None else np.asarray(columns)
        return self.state_of(row[:, None] * self.columns + column, slice_)

    def state_at(self, place: Place) -> int:
        return int(self.states(place.slice, [place.row], [place.column])[0, 0])

    def state_of(self, cells: Ints, slice_: Ints | int) -> Ints:
        return cells

    @cached_property
    def landmarks(self) -> list[tuple[int, int]]:
        """The cells of the rarer kinds, which a picture of the whole map should not miss."""
        counts = np.bincount(self.tiles.ravel())
        rare = (counts <= 4)[self.tiles] & (self.tiles != counts.argmax())
        return [(row, column) for row, column in np.argwhere(rare)[:60].tolist()]

    def locate(self, state: int) -> Place:
        return Place(0, *divmod(state, self.columns))

    def ahead(self, place: Place, heading: tuple[int, int]) -> Place:
        """Where a step leads if nothing slips: nowhere else, if a wall or the edge is there."""
        row, column = place.row + heading[0], place.column + heading[1]
        inside = 0 <= row < self.rows and 0 <= column < self.columns
        if not inside or (heading[1] and self.walls[row, min(column, place.column)]):
            return place
        there = Place(place.slice, row, column)
        return place if self.tile(there).name == "wall" else there

    def tile(self, place: Place) -> Sprite:
        return self.legend[int(self.tiles[place.row, place.column])]

    def agent(self, state: int) -> Sprite:
        return Sprite("walker", "@")

    def target(self, state: int) -> Place | None:
        """Where the player has to get to next, if that is one place."""
        goals = [Place(0, *cell) for cell in self.landmarks]
        goals = [place for place in goals if self.tile(place).name in ("goal", "exit")]
        return goals[0] if len(goals) == 1 else None

    def action_at_hand(self, state: int) -> int | None:
        """The action that `enter` takes in play."""
        return None

    def remark(self, move: Move) -> str:
        return ""

    def describe(self, state: int) -> str:
        place = self.locate(state)
        parts = [f"row {place.row}, column {place.column}", self.slice_name(place.slice)]
        return ", ".join(filter(None, parts))

    def slice_name(self, slice_: int) -> str:
        return ""

    def slice_labels(self) -> tuple[list[str], list[str]]:
        """Short names for the places along each axis of `slice_shape`."""
        return [""], [""]

    def slice_note(self, slice_: int) -> str:
        return ""

    def tour(self) -> list[int]:
        """States worth watching, in the order in which value comes to their slices."""
        return []


class ChartLayout(Layout):
    """States that are one count or two. The first of two rises up the chart."""

    axes: Axes

    def __init__(self, blank: Mask, axes: Axes) -> None:
        super().__init__(blank.astype(int), [Sprite("floor"), Sprite("exit")], blank)
        self.axes = axes

    def state_of(self, cells: Ints, slice_: Ints | int) -> Ints:
        down, across = np.divmod(cells, self.columns)
        return np.asarray((self.rows - 1 - down) * self.columns + across)

    def locate(self, state: int) -> Place:
        return Place(0, self.rows - 1 - state // self.columns, state % self.columns)

    def describe(self, state: int) -> str:
        up, across = divmod(state, self.columns)
        if not self.axes.up:
            return f"{self.axes.across} {across}"
        return f"{up} {self.axes.up}, {across} {self.axes.across.removeprefix('cars ')}"
