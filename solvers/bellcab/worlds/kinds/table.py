"""Any `P` table: `P[state][action]` is a list of (probability, next state, reward, done)."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.mdp.arrays import Floats
from bellcab.mdp.model import Model
from bellcab.parsing import parse
from bellcab.worlds.gym.env import TransitionTable
from bellcab.worlds.kinds.arrays import ArrayLayout, read_arrays
from bellcab.worlds.kinds.outcomes import number_or_name, read_table
from bellcab.worlds.notation.names import without_names
from bellcab.worlds.options import TIME_LIMIT, Option
from bellcab.worlds.world import Action, Words, World

OPTIONS = (
    Option("start", None, number_or_name, "the start state; else any that is not terminal"),
    TIME_LIMIT,
)


def table_world(
    title: str, model: Model, actions: Sequence[str] = (), states: Sequence[str] = ()
) -> World:
    """`actions` and `states` are their names, if they have any."""
    names = actions or [f"action {a}" for a in range(model.n_actions)]
    words = Words("Finished", "", "finishes {}", "finishes from {} of {} starts")
    words = words._replace(task="Choose the action in each state that earns the most in the end.")
    if model.continuing:
        words = words._replace(
            task="Choose the action in each state that earns the most over time."
        )
    named = tuple(Action(name, str(a)) for a, name in enumerate(names))
    return World(title, model, named, words=words, state_names=states)


def is_table(given: object) -> bool:
    """Whether this is a `P`, and not a map's rows of letters."""
    depth, inner = 0, given
    while isinstance(inner, list | tuple) and inner:
        depth, inner = depth + 1, inner[0]
    return isinstance(inner, Mapping) or (depth > 2 and not isinstance(inner, str | bytes))


def python_world(table: Any) -> World:
    if isinstance(table, TransitionTable):
        return table_world("P", table.model)
    return json_world("P", table, {"start": None, "max_episode_steps": None})


def json_world(title: str, table: Any, options: Mapping[str, Any]) -> World:
    whole = {"P": table}
    if isinstance(table, dict) and ("P" in table or isinstance(table.get("p"), dict | list)):
        whole = {"P" if key in ("p", "P") else key.lower(): value for key, value in table.items()}
    names = {key: _names(whole, key) for key in ("states", "actions")}
    if "r" in whole:
        model = read_arrays(
            whole["P"], whole["r"], parse("layout", whole.get("layout"), ArrayLayout | None)
        )
    else:
        numbered, names["states"], names["actions"] = without_names(whole["P"], **names)
        model = read_table(numbered)
    for key, count in (("states", model.n_states), ("actions", model.n_actions)):
        if len(names[key]) not in (0, count):
            raise InputError(f"{key} has {len(names[key]):,} names, but P has {count:,} {key}")
    if isinstance(start := whole.get("start"), str | int):
        whole["start"] = np.arange(model.n_states) == _state_number(start, names["states"], model)
    chances, goal = (_by_state(whole, key, getattr(model, key)) for key in ("start", "goal"))
    if not chances.any():
        raise InputError("start must give some state a chance of being the start")
    model = replace(model, start=chances / chances.sum(), goal=goal > 0)
    return with_table_options(table_world(title, model, names["actions"], names["states"]), options)


def with_table_options(world: World, options: Mapping[str, Any]) -> World:
    model = world.model
    if options["start"] is not None:
        start = _state_number(options["start"], world.state_names, model)
        model = replace(model, start=(np.arange(model.n_states) == start).astype(float))
    return replace(world, model=model, time_limit=options["max_episode_steps"])


def _state_number(state: str | int, names: Sequence[str], model: Model) -> int:
    if state in names:
        return names.index(state)
    if not (isinstance(number := number_or_name("", state), int) and number < model.n_states):
        last = model.n_states - 1
        raise InputError(
            f"there is no state {str(state)[:40]} to start in: they go from 0 to {last}"
        )
    return number


def _names(table: dict[str, Any], key: str) -> list[str]:
    listed = table.get(key, [])
    if isinstance(listed, int):  # a count
        return []
    if not isinstance(listed, list) or len({*map(str, listed)}) < len(listed):
        raise InputError(f"{key} must be a list of names, each different, not {quote(listed)}")
    return [str(name) for name in listed]


def as_json(model: Model) -> str:
    """The model as text that `json_world` reads back whole."""
    table = [
        [actions.get(a) for a in range(model.n_actions)]
        for actions in TransitionTable(model).values()
    ]
    whole = {"P": table, "start": model.start.tolist(), "goal": model.goal.astype(int).tolist()}
    return json.dumps(whole, separators=(",", ":"))


def _by_state(table: dict[str, Any], key: str, default: Any) -> Floats:
    with suppress(TypeError, ValueError, OverflowError):
        numbers = np.asarray(table.get(key, default), dtype=float)
        if numbers.shape == default.shape and np.all((numbers >= 0) & (numbers <= 1)):
            return numbers
    raise InputError(f"{key} must list a number from 0 to 1 for each of {len(default):,} states")
