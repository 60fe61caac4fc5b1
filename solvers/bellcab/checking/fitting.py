"""Deciding what a table is, given the world that it is for."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from bellcab.arrays import Floats, Mask
from bellcab.errors import InputError, quote
from bellcab.parsing import LARGEST
from bellcab.tables.reading import NAMES, Submission
from bellcab.tables.sheets import Sheet
from bellcab.worlds.catalog import NAMED
from bellcab.worlds.world import World

KINDS = tuple(NAMES)
CALLED = {"values": "a table of values", "q": "a Q-table", "policy": "a policy"}


class Table(NamedTuple):
    kind: str
    numbers: Floats  # [state] or [state, action]
    missing: Mask  # by state; these hold zeros
    notes: tuple[str, ...] = ()


def fit(submission: Submission, world: World, kind: str | None = None) -> Table:
    tables = submission.tables
    stated = kind if kind in tables else next(iter(tables))
    if kind and stated and kind != stated:
        raise InputError(f"the file holds {CALLED[stated]}, not {CALLED[kind]}: leave out --kind")
    raw, kind, n = tables[stated], kind or stated, world.observations
    if isinstance(raw, Sheet):
        candidates = list(_trimmings(raw, world))
    else:
        candidates = [_by_state(raw, world) if isinstance(raw, Mapping) else _array(raw)]
    shaped = (_shaped(array, world) for array in candidates)
    numbers = next((array for array in shaped if array is not None), None)
    if numbers is None:
        raise _wrong_size(candidates[0], world)

    missing = np.asarray(np.ma.getmaskarray(numbers).reshape(len(numbers), -1).any(axis=1))
    numbers = np.ma.filled(numbers, 0.0)
    for state in np.argwhere(np.isnan(numbers))[:1, 0]:
        raise InputError(f"state {state} holds NaN: look for 0/0 or inf - inf in the code")
    if np.any(np.isfinite(numbers) & (np.abs(numbers) > LARGEST)):
        raise InputError(f"the table holds numbers beyond {LARGEST:g}: its values have diverged")
    notes = [f"{missing.sum():,} states lack numbers; those count as 0."] if missing.any() else []
    if kind is None:
        kind, doubt = _guess_kind(numbers, world)
        notes += [f"Read as {CALLED[kind]}; if it is {CALLED[doubt]}, say --kind {doubt}."] * (
            doubt != kind
        )
    numbers = _checked(numbers, kind, world)
    if len(numbers) == n != world.model.n_states:  # it sees only what an agent can observe
        numbers = np.concatenate([numbers] * world.hidden_copies)
        missing = np.tile(missing, world.hidden_copies)
    return Table(kind, numbers, missing, tuple(notes))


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


def _by_state(table: Mapping[Any, Any], world: World) -> Floats:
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
    sizes = [world.observations, world.model.n_actions][: keys.shape[1]]
    sizes[0] = world.model.n_states if keys[:, 0].max() >= sizes[0] else sizes[0]
    if np.any(keys.max(axis=0) >= sizes):
        claimed = np.maximum(keys.max(axis=0) + 1, [0, *sizes[1:]])
        raise _wrong_size(np.broadcast_to(0.0, (*claimed, *items.shape[1:])), world)
    if items[0].size > world.model.n_actions:
        raise _wrong_size(np.broadcast_to(0.0, (sizes[0], items[0].size)), world)
    array: Floats = np.ma.masked_array(np.zeros((*sizes, *items.shape[1:])), mask=True)
    array[tuple(keys.T)] = items
    return array


def _trimmings(sheet: Sheet, world: World) -> Iterator[Floats]:
    """The sheet without its index column and numbered header, should it have them."""
    numbers = sheet.numbers
    for rows in (numbers, numbers[1:]):
        heading = numbers[0, -(numbers.shape[1] - 1 or 1) :]
        if rows is not numbers and not (len(rows) and _is_index(heading, in_order=True)):
            continue
        if rows.shape[1] > 1 and len(rows) > 1 and _is_index(rows[:, 0]):
            yield _in_action_order(rows[np.argsort(rows[:, 0]), 1:], sheet.header, world)
            if len(rows) > world.model.n_actions and len(rows) == world.observations:
                continue  # it does number the states, even if too few columns are left
        yield _in_action_order(rows, sheet.header, world)
    if sheet.commas is not None:
        yield sheet.commas


def _is_index(numbers: Floats, in_order: bool = False) -> bool:
    numbers = numbers if in_order else np.sort(numbers)
    return numbers[0] in (0, 1, 2 if in_order else 0) and bool(np.all(np.diff(numbers) == 1))


def _in_action_order(rows: Floats, header: list[str], world: World) -> Floats:
    """Columns that are headed by the actions' names may come in any order."""

    def plain(name: str) -> str:
        word = re.sub(r"^q[\W_]|[\W_]", "", name.lower())
        return {"north": "up", "south": "down", "east": "right", "west": "left"}.get(word, word)

    names = [plain(name) for name in header[-rows.shape[1] :]]
    ours = [plain(action.name) for action in world.actions]
    if sorted(names) == sorted(ours) and len(names) == rows.shape[1]:
        return rows[:, [names.index(name) for name in ours]]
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


