"""Policies drawn as arrows, letters or words."""

import re
from typing import NamedTuple

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.mdp.arrays import Floats
from bellcab.worlds.world import Action

_WAYS = {
    (-1, 0): "↑ ⬆ ▲ ⇧ ^ u up n north",
    (1, 0): "↓ ⬇ ▼ ⇩ v d down s south",
    (0, -1): "← ⬅ ◀ ◄ ⇦ < <- l left w west",
    (0, 1): "→ ➡ ▶ ► ⇨ > -> r right e east",
}
_HEADINGS = {sign: way for way, signs in _WAYS.items() for sign in signs.split()}
_OTHERS = {"p": "p", "pick": "p", "pickup": "p", "pick-up": "p"}
_OTHERS |= {"drop": "d", "dropoff": "d", "drop-off": "d"}
_GAP = re.compile(r"hole|goal|wall|cliff|exit|none|end|[hgxctfo#*.·_■█□-]|--+")


class Arrows(NamedTuple):
    rows: list[list[str]]


def is_sign(cell: str) -> bool:
    return cell in _HEADINGS or cell in _OTHERS or bool(_GAP.fullmatch(cell))


def cells_of(line: str) -> list[str]:
    """Without brackets, quotes or rules. Signs that stand close up are parted."""
    cells = re.findall(r"[^\s,;|\[\]()'\"\ufe0f]+", line.lower())
    close_up = len(cells) == 1 and not is_sign(cells[0]) and all(map(is_sign, cells[0]))
    return list(cells[0]) if close_up and not _is_word(cells[0], line) else cells


def _is_word(cell: str, line: str) -> bool:
    """Such as "Done" or "result", whose letters are all signs, but of two alphabets."""
    mixed = set(cell) & set("ulro") and set(cell) & set("new")
    return bool(mixed or re.match(r"\s*[A-Z][a-z]{2}", line))


def read_arrows(text: str) -> Arrows | None:
    """None unless the text's last table is rows of signs, of which several are moves."""
    rows: list[list[str]] = []
    for line in reversed(text.splitlines()):
        if line.strip(" \t|+=-[]"):
            cells = cells_of(line)
            if cells and all(map(is_sign, cells)):
                rows.append(cells)
            elif rows or re.search(r"\d", line):
                break
    return Arrows(rows[::-1]) if sum(c in _HEADINGS for row in rows for c in row) > 1 else None


def as_actions(drawn: Arrows, actions: tuple[Action, ...]) -> Floats:
    """In the shape that they were drawn in, with NaN for a hole or a wall."""
    used = {cell for row in drawn.rows for cell in row}
    by_letter, by_compass = bool(used & {"u", "l", "r"}), bool(used & {"n", "e", "w"})
    meanings: dict[object, int] = {a.heading or a.key: n for n, a in enumerate(actions)}

    def number(cell: str) -> float:
        if _GAP.fullmatch(cell) or (cell == "s" and not by_compass):  # the start, then
            return np.nan
        drops = cell == "d" and not by_letter and "d" in meanings
        if (meant := "d" if drops else _OTHERS.get(cell) or _HEADINGS[cell]) not in meanings:
            raise InputError(f"{quote(cell)} is not an action of this world")
        return meanings[meant]

    if len({len(row) for row in drawn.rows}) > 1:  # a long list, over several lines
        return np.array([number(cell) for row in drawn.rows for cell in row])
    return np.array([[number(cell) for cell in row] for row in drawn.rows], dtype=float)
