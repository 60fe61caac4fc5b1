"""Taxi maps, as Gymnasium draws them."""

import re

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.worlds.kinds.taxi_rules import Streets, count_states
from bellcab.worlds.world import check_size, check_width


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
