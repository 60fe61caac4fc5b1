"""What a sheet's headings say its columns hold."""

import re
from typing import Any

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.files.sheets import Sheet
from bellcab.worlds.world import Action

NAMES = {
    "values": ("values", "value", "v", "v_table", "value_table", "value_function"),
    "q": ("q", "qtable", "q_table", "q_values"),
    "policy": ("policy", "pi", "action", "actions", "best_action", "argmax", "greedy", "best"),
}
COORDINATES = {
    "row": r"(taxi.?)?row|r|i",
    "column": r"(taxi.?)?col(umn)?|c|j",
    "passenger": r"pass(enger)?(.?(loc(ation)?|idx|index))?",
    "destination": r"dest(ination)?(.?(loc(ation)?|idx|index))?",
}
COMPASS = {"north": "up", "south": "down", "east": "right", "west": "left"}


def split_by_heading(sheet: Sheet) -> dict[str, Any] | None:
    """The tables in a sheet by kind, each with the columns that say which state a row is for.

    None if the headings do not say.
    """
    if {"<", "^", "v"} <= set(sheet.header):  # an arrow, and not V
        sheet = sheet._replace(header=["↓" if name == "v" else name for name in sheet.header])
    header = sheet.header
    if header[-3:-1] == ["state", "action"] and len(np.unique(sheet.numbers[:, -3])) < len(
        sheet.numbers
    ):
        return {"table": {(s, a): q for s, a, q in sheet.numbers[:, -3:].tolist()}}
    named = {
        kind: [header.index(name)]
        for kind in ("values", "policy")
        for name in NAMES[kind][::-1]
        if name in header
    }
    taken = [n for n, name in enumerate(header) if name in NAMES["values"] + NAMES["policy"]]
    keys = _key_columns(sheet, bool(named), taken)
    placing = {*keys.values(), *_coordinates(header).values()}
    rest = [
        n
        for n, name in enumerate(header)
        if name not in ("", "index") and n not in placing and n not in taken
    ]
    if named:  # beside those, only columns that say so are Q
        rest = [n for n in rest if header[n].startswith("q") or _may_name_an_action(header[n])]
    if len(rest) > 1 and named:
        named["q"] = rest
        if "best" in header and _repeats_the_maximum(sheet, header.index("best"), rest):
            named = {kind: at for kind, at in named.items() if at != [header.index("best")]}
    elif rest and keys and not named:
        named["table"] = rest
    elif keys and not named:
        raise InputError("the file has a column of states, but no numbers beside it")

    def part(columns: list[int]) -> Sheet:
        places = {name: sheet.numbers[:, n] for name, n in keys.items()}
        return Sheet(sheet.numbers[:, columns], [header[n] for n in columns], {}, keys=places)

    return {kind: part(columns) for kind, columns in named.items()} or None


def column_order(header: list[str], actions: tuple[Action, ...]) -> list[int] | None:
    """The column of each action, or of each number that the headings count; None if unsaid."""
    words = [re.findall(r"[^\W\d_]+|\d{1,9}|[←↑→↓<>^]", name) for name in header]
    if len(header) == len(actions):
        meant = [_actions_meant(each, actions) for each in words]
        for _ in actions:  # D is for drop-off once S has taken south
            sure = [each for each in meant if len(each) == 1]
            meant = [each if each in sure else each.difference(*sure) for each in meant]
        if all({action} in meant for action in range(len(actions))):
            return [meant.index({action}) for action in range(len(actions))]
        if any(each and column not in each for column, each in enumerate(meant)):
            names = ", ".join(action.name for action in actions)
            raise InputError(
                f"cannot tell the actions from the headings {quote(', '.join(header), 80)}: "
                f"head the columns {names}"
            )
    numbers = [int(each[-1]) if each and each[-1].isdecimal() else -2 for each in words]
    counted = sorted(numbers) in (list(range(base, len(header) + base)) for base in (0, 1))
    return np.argsort(numbers).tolist() if counted else None


def _actions_meant(words: list[str], actions: tuple[Action, ...]) -> set[int]:
    """The actions that a heading may stand for: by name, by sign or by initial."""
    opposite = {new: old for old, new in COMPASS.items()} | COMPASS
    typed = dict(zip("←↑→↓", "<^>v", strict=True))
    words = words[1:] if len(words) > 1 and words[0] in ("q", "a", "action", "move") else words
    words = words[1:] if len(words) > 1 and words[0] == "s" else words  # Q(s, left)
    said, meant = "".join(word for word in words if not word.isdecimal()), set()
    for number, action in enumerate(actions):
        name = re.sub(r"[\W\d]", "", action.name)
        names = {name, opposite.get(name, name), action.name.partition("-")[0]}
        signs = {action.sign.lower(), typed.get(action.sign), *(each[0] for each in names)}
        if (action.heading or action.key) and said in names | signs:
            meant.add(number)
    return meant


def _may_name_an_action(name: str) -> bool:
    words = "|".join([*COMPASS, *COMPASS.values(), "pick.*|drop.*"])
    return bool(re.fullmatch(rf"(a|action)?[ _]?(\d+|{words}|[udlrnsewp←↑→↓<>^])", name))


def _repeats_the_maximum(sheet: Sheet, column: int, q_columns: list[int]) -> bool:
    return np.allclose(sheet.numbers[:, column], sheet.numbers[:, q_columns].max(axis=1))


def _coordinates(header: list[str]) -> dict[str, int]:
    found = {
        key: n
        for key, pattern in COORDINATES.items()
        for n, name in reversed(list(enumerate(header)))
        if re.fullmatch(pattern, name)
    }
    return found if {"row", "column"} <= found.keys() else {}


def _key_columns(sheet: Sheet, named: bool, taken: list[int]) -> dict[str, int]:
    """The columns that say which state a row is for: `state`, or some of `COORDINATES`."""
    header = sheet.header
    for name in ("state", "s") if "n" not in header else ("state",):  # S may be south
        if name in header:
            return {"state": header.index(name)}
    if coordinates := _coordinates(header):
        return coordinates
    if {"x", "y"} <= set(header):
        raise InputError(
            "x and y may be counted in several ways: head them col and row, from the top"
        )
    others = [
        n for n, name in enumerate(header) if n not in taken and not _may_name_an_action(name)
    ]
    counting = [
        n
        for n in others
        if (named or header[n] in ("", "index"))
        and len(sheet.numbers) > 1
        and np.all(np.diff(np.sort(sheet.numbers[:, n])) == 1)
    ]
    unnamed = [n for n in others if header[n] in ("", "index")]
    return {"state": (counting or unnamed)[-1]} if counting or unnamed else {}
