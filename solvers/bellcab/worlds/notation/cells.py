"""Grids: cells that stand apart, each a sign or a number."""

import re
from collections.abc import Collection
from functools import partial

from bellcab.errors import InputError, quote
from bellcab.text import split_cells
from bellcab.worlds.kinds.tiles import NUMBER
from bellcab.worlds.world import check_size, check_width


def read_grid(lines: list[str], signs: Collection[str]) -> list[list[str]]:
    """Rows of numbers and of these signs. A letter that is no sign may be one in the other case."""
    is_cell = partial(_is_cell, signs)

    def close_up(line: str) -> bool:
        return len(line.strip()) == len(lines[-1].strip()) and _are_signs(line.strip(), signs)

    while len(lines) > 1 and _is_title(lines[0], signs) and not close_up(lines[0]):
        lines = lines[1:]
    commas_are_decimal = all(map(is_cell, set(lines[0].split() + lines[-1].split())))
    spaced = commas_are_decimal and len(lines[0].split()) > 1
    if spaced:
        check_size(len(lines) * len(lines[0].split()), "this grid")
    rows = [line.split() for line in lines] if spaced else split_cells(lines)
    if all(len(row) == 1 and _are_signs(row[0], signs) for row in rows):  # written close up
        check_size(sum(len(row[0]) for row in rows), "this grid")
        rows = [list(row[0]) for row in rows]
    check_size(sum(map(len, rows)), "this grid")
    if len(rows[0]) > 2 and rows[0] == [str(column) for column in range(len(rows[0]))]:
        raise InputError("row 1 numbers the columns: delete it, or if they are exits, write +0")
    for number, row in enumerate(rows, 1):
        stray = next((cell for cell in dict.fromkeys(row) if not is_cell(cell)), None)
        if stray is not None:
            raise InputError(
                f"{quote(stray) if stray else 'the blank'} at row {number}, column "
                f"{row.index(stray) + 1} is not a grid cell: use . for floor, # for a wall, "
                "S, H, ~, $ or a number for an exit, with spaces between them"
            )
        check_width(number, row, rows[0])
    other_case = {sign.swapcase(): sign for sign in signs if sign.swapcase() not in signs}
    return [list(map(other_case.get, row, row)) for row in rows]


def _are_signs(text: str, signs: Collection[str]) -> bool:
    return all(sign in signs or sign.swapcase() in signs for sign in set(text))


def _is_cell(signs: Collection[str], text: str) -> bool:
    return (len(text) == 1 and _are_signs(text, signs)) or bool(NUMBER.fullmatch(text))


def _is_title(line: str, signs: Collection[str]) -> bool:
    """It has a word in it, and is not mostly cells."""
    words = re.findall(r"[^\s,;\"]+", line)
    cells = sum(_is_cell(signs, word) for word in words)
    return bool(re.search(r"[^\W\d]{2}", line)) and 2 * cells <= len(words)
