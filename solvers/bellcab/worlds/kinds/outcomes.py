"""From lists of (probability, next state, reward, done) to a model, with each fault named."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.mdp.arrays import Floats, Ints, Mask
from bellcab.mdp.model import Model
from bellcab.parsing import LARGEST
from bellcab.progress import tick
from bellcab.worlds.gym.env import TransitionTable
from bellcab.worlds.world import check_size

MOST_ROWS = 40_000_000  # states times actions


def number_or_name(_: str, raw: Any) -> int | str:
    return int(raw) if re.fullmatch(r"[0-9]{1,9}", str(raw)) else str(raw)


def read_table(table: Any, start: Floats | None = None) -> Model:
    """Without `start`, episodes start in any state that is not terminal. Any ending succeeds."""
    if isinstance(table, TransitionTable):
        return table.model
    states = _numbered(table, "the table", "state")
    check_size(len(states), "this table")
    by_state = [_actions_of(each, s) for s, each in enumerate(states)]
    if not any(by_state):
        raise InputError("no state has any action: list each one's outcomes")
    n, n_actions = len(states), 1 + max(max(actions, default=0) for actions in by_state)
    if n * n_actions > MOST_ROWS:
        raise InputError(
            f"the table has {n:,} states by {n_actions:,} actions: the limit is {MOST_ROWS:,}"
        )
    # A state with no action at all is an end. Any other missing action stays put, for −∞.
    rows = [
        actions.get(a, [(1, s, -np.inf, False) if actions else (1, s, 0, True)])
        for a in range(n_actions)
        for s, actions in enumerate(by_state)
    ]
    tick("reading the table")
    numbers = _outcomes(rows)
    if numbers is None:
        row = next(row for row, each in enumerate(rows) if _outcomes([each]) is None)
        raise InputError(
            f"state {row % n}, action {row // n} must list its outcomes as (probability, "
            f"next state, reward, done), not {quote(rows[row])}"
        )
    row_starts = np.cumsum([0, *map(len, rows)]).astype(np.int32)
    probability, next_state, reward, done = np.ascontiguousarray(numbers.T)
    if ends := [s for s, actions in enumerate(by_state) if not actions]:
        done = np.where(np.isin(next_state, ends), 1.0, done)
    model = checked_model(n, row_starts, probability, next_state, reward, done)
    return model if start is None else replace(model, start=start / start.sum())


def checked_model(
    n: int, row_starts: Ints, probability: Floats, next_state: Any, reward: Floats, done: Any
) -> Model:
    """It starts in any state that is not terminal. A fault is named by its state and action."""

    def require(sound: Mask, column: Floats, complaint: str) -> None:
        if not sound.all():
            item = int(sound.argmin())
            a, s = divmod(int(row_starts.searchsorted(item, side="right")) - 1, n)
            raise InputError(f"state {s}, action {a}: {complaint.format(f'{column[item]:.9g}')}")

    require((probability >= 0) & (probability < 2), probability, "{} is not a probability")
    total = np.repeat(np.add.reduceat(probability, row_starts[:-1]), np.diff(row_starts))
    require(np.abs(total - 1) <= 1e-6, total, "the probabilities add up to {}, not 1")
    exists = (next_state >= 0) & (next_state < n) & (next_state == np.floor(next_state))
    require(exists, next_state, f"there is no next state {{}}; they go from 0 to {n - 1}")
    alone = np.repeat(np.diff(row_starts) == 1, np.diff(row_starts))
    missing = np.isneginf(reward) & alone & (done == 0)
    require((np.abs(reward) <= LARGEST) | missing, reward, "the reward {} is not a usable number")
    require((done == 0) | (done == 1), done, "done must be true or false, not {}")
    probability = np.where(np.abs(total - 1) > 1e-15, probability / total, probability)

    anywhere = np.ones(n, dtype=bool)
    model = Model(
        row_starts,
        probability,
        next_state.astype(np.int32),
        reward,
        done == 1,
        anywhere / n,
        anywhere,
    )
    if missing.any() and not (able := model.available.any(axis=0)).all():
        raise InputError(f"state {able.argmin()} has no action: each one's reward is -inf")
    start = anywhere if model.terminal.all() else ~model.terminal
    return model if start.all() else replace(model, start=start / start.sum())


def _actions_of(listed: Any, state: int) -> dict[int, Any]:
    """Those that the state has, by number. One with no outcomes is missing too."""
    if not isinstance(listed, Mapping | list | tuple | np.ndarray | None):
        raise InputError(
            f"state {state} must hold a list or dictionary of actions, not {quote(listed)}"
        )
    pairs = (
        listed.items()
        if isinstance(listed, Mapping)
        else enumerate(() if listed is None else listed)
    )
    found = {}
    for key, outcomes in pairs:
        if not isinstance(
            action := key if type(key) is int and key >= 0 else number_or_name("", key), int
        ):
            raise InputError(f"state {state} has the action {quote(key)}: number them from 0")
        if outcomes is not None and not (isinstance(outcomes, list | tuple) and not outcomes):
            found[action] = outcomes
    return found


def _numbered(items: Any, owner: str, kind: str) -> Sequence[Any]:
    """A list, or a dictionary keyed 0, 1, 2... (JSON makes such keys text)."""
    if not isinstance(items, Mapping | list | tuple | np.ndarray) or not len(items):
        raise InputError(f"{owner} must hold a list or dictionary of {kind}s, not {quote(items)}")
    if not isinstance(items, Mapping):
        return list(items)
    key = str if isinstance(next(iter(items)), str) else int
    try:
        return [items[key(number)] for number in range(len(items))]
    except KeyError as missing:
        raise InputError(
            f"{owner} has no {kind} {missing.args[0]}: number the {kind}s from 0, with no gaps"
        ) from None


def _outcomes(rows: list[Any]) -> Floats | None:
    try:
        numbers = np.array([outcome for row in rows for outcome in row], dtype=float)
        return numbers if numbers.shape[1:] == (4,) and all(map(len, rows)) else None
    except (TypeError, ValueError, OverflowError):
        return None
