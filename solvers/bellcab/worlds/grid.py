"""The textbooks' grids: floor, walls, and exits that pay on entry."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from bellcab import parsing
from bellcab.arrays import Mask
from bellcab.errors import InputError, quote
from bellcab.text import split_cells
from bellcab.worlds.layout import Figure, Layout
from bellcab.worlds.moves import assemble, walk
from bellcab.worlds.options import Option, time_limit
from bellcab.worlds.world import DOWN, LEFT, RIGHT, UP, Words, World, check_size, check_width

ACTIONS = (UP, RIGHT, DOWN, LEFT)
OPTIONS = (
    Option("step_reward", 0.0, parsing.number(), "paid for every move"),
    Option("slip", 0.0, parsing.number(0, 1), "chance of going sideways"),
    time_limit(),
)
SIGNS = {".": "floor", "#": "wall", "S": "start"}
CELL = re.compile(r"[.#Ss]|[-+−]?(\d{1,400}([.,]\d*)?|\.\d+)([eE][-+]?\d+)?")


def grid_world(title: str, rows: list[list[str]], options: Mapping[str, Any]) -> World:
    kinds: dict[str, int] = {}
    tiles = np.array([[kinds.setdefault(cell, len(kinds)) for cell in row] for row in rows])
    signs = [kind.upper() for kind in kinds]
    pays = [0 if s in SIGNS else parsing.number()("an exit", s.replace(",", ".")) for s in signs]
    legend = [
        Figure(SIGNS[sign])
        if sign in SIGNS
        else Figure("exit" if pay >= 0 else "trap", f"{pay:+g}" if pay else "0")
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
        words=Words("Reached an exit", "Fell into a trap"),
        notes=("Every number is an exit, 0 too: floor is a dot.",) if no_floor else (),
    )


def _beside(cells: Mask) -> Mask:
    padded = np.pad(cells, 1)
    return padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]


def read_grid(lines: list[str]) -> list[list[str]]:
    while len(lines) > 1 and _is_title(lines[0]):
        lines = lines[1:]
    commas_are_decimal = all(map(CELL.fullmatch, set(lines[0].split() + lines[-1].split())))
    spaced = commas_are_decimal and len(lines[0].split()) > 1
    if spaced:
        check_size(len(lines) * len(lines[0].split()), "this grid")
    rows = [line.split() for line in lines] if spaced else split_cells(lines)
    check_size(sum(map(len, rows)), "this grid")
    if len(rows[0]) > 2 and rows[0] == [str(column) for column in range(len(rows[0]))]:
        raise InputError("row 1 numbers the columns: delete it, or if they are exits, write +0")
    for number, row in enumerate(rows, 1):
        stray = next((cell for cell in dict.fromkeys(row) if not CELL.fullmatch(cell)), None)
        if stray is not None:
            raise InputError(
                f"{quote(stray) if stray else 'the blank'} at row {number}, column "
                f"{row.index(stray) + 1} is not a grid cell: use . for floor, # for a wall, "
                "S, or a number for an exit, with spaces between them"
            )
        check_width(number, row, rows[0])
    return rows


def _is_title(line: str) -> bool:
    """It has a word in it, and is not mostly cells."""
    words = re.findall(r"[^\s,;\"]+", line)
    cells = sum(bool(CELL.fullmatch(word)) for word in words)
    return bool(re.search(r"[^\W\d]{2}", line)) and 2 * cells <= len(words)
