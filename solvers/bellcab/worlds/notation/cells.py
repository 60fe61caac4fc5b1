"""Grids: cells that stand apart, each a sign or a number."""

import re

from bellcab.errors import InputError, quote
from bellcab.text import split_cells
from bellcab.worlds.world import check_size, check_width

CELL = re.compile(r"[.#Ss]|[-+−]?(\d{1,400}([.,]\d*)?|\.\d+)([eE][-+]?\d+)?")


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
