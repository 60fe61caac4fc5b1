"""Taxi as a world: its map notation, its slices and its words."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bellcab.mdp.arrays import Ints
from bellcab.mdp.model import Model
from bellcab.parsing import Flag, Share
from bellcab.worlds.kinds.taxi_rules import (
    DROP_OFF,
    HEADINGS,
    ILLEGAL,
    PICK_UP,
    Streets,
    count_states,
    taxi_model,
    with_fickle_passenger,
)
from bellcab.worlds.layout import Layout, Move, Place, Sprite
from bellcab.worlds.options import TIME_LIMIT, Option
from bellcab.worlds.world import Action, Words, World, check_size

OPTIONS = (
    Option("is_rainy", False, Flag, "moves may skid sideways"),
    Option("rainy_probability", 0.8, Share, "chance of no skid", "is_rainy"),
    Option("fickle_passenger", False, Flag, "the destination may change once"),
    Option("fickle_probability", 0.3, Share, "chance of that", "fickle_passenger"),
    TIME_LIMIT,
)
ACTIONS = (
    *map(Action, ("south", "north", "east", "west"), "↓↑→←", HEADINGS.values()),
    Action("pick-up", "P", key="p"),
    Action("drop-off", "D", key="d"),
)
TASK = "The taxi must fetch its passenger and take them home, in as few steps as it can."
WORDS = Words(
    "Delivered", "", "delivers {} of fares", "delivers {} of {} fares", "fare", "drive", TASK
)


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
    return World(
        title + (", rain" if options["is_rainy"] else "") + (", fickle" if fickle else ""),
        model,
        ACTIONS,
        TaxiLayout(streets, fickle, options["is_rainy"]),
        time_limit=options["max_episode_steps"],
        words=WORDS,
        hidden_copies=1 + fickle,
    )


class TaxiLayout(Layout):
    """A slice for each passenger place and destination."""

    def __init__(self, streets: Streets, fickle: bool, rainy: bool) -> None:
        tiles = np.zeros(streets.walls.shape, dtype=int)
        tiles.flat[streets.stands] = np.arange(len(streets.stands)) + 1
        spare = iter(range(4, 30))
        self.colours = ["RGYB".index(x) if x in "RGYB" else next(spare) for x in streets.letters]
        legend = [
            Sprite("wet-road" if rainy else "road"),
            *map(Sprite, ["stand"] * 26, streets.letters, self.colours),
        ]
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

    def tile(self, place: Place) -> Sprite:
        passenger, destination = self._fare(place.slice)
        stand = int(self.tiles[place.row, place.column]) - 1
        figure = super().tile(place)
        if stand == passenger:
            return figure._replace(name="passenger")
        return figure._replace(name="destination") if stand == destination else figure

    def agent(self, state: int) -> Sprite:
        passenger, destination = self._fare(self.locate(state).slice)
        name, label = ("taxi-occupied", "@") if passenger == self.aboard else ("taxi", "T")
        return Sprite(name, label, colour=self.colours[destination])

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
