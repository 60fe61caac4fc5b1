"""Taxi as a world: its map notation, its slices and its words."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from bellcab import parsing
from bellcab.arrays import Ints
from bellcab.errors import InputError, quote
from bellcab.model import Model
from bellcab.worlds.layout import Figure, Layout, Place
from bellcab.worlds.options import Option, time_limit
from bellcab.worlds.taxi_rules import (
    DROP_OFF,
    HEADINGS,
    ILLEGAL,
    PICK_UP,
    Streets,
    count_states,
    taxi_model,
    with_fickle_passenger,
)
from bellcab.worlds.world import Action, Move, Words, World, check_size, check_width

OPTIONS = (
    Option("is_rainy", False, parsing.flag, "moves may skid sideways"),
    Option("rainy_probability", 0.8, parsing.number(0, 1), "chance of no skid", "is_rainy"),
    Option("fickle_passenger", False, parsing.flag, "the destination may change once"),
    Option("fickle_probability", 0.3, parsing.number(0, 1), "chance of that", "fickle_passenger"),
    time_limit(),
)
ACTIONS = (
    *map(Action, ("south", "north", "east", "west"), "↓↑→←", HEADINGS.values()),
    Action("pick-up", "P", key="p"),
    Action("drop-off", "D", key="d"),
)
WORDS = Words("Delivered", "", "delivers {} of fares", "delivers {} of {} fares", "fare", "drive")


def taxi_world(
    title: str, streets: Streets, options: Mapping[str, Any], model: Model | None = None
) -> World:
    """`model` is Gymnasium's own table, where there is one."""
    fickle = options["fickle_passenger"]
    check_size(count_states(streets.walls.size, len(streets.stands), fickle), "this Taxi map")
    if model is None:
        model = taxi_model(streets, options["rainy_probability"] if options["is_rainy"] else None)
    if fickle:
        model = with_fickle_passenger(model, streets, options["fickle_probability"])
    layout = TaxiLayout(streets, fickle)
    return World(
        title + (", rain" if options["is_rainy"] else "") + (", fickle" if fickle else ""),
        model,
        ACTIONS,
        layout,
        time_limit=options["max_episode_steps"],
        words=WORDS,
        remark=layout.remark,
        hidden_copies=1 + fickle,
    )


