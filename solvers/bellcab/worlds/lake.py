"""FrozenLake, on any map."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from bellcab import parsing
from bellcab.errors import InputError, quote
from bellcab.model import Model
from bellcab.worlds.layout import Figure, Layout
from bellcab.worlds.moves import assemble, walk
from bellcab.worlds.options import Option, time_limit
from bellcab.worlds.world import DOWN, LEFT, RIGHT, UP, Words, World, check_size, check_width

LETTERS = "SFHG"
START, FROZEN, HOLE, GOAL = range(4)
LEGEND = [Figure("ice-start"), Figure("ice"), Figure("hole"), Figure("goal")]
ACTIONS = (LEFT, DOWN, RIGHT, UP)


def _schedule(name: str, raw: Any) -> tuple[float, ...]:
    items = re.findall(r"[^\s,;()\[\]]+", parsing.as_text(raw))
    if len(items) != 3:
        raise InputError(
            f"{name} is three rewards, for goal, hole and ice (1,0,0), not {quote(raw)}"
        )
    return tuple(parsing.number()(name, item) for item in items)


OPTIONS = (
    Option("is_slippery", True, parsing.flag, "moves may slip sideways"),
    Option("success_rate", 1 / 3, parsing.number(0, 1), "chance of no slip", "is_slippery"),
    Option("reward_schedule", (1, 0, 0), _schedule, "rewards for goal, hole, ice"),
    time_limit(),
)


def lake_world(
    title: str, rows: list[str], options: Mapping[str, Any], model: Model | None = None
) -> World:
    """`model` is Gymnasium's own table, where there is one."""
    letters = np.frombuffer("".join(rows).encode(), dtype=np.uint8).reshape(len(rows), -1)
    tiles = np.select([letters == ord(letter) for letter in LETTERS], list(range(4)), FROZEN)
    ends = tiles >= HOLE
    if model is None:
        goal, hole, ice = options["reward_schedule"]
        pay = np.array([ice, ice, hole, goal], dtype=float)[tiles]
        on_course = options["success_rate"] if options["is_slippery"] else 1.0
        moves = walk(ACTIONS, on_course, pay, ends, solid=np.zeros_like(ends))
        model = assemble(moves, starts=tiles == START, goal=tiles == GOAL)
    return World(
        title,
        model,
        ACTIONS,
        Layout(tiles, LEGEND, blank=ends),
        time_limit=options["max_episode_steps"],
        words=Words(failure="Fell into a hole"),
    )


def read_lake(lines: list[str]) -> list[str]:
    """Rows of S, F, H and G: bare, pasted from Python, or saved from a spreadsheet."""
    text = "\n".join(lines)
    if opening := re.search(r"\[\s*\[?\s*b?[\"']|\(\s*[\"']", text):
        lines = _pasted_rows(text[opening.start() :])
    typed = [re.findall(r"[^\s,;/\"']+", line) for line in lines]
    while len(typed) > 1 and _is_title(typed[0], typed[-1]):
        del typed[0]
    if len(typed) == 1 and all(len(word) > 1 for word in typed[0]):
        typed = [[word] for word in typed[0]]  # SFFF/FHFH/...
    rows = ["".join(words).upper() for words in typed if words]
    check_size(sum(map(len, rows)), "this lake")
    for number, row in enumerate(rows, 1):
        if stray := re.search(r"[^SFHG]", row):
            raise InputError(
                f"{quote(stray[0])} at row {number}, column {stray.start() + 1} "
                "is not a lake letter: use S, F, H or G"
            )
        check_width(number, row, rows[0])
    if not any("S" in row for row in rows):
        raise InputError("the lake has no S: mark where to start")
    return rows


def _pasted_rows(text: str) -> list[str]:
    """A list of strings has a row in each string; a list of lists has one in each list."""
    text = re.sub(r"#.*|\bdtype=.*", "", text)
    strings = re.compile(r"[\"']([^\"'\n]*)[\"']")
    if re.search(r"[^\s,b()\[\]]", strings.sub("", text)):
        raise InputError("a pasted lake must hold quoted rows and nothing else: check the quotes")
    if text.count("[") > 1:
        return [row for part in text.split("]") if (row := "".join(strings.findall(part)))]
    return strings.findall(text)


def _is_title(words: list[str], last_row: list[str]) -> bool:
    """A line of prose, and not a row with a slip of the finger in it."""
    text, width = "".join(words), len("".join(last_row))
    if 2 * sum(map(text.upper().count, LETTERS)) > len(text):
        return False
    return len(text) != width or not (text.isupper() or text.islower())
