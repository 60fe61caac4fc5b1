"""Jack's car rental: example 4.2 of Sutton and Barto.

state = (cars + 1)·first + second, the cars at each lot in the evening. Action a moves a − 5 cars
from the first to the second. An outcome pays what a day that ends so earns on average.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bellcab.mdp.arrays import Floats
from bellcab.mdp.model import Model
from bellcab.parsing import Number, whole_between
from bellcab.worlds.layout import Axes, ChartLayout
from bellcab.worlds.options import TIME_LIMIT, Option
from bellcab.worlds.world import Action, Words, World

OPTIONS = (
    Option("cars", 20, whole_between(1, 30), "the most that a lot holds"),
    Option("move_cost", 2.0, Number, "for each car that is moved"),
    TIME_LIMIT,
)
MOVES, RENT = range(-5, 6), 10
REQUESTS, RETURNS = (3, 4), (3, 2)  # a day, on average, at each lot
TASK = "Each night, move up to 5 cars between two lots. A car that is rented out earns 10."


def car_rental_world(options: Mapping[str, Any]) -> World:
    size = options["cars"] + 1
    n, (first, second) = size * size, np.divmod(np.arange(size * size), size)
    (p1, rent1), (p2, rent2) = (_day(size, *means) for means in zip(REQUESTS, RETURNS, strict=True))
    chances, rewards, after, counts = [], [], [], []
    for moved in MOVES:
        possible = (first >= moved) & (second >= -moved)
        one, two = (first - moved).clip(0, size - 1), (second + moved).clip(0, size - 1)
        chance = (p1[one, :, None] * p2[two, None, :]).reshape(n, n)
        rents = (rent1[one, :, None] + rent2[two, None, :]).reshape(n, n)
        listed = possible[:, None] | np.eye(n, dtype=bool)  # a missing action stays put, for −∞
        chances.append(np.where(possible[:, None], chance, 1.0)[listed])
        pay = np.where(possible[:, None], rents - options["move_cost"] * abs(moved), -np.inf)
        rewards.append(pay[listed])
        after.append(np.broadcast_to(np.arange(n, dtype=np.int32), (n, n))[listed])
        counts.append(np.where(possible, n, 1))
    model = Model(
        np.append(0, np.cumsum(counts)).astype(np.int32),
        np.concatenate(chances),
        np.concatenate(after),
        np.concatenate(rewards),
        done=np.zeros(np.sum(counts), dtype=bool),
        start=np.full(n, 1 / n),
        goal=np.zeros(n, dtype=bool),
    )
    names = [f"{abs(m)} to {'second' if m > 0 else 'first'}" if m else "move none" for m in MOVES]
    axes = Axes("cars at second", "cars at first", "cars moved to second", tuple(MOVES))
    return World(
        "Jack's car rental",
        model,
        tuple(Action(name, str(moved)) for name, moved in zip(names, MOVES, strict=True)),
        ChartLayout(np.zeros((size, size), dtype=bool), axes),
        gamma=0.9,
        time_limit=options["max_episode_steps"],
        words=Words(episode="season", task=TASK),
    )


def _day(size: int, requests: float, returns: float) -> tuple[Floats, Floats]:
    """By cars in the morning and in the evening: its chance, and the mean rent of such a day."""
    chance, rent = np.zeros((2, size, size))
    for cars in range(size):
        for rented, asked in enumerate(_poisson(requests, cars)):
            left = cars - rented
            evenings = asked * _poisson(returns, size - 1 - left)
            chance[cars, left:] += evenings
            rent[cars, left:] += evenings * RENT * rented
    return chance, rent / chance


def _poisson(mean: float, most: int) -> Floats:
    """The chances of 0, 1, … `most`, of which the last has all the tail."""
    chances = np.exp(-mean) * np.cumprod(np.append(1.0, mean / np.arange(1, most + 60)))
    return np.append(chances[:most], chances[most:].sum())
