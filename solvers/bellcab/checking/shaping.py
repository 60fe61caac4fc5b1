"""Making a row a state out of whatever was read: lists, dictionaries or a sheet."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.files.arrows import Arrows, as_actions, read_arrows
from bellcab.files.headings import COORDINATES, column_order
from bellcab.files.sheets import Sheet
from bellcab.mdp.arrays import Floats, Ints
from bellcab.worlds.catalog import NAMED
from bellcab.worlds.world import World


def by_state(raw: Any, world: World) -> tuple[Floats, list[str]]:
    """The numbers as [state] or [state, action], masked where missing; and any notes."""
    if isinstance(raw, np.ndarray) and raw.dtype.kind == "U" and raw.ndim < 3:
        raw = read_arrows("\n".join(map(" ".join, np.atleast_2d(raw)))) or raw
    if isinstance(raw, Arrows):
        raw = as_actions(raw, world.actions)
    if isinstance(raw, Sheet):
        readings = [_by_keys(raw, world)] if raw.keys else list(_trimmings(raw, world))
    else:
        readings = [(_from_dictionary(raw, world) if isinstance(raw, Mapping) else _array(raw), [])]
    for array, notes in readings:
        if (shaped := _shaped(array, world)) is not None:
            return shaped, notes
    raise _wrong_size(readings[0][0].shape, world)


def _array(raw: Any) -> Floats:
    """None, which is how JSON writes infinity, is masked."""
    if isinstance(raw, np.ndarray) and raw.dtype.kind == "O":
        raw = raw.tolist()  # its items may be rows
    try:
        if not isinstance(raw, np.ndarray) or raw.dtype.kind in "biufU":
            array = np.array(raw, dtype=float)
            if isinstance(raw, np.ndarray) or not np.isnan(array).any():
                return array
            return np.ma.masked_array(array, np.equal(np.array(raw, dtype=object), np.array(None)))
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError("the table must hold numbers alone, in rows of equal length")


def _plain(key: Any) -> Any:
    """A tuple would print its numpy integers with their type's name."""
    return " ".join(map(str, key)) if isinstance(key, tuple) else key


def _from_dictionary(table: Mapping[Any, Any], world: World) -> Floats:
    """Keyed by state, or by (state, action); or by state and then by action."""
    entries: dict[tuple[int, ...], Any] = {}
    for key, value in table.items():
        inner = value.items() if isinstance(value, Mapping) else [("", value)]
        for action, item in inner:
            words = re.findall(r"[^\s,()]+", f"{_plain(key)} {action}")
            if not 1 <= len(words) <= 2 or not all(
                re.fullmatch(r"\d{1,9}(\.0)?", w) for w in words
            ):
                raise InputError(f"the key {quote(key)} is not a state's number")
            entries[tuple(int(float(word)) for word in words)] = item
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
            ordered, more = _in_order(rows[np.argsort(rows[:, 0]), 1:], sheet.header, world)
            by_column = re.fullmatch(f"x|{COORDINATES['column']}", "".join(sheet.header[:1]))
            yield ordered.T if by_column else ordered, notes + more
        # A column that counts all of the states is an index, even if too few others are left.
        if not (indexed and len(rows) == world.observations > world.model.n_actions):
            ordered, more = _in_order(rows, sheet.header, world)
            yield ordered, notes + more
    if sheet.commas is not None:
        yield sheet.commas, []


def _counts(numbers: Floats) -> bool:
    return numbers[0] in (0, 1) and bool(np.all(np.diff(numbers) == 1))


def _by_keys(sheet: Sheet, world: World) -> tuple[Floats, list[str]]:
    """A sheet whose rows say which state they are for. States that it leaves out are masked."""
    rows, notes = _in_order(sheet.numbers, sheet.header, world)
    keys = np.column_stack(list(sheet.keys.values()))
    if not np.all((keys >= 0) & (keys < 2**31) & (keys == np.floor(keys))):
        raise InputError(f"the {' and '.join(sheet.keys)} of each row must be a whole number")
    if "state" in sheet.keys and _counts(np.sort(keys[:, 0])):
        return rows[np.argsort(keys[:, 0])], notes
    states = keys[:, 0].astype(int) if "state" in sheet.keys else _states_at(sheet.keys, world)
    size = world.observations if states.max() < world.observations else world.model.n_states
    if states.max() >= size or rows.shape[1] > world.model.n_actions:
        raise _wrong_size((int(states.max()) + 1, rows.shape[1]), world)
    if (counts := np.bincount(states)).max() > 1:
        raise InputError(f"state {counts.argmax()} has {counts.max()} rows: give it one")
    array: Floats = np.ma.masked_array(np.zeros((size, rows.shape[1])), mask=True)
    array[states] = rows
    return array, notes


def _states_at(keys: dict[str, Floats], world: World) -> Ints:
    """The state at each row's coordinates, which count from 0 or all from 1."""
    layout = world.layout
    if layout is None:
        raise InputError("this world has no rows and columns: give a column headed state")
    down, across = layout.slice_shape
    sizes = dict(zip(COORDINATES, (layout.rows, layout.columns, down, across), strict=True))
    if lacking := [name for name, size in sizes.items() if size > 1 and name not in keys]:
        raise InputError(
            f"to tell the states apart, the file needs a column {lacking[0]}, or state"
        )
    from_one = all(key.min() > 0 for key in keys.values()) and any(
        key.max() == sizes[name] for name, key in keys.items()
    )
    at = {name: keys[name].astype(int) - from_one if name in keys else 0 for name in sizes}
    for name, size in sizes.items():
        if np.max(at[name]) >= size:
            raise InputError(f"there is no {name} {np.max(keys[name]):g} in {world.title}")
    slices = at["passenger"] * across + at["destination"]
    return layout.state_of(np.asarray(at["row"] * layout.columns + at["column"]), slices)


def _in_order(rows: Floats, header: list[str], world: World) -> tuple[Floats, list[str]]:
    """Columns that are headed by the actions, or numbered, may come in any order."""
    header = header[-rows.shape[1] :]
    if len(header) != rows.shape[1] or len(header) == 1:
        return rows, []
    if order := column_order(header, world.actions):
        return rows[:, order], []
    names = ", ".join(action.name for action in world.actions)
    by_action = rows.shape == (world.observations, world.model.n_actions)
    return rows, [f"Its columns were taken in Gymnasium's order: {names}."] * by_action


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
