"""Making a row a state out of whatever was read: lists, dictionaries or a sheet."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from bellcab.arrays import Floats
from bellcab.errors import InputError, quote
from bellcab.tables.sheets import Sheet
from bellcab.worlds.catalog import NAMED
from bellcab.worlds.world import World


def by_state(raw: Any, world: World) -> tuple[Floats, list[str]]:
    """The numbers as [state] or [state, action], masked where missing; and any notes."""
    if isinstance(raw, Sheet):
        readings = list(_trimmings(raw, world))
    else:
        readings = [(_from_dictionary(raw, world) if isinstance(raw, Mapping) else _array(raw), [])]
    for array, notes in readings:
        if (shaped := _shaped(array, world)) is not None:
            return shaped, notes
    raise _wrong_size(readings[0][0].shape, world)


def _array(raw: Any) -> Floats:
    """None, which is how JSON writes infinity, is masked."""
    try:
        array = np.asarray(raw)
        if array.dtype.kind in "biufU":
            return array.astype(float)
        if array.dtype.kind == "O":
            return np.ma.masked_array(array.astype(float), np.equal(array, np.array(None)))
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError("the table must hold numbers alone, in rows of equal length")


def _from_dictionary(table: Mapping[Any, Any], world: World) -> Floats:
    """Keyed by state, or by (state, action); or by state and then by action."""
    entries: dict[tuple[int, ...], Any] = {}
    for key, value in table.items():
        inner = value.items() if isinstance(value, Mapping) else [("", value)]
        for action, item in inner:
            words = re.findall(r"[^\s,()]+", f"{key} {action}")
            if not 1 <= len(words) <= 2 or not all(re.fullmatch(r"\d{1,9}", w) for w in words):
                raise InputError(f"the key {quote(key)} is not a state's number")
            entries[tuple(map(int, words))] = item
    if len({len(key) for key in entries}) != 1:
        raise InputError("the dictionary must be keyed by state, or by state and action")
    keys, items = np.array(list(entries)), _array(list(entries.values()))
    layout = world.layout
    if layout and keys.shape[1] == 2 and world.observations == layout.tiles.size:
        # Keys such as (2, 3) that all lie on the map are cells and not (s, a).
        on_the_map = np.all(keys.max(axis=0) < layout.tiles.shape)
        if on_the_map and layout.rows < world.observations:
            keys = keys @ [[layout.columns], [1]]
    if keys.shape[1] == 2 and keys[:, 0].max() < world.model.n_actions <= keys[:, 1].max():
        keys = keys[:, ::-1]  # pandas writes JSON by column
    sizes = [world.observations, world.model.n_actions][: keys.shape[1]]
    sizes[0] = world.model.n_states if keys[:, 0].max() >= sizes[0] else sizes[0]
    if np.any(keys.max(axis=0) >= sizes):
        claimed = np.maximum(keys.max(axis=0) + 1, [0, *sizes[1:]])
        raise _wrong_size((*claimed.tolist(), *items.shape[1:]), world)
    if items[0].size > world.model.n_actions:
        raise _wrong_size((sizes[0], items[0].size), world)
    array: Floats = np.ma.masked_array(np.zeros((*sizes, *items.shape[1:])), mask=True)
    array[tuple(keys.T)] = items
    return array


def _trimmings(sheet: Sheet, world: World) -> Iterator[tuple[Floats, list[str]]]:
    """The sheet without its index column and numbered header, should it have them."""
    versions: list[tuple[Floats, list[str]]] = [(sheet.numbers, [])]
    first = sheet.numbers[0]
    if len(sheet.numbers) > 1 and (first.tolist() == [0] or (len(first) > 1 and _counts(first))):
        versions.append((sheet.numbers[1:], ["The first row was taken for a header."]))
    for rows, notes in versions:
        indexed = rows.shape[1] > 1 and len(rows) > 1 and _counts(np.sort(rows[:, 0]))
        if indexed:
            yield _in_action_order(rows[np.argsort(rows[:, 0]), 1:], sheet.header, world), notes
        # A column that counts all of the states is an index, even if too few others are left.
        if not (indexed and len(rows) == world.observations > world.model.n_actions):
            yield _in_action_order(rows, sheet.header, world), notes
    if sheet.commas is not None:
        yield sheet.commas, []


def _counts(numbers: Floats) -> bool:
    return numbers[0] in (0, 1) and bool(np.all(np.diff(numbers) == 1))


def _in_action_order(rows: Floats, header: list[str], world: World) -> Floats:
    """Columns that are headed by the actions' names may come in any order."""

    def plain(name: str) -> str:
        word = re.sub(r"^q[\W_]|[\W_]", "", name.lower())
        return {"north": "up", "south": "down", "east": "right", "west": "left"}.get(word, word)

    names = [plain(name) for name in header[-rows.shape[1] :]]
    ours = [plain(action.name) for action in world.actions]
    for known in (ours, [str(number) for number in range(len(ours))]):
        if sorted(names) == sorted(known) and len(names) == rows.shape[1]:
            return rows[:, [names.index(name) for name in known]]
    return rows


def _shaped(array: Floats, world: World) -> Floats | None:
    """As [state] or [state, action], if the shape is one that this world's tables can have."""
    actions, layout = world.model.n_actions, world.layout
    array = array.squeeze() if array.size > 1 else array.reshape(array.size)
    for n in dict.fromkeys((world.observations, world.model.n_states)):
        if array.shape in ((n,), (n, actions)):
            return array
        if array.shape == (actions, n):
            return array.T
        grid = layout and array.shape[:2] == (layout.rows, layout.columns)
        if grid and array.size == n:
            return array.reshape(n)
        if grid and array.size == n * actions and array.shape[-1] == actions:
            return array.reshape(n, actions)
    return None


def _wrong_size(shape: tuple[int, ...], world: World) -> InputError:
    shape = tuple(size for size in shape if size != 1) or (1,)
    fits = [
        name
        for name, entry in NAMED.items()
        if shape in ((entry.states,), (entry.states, entry.actions))
        or (len(shape) == 2 and shape[0] * shape[1] == entry.states and shape[0] <= 8)
    ]
    size = f"has {shape[0]:,} numbers" if len(shape) == 1 else f"is {'x'.join(map(str, shape))}"
    mend = f"it would fit {' or '.join(fits[:2])}" if fits else "give one row a state"
    return InputError(
        f"the table {size}, but {world.name or world.title} has {world.observations:,} states "
        f"and {world.model.n_actions} actions: {mend}"
    )