def _wrong_size(array: Floats, world: World) -> InputError:
    shape = array.squeeze().shape or (array.size,)
    fits = [
        name
        for name, entry in NAMED.items()
        if shape in ((entry.states,), (entry.states, 6 if "taxi" in name else 4))
        or (len(shape) == 2 and shape[0] * shape[1] == entry.states and shape[0] <= 8)
    ]
    size = f"has {shape[0]:,} numbers" if len(shape) == 1 else f"is {'x'.join(map(str, shape))}"
    mend = f"it would fit {' or '.join(fits[:2])}" if fits else "give one row a state"
    return InputError(
        f"the table {size}, but {world.name or world.title} has {world.observations:,} states "
        f"and {world.model.n_actions} actions: {mend}"
    )


def _guess_kind(numbers: Floats, world: World) -> tuple[str, str]:
    """The likelier kind, and the other that it could be (or the same again)."""
    if numbers.ndim == 2:
        return ("policy", "q") if numbers.any() and _sums_to_one(numbers).all() else ("q", "q")
    if not _are_actions(numbers, world).all():
        return "values", "values"
    # Zeros and ones are also what a dry lake is worth at γ = 1.
    certain = numbers.max() == 1 and not numbers[world.model.terminal[: len(numbers)]].any()
    if certain and numbers.mean() > 0.5 and world.model.rewards.min() >= 0:
        return "values", "policy"
    return "policy", "values" if numbers.max() <= 1 else "policy"


def _are_actions(numbers: Floats, world: World) -> Mask:
    return np.isin(numbers, np.arange(world.model.n_actions))


def _sums_to_one(rows: Floats) -> Mask:
    """To two printed decimals. A row of zeros is how people leave a terminal state."""
    total = rows.clip(0, 2).sum(axis=1)
    close = np.abs(total - 1) <= 0.005 * rows.shape[1]
    return np.asarray((rows.min(axis=1) >= 0) & (close | (total == 0)))


def _checked(numbers: Floats, kind: str, world: World) -> Floats:
    actions = world.model.n_actions
    if kind == "q" and numbers.ndim == 1 and actions == 1:
        return numbers[:, None]
    if numbers.ndim != {"values": 1, "q": 2}.get(kind, numbers.ndim):
        has = "one number" if numbers.ndim == 1 else f"{actions} numbers"
        raise InputError(f"the table has {has} a state, so it is not {CALLED[kind]}")
    if kind != "policy":
        return numbers
    if numbers.ndim == 1:
        for state in np.flatnonzero(~_are_actions(numbers, world))[:1]:
            raise InputError(
                f"state {state} has action {numbers[state]:g}: actions are 0 to {actions - 1}"
            )
        return numbers
    for state in np.flatnonzero(~_sums_to_one(numbers))[:1]:
        raise InputError(f"state {state}'s action probabilities must be 0 or more and add up to 1")
    numbers = np.where(numbers.any(axis=1, keepdims=True), numbers, np.arange(actions) == 0)
    normalised: Floats = numbers / numbers.sum(axis=1, keepdims=True)
    return normalised