def read_streets(lines: list[str]) -> Streets:
    """Gymnasium's drawing. Its borders, and anything above or below them, say nothing."""
    drawn = [number for number, line in enumerate(lines) if line.count("|") > 1]
    tops = [number for number, line in enumerate(lines) if re.search(r"\+-+\+", line)]
    first = tops[0] + 1 if tops and tops[0] < drawn[0] else drawn[0]
    last = tops[-1] - 1 if tops and tops[-1] > drawn[-1] else drawn[-1]
    rows = []
    for number, line in enumerate(lines[first : last + 1], 1):
        if line.count("|") < 2:
            raise InputError(f"row {number} of the Taxi map must start and end with |")
        rows.append(line[line.index("|") + 1 : line.rindex("|")])
    check_size(count_states(sum((len(row) + 1) // 2 for row in rows), 2, False), "this Taxi map")

    walls, places = [], dict[str, tuple[int, int]]()
    for r, row in enumerate(rows):
        if stray := re.search(r"[^A-Za-z:|\s]", row):
            raise InputError(
                f"{quote(stray[0])} in row {r + 1} is not part of a Taxi map: "
                "use a letter or a space for a cell, and : or | between cells"
            )
        cells = re.split(r"[:|]", row)
        walls.append([gap == "|" for gap in re.findall(r"[:|]", row)] + [False])
        check_width(r + 1, cells, walls[0])
        for c, letter in ((c, cell.strip().upper()) for c, cell in enumerate(cells)):
            if len(letter) > 1:
                raise InputError(f"row {r + 1} needs : or | between the letters {quote(letter)}")
            if letter in places:
                was_r, was_c = places[letter]
                raise InputError(
                    f"stand {letter} is at row {was_r + 1}, column {was_c + 1} and again at "
                    f"row {r + 1}, column {c + 1}: give each stand its own letter"
                )
            if letter:
                places[letter] = r, c
    if len(places) < 2:
        raise InputError(f"a Taxi map needs 2 to 26 stands, not {len(places)}: add letters")
    stands = [r * len(walls[0]) + c for r, c in places.values()]
    return Streets(np.array(walls), stands, "".join(places))


class TaxiLayout(Layout):
    """A slice for each passenger place and destination."""

    def __init__(self, streets: Streets, fickle: bool) -> None:
        tiles = np.zeros(streets.walls.shape, dtype=int)
        tiles.flat[streets.stands] = np.arange(len(streets.stands)) + 1
        spare = iter(range(4, 30))
        self.colours = ["RGYB".index(x) if x in "RGYB" else next(spare) for x in streets.letters]
        legend = [Figure("road"), *map(Figure, ["stand"] * 26, streets.letters, self.colours)]
        super().__init__(tiles, legend, blank=np.zeros_like(streets.walls))
        self.walls, self.letters, self._stands = streets.walls, streets.letters, streets.stands
        self.aboard = len(self.letters)
        self.slice_shape = ((self.aboard + 1) * (1 + fickle), self.aboard)
        self._per_cell = (self.aboard + 1) * self.aboard
        self._observations = self._per_cell * tiles.size

    def state_of(self, cells: Ints, slice_: Ints | int) -> Ints:
        undecided, fare = divmod(slice_, self._per_cell)
        return cells * self._per_cell + fare + undecided * self._observations

    def locate(self, state: int) -> Place:
        undecided, observation = divmod(state, self._observations)
        cell, fare = divmod(observation, self._per_cell)
        return Place(undecided * self._per_cell + fare, *divmod(cell, self.columns))

    def tile(self, place: Place) -> Figure:
        passenger, destination = self._fare(place.slice)
        stand = int(self.tiles[place.row, place.column]) - 1
        figure = super().tile(place)
        if stand == passenger:
            return figure._replace(sprite="passenger")
        return figure._replace(sprite="destination") if stand == destination else figure

    def agent(self, state: int) -> Figure:
        passenger, destination = self._fare(self.locate(state).slice)
        sprite = "taxi-occupied" if passenger == self.aboard else "taxi"
        return Figure(sprite, colour=self.colours[destination])

    def target(self, state: int) -> Place:
        slice_ = self.locate(state).slice
        passenger, destination = self._fare(slice_)
        cell = self._stands[destination if passenger == self.aboard else passenger]
        return Place(slice_, *divmod(cell, self.columns))

    def action_at_hand(self, state: int) -> int:
        passenger, _ = self._fare(self.locate(state).slice)
        return DROP_OFF if passenger == self.aboard else PICK_UP

    def slice_name(self, slice_: int) -> str:
        passenger, destination = self._fare(slice_)
        where = "in the taxi," if passenger == self.aboard else self.letters[passenger]
        doubt = "?" if slice_ >= self._per_cell else ""
        return f"{where} to {self.letters[destination]}{doubt}"

    def slice_labels(self) -> tuple[list[str], list[str]]:
        places = [*(f"at {letter}" for letter in self.letters), "aboard"]
        places += [f"{place}?" for place in places]
        return places[: self.slice_shape[0]], [f"to {letter}" for letter in self.letters]

    def slice_note(self, slice_: int) -> str:
        passenger, destination = self._fare(slice_)
        if passenger == destination:
            return "no fare starts here"
        return "may change mind" if slice_ >= self._per_cell else ""

    def tour(self) -> list[int]:
        # On Gymnasium's map: "in the taxi, to R", then state 328 in "Y to R".
        row, column = min(3, self.rows - 1), min(1, self.columns - 1)
        undecided = self.n_slices - self._per_cell
        slices = (self.aboard * self.aboard, undecided + min(2, self.aboard - 1) * self.aboard)
        return [self.state_at(Place(slice_, row, column)) for slice_ in slices]

    def remark(self, move: Move) -> str:
        passenger, destination = self._fare(self.locate(move.state).slice)
        left_at, bound_for = self._fare(self.locate(move.next_state).slice)
        aboard = passenger == self.aboard
        if move.action == PICK_UP and move.reward == ILLEGAL:
            return "already aboard" if aboard else "no passenger here"
        if move.action == DROP_OFF and move.reward == ILLEGAL:
            return "this is not a stand" if aboard else "nobody is aboard"
        if move.action == PICK_UP:
            return f"on to {self.letters[destination]}"
        if move.action == DROP_OFF and not move.done:
            return f"wrong stand, waits at {self.letters[left_at]}"
        return f"now wants {self.letters[bound_for]}" if bound_for != destination else ""

    def _fare(self, slice_: int) -> tuple[int, int]:
        """The passenger's place and the destination."""
        return divmod(slice_ % self._per_cell, self.aboard)
