"""Any `P` table: `P[state][action]` is a list of (probability, next state, reward, done)."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.mdp.arrays import Floats, Mask
from bellcab.mdp.model import Model
from bellcab.parsing import LARGEST, Whole
from bellcab.progress import tick
from bellcab.worlds.gym.env import TransitionTable
from bellcab.worlds.options import TIME_LIMIT, Option
from bellcab.worlds.world import Action, Words, World, check_size

OPTIONS = (
    Option("start", None, Whole, "the start state; else any that is not terminal"),
    TIME_LIMIT,
)


def table_world(title: str, model: Model) -> World:
    actions = tuple(Action(f"action {a}", str(a)) for a in range(model.n_actions))
    words = Words("Finished", "", "finishes {}", "finishes from {} of {} starts")
    words = words._replace(task="Choose the action in each state that earns the most in the end.")
    return World(title, model, actions, words=words)


def json_world(title: str, table: Any, options: Mapping[str, Any]) -> World:
    if isinstance(table, dict) and "P" in table:
        model = read_table(table["P"])
        chances, goal = (_by_state(table, key, getattr(model, key)) for key in ("start", "goal"))
        if not chances.any():
            raise InputError("start must give some state a chance of being the start")
        model = replace(model, start=chances / chances.sum(), goal=goal > 0)
    else:
        model = read_table(table)
    start, last = options["start"], model.n_states - 1
    if start is not None:
        if start > last:
            raise InputError(f"there is no state {start} to start in: they go from 0 to {last}")
        model = replace(model, start=(np.arange(model.n_states) == start).astype(float))
    return replace(table_world(title, model), time_limit=options["max_episode_steps"])


def as_json(model: Model) -> str:
    """The model as text that `json_world` reads back whole."""
    table = [list(actions.values()) for actions in TransitionTable(model).values()]
    whole = {"P": table, "start": model.start.tolist(), "goal": model.goal.astype(int).tolist()}
    return json.dumps(whole, separators=(",", ":"))


def _by_state(table: dict[str, Any], key: str, default: Any) -> Floats:
    with suppress(TypeError, ValueError, OverflowError):
        numbers = np.asarray(table.get(key, default), dtype=float)
        if numbers.shape == default.shape and np.all((numbers >= 0) & (numbers <= 1)):
            return numbers
    raise InputError(f"{key} must list a number from 0 to 1 for each of {len(default):,} states")


def read_table(table: Any, start: Floats | None = None) -> Model:
    """Without `start`, episodes start in any state that is not terminal. Any ending succeeds."""
    if isinstance(table, TransitionTable):
        return table.model
    states = _numbered(table, "the table", "state")
    check_size(len(states), "this table")
    by_state = [_numbered(each, f"state {s}", "action") for s, each in enumerate(states)]
    n, n_actions = len(states), len(by_state[0])
    for s, actions in enumerate(by_state):
        if len(actions) != n_actions:
            raise InputError(
                f"state {s} has {len(actions)} actions, state 0 has {n_actions}: make them equal"
            )
    rows = [actions[a] for a in range(n_actions) for actions in by_state]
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
    require(np.abs(reward) <= LARGEST, reward, "the reward {} is not a usable number")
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
    if start is None:
        start = (anywhere if model.terminal.all() else ~model.terminal).astype(float)
    return replace(model, start=start / start.sum())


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
