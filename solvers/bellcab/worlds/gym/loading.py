"""Worlds from Gymnasium environments. The model is read from the environment's own `P`."""

import ast
import copy
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv, TaxiEnv
from gymnasium.envs.toy_text.frozen_lake import MAPS

from bellcab.errors import InputError, quote
from bellcab.mdp.arrays import Floats
from bellcab.worlds.gym.env import ModelEnv
from bellcab.worlds.gym.wrappers import (
    check_wrappers,
    overrides,
    time_limit_of,
    with_wrapped_rewards,
)
from bellcab.worlds.kinds import cliff, lake, taxi
from bellcab.worlds.kinds.outcomes import read_table
from bellcab.worlds.kinds.table import table_world
from bellcab.worlds.notation.letters import read_lake
from bellcab.worlds.notation.streets import read_streets
from bellcab.worlds.options import TIME_LIMIT, resolve
from bellcab.worlds.world import World, check_size

SAMPLED_STARTS = 1000


def world_from_id(env_id: str, options: Mapping[str, Any]) -> World:
    env = _make(env_id, options)
    return replace(world_from_env(env), gymnasium_spec=env.spec)


def guess_arguments(env: gymnasium.Env[Any, Any]) -> tuple[str, dict[str, Any]]:
    """The id and keywords that may make this environment again."""
    core: Any = env.unwrapped
    options = dict(core.spec.kwargs) if core.spec else {}
    if isinstance(core, FrozenLakeEnv):
        rows = _rows(core.desc)
        named = next((name for name, known in MAPS.items() if known == rows), None)
        options |= {"map_name": named or "4x4", "desc": None if named else rows}
        return "FrozenLake-v1", options
    ids = {TaxiEnv: "Taxi-v4", CliffWalkingEnv: "CliffWalking-v1"}
    return ids.get(type(core), ""), options


def _make(env_id: str, options: Mapping[str, Any]) -> gymnasium.Env[Any, Any]:
    keywords = dict(options)
    if "max_episode_steps" in keywords:
        limit = TIME_LIMIT.parse(keywords["max_episode_steps"])
        keywords["max_episode_steps"] = limit or -1  # Gymnasium's way to say "none"
    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(env_id, **keywords)
    except gymnasium.error.UnregisteredEnv:
        raise InputError(
            f"there is no world, file or Gymnasium id {quote(env_id, 200)}: "
            "`bellcab worlds` lists the worlds"
        ) from None
    except Exception as error:  # someone else's code, which may raise anything
        reason = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"Gymnasium cannot make {quote(env_id)}: {reason}") from None


def as_literal(raw: Any) -> Any:
    """An unknown environment's option, as the Python value that it looks like."""
    if not isinstance(raw, str):
        return raw
    try:
        return ast.literal_eval(raw.title() if raw in ("true", "false", "none") else raw)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return raw


def world_from_env(env: gymnasium.Env[Any, Any]) -> World:
    core: Any = env.unwrapped
    title = env.spec.id if env.spec else type(core).__name__
    _check_tabular(core, title)
    check_wrappers(env)
    start, notes = _start_distribution(core)
    model = with_wrapped_rewards(read_table(core.P, start), env)

    if isinstance(core, TaxiEnv) and model.n_states == 500:
        streets = read_streets(_rows(core.desc))
        given = {
            "is_rainy": not model.deterministic,
            "fickle_passenger": core.fickle_passenger,
            "fickle_probability": core.fickle_probability,
        }
        world = replace(
            taxi.taxi_world(title, streets, resolve(taxi.OPTIONS, given), model), gamma=0.95
        )
    elif isinstance(core, FrozenLakeEnv) and model.n_states == core.nrow * core.ncol:
        rows = read_lake(_rows(core.desc))
        model = replace(model, goal=np.array(list("".join(rows))) == "G")
        world = lake.lake_world(title, lake.lake_map(rows), resolve(lake.OPTIONS, {}), model)
    elif isinstance(core, CliffWalkingEnv) and model.n_states == np.prod(cliff.SHAPE):
        world = cliff.cliff_world(title, model)
    else:
        world = table_world(title, model)

    return replace(world, time_limit=time_limit_of(env), notes=notes)


def _rows(desc: Any) -> list[str]:
    return [row.tobytes().decode() for row in desc]


def _check_tabular(core: Any, title: str) -> None:
    states = getattr(core, "observation_space", None)
    if not hasattr(core, "P"):
        continuous = isinstance(states, gymnasium.spaces.Box)
        why = "its states are continuous, so it has" if continuous else "it has"
        raise InputError(
            f"{title} cannot be solved: {why} no table of transitions (env.unwrapped.P), "
            "which dynamic programming needs"
        )
    if isinstance(states, gymnasium.spaces.Discrete):
        check_size(int(states.n), title)
        if len(core.P) != states.n and not isinstance(core, ModelEnv):
            raise InputError(f"{title} has {states.n} states, but its P lists {len(core.P)}")


def _start_distribution(core: Any) -> tuple[Floats, tuple[str, ...]]:
    n = len(core.P)
    for name in ("initial_state_distrib", "isd"):
        if hasattr(core, name) and not overrides(core, "reset"):
            start = np.asarray(getattr(core, name), dtype=float).ravel()
            if start.shape != (n,) or not (start.min() >= 0 and 0 < start.sum() < np.inf):
                raise InputError(f"{name} must give each state's chance of being the start")
            return start, ()
    try:
        trial = copy.copy(core)  # the user's episode goes on undisturbed
        seen = np.bincount([trial.reset(seed=k)[0] for k in range(SAMPLED_STARTS)], minlength=n)
    except (TypeError, ValueError):
        seen = np.zeros(0, dtype=int)
    if len(seen) != n:
        raise InputError("the environment's reset must return the number of a state in its P")
    note = f"Only its reset knows where episodes start: that is estimated from {SAMPLED_STARTS:,}."
    return seen.astype(float), (note,) if np.count_nonzero(seen) > 1 else ()
