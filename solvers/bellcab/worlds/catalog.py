"""From a world's name to the world."""

import os
from collections.abc import Mapping
from dataclasses import replace
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from gymnasium.envs.toy_text.frozen_lake import MAPS, generate_random_map

from bellcab import parsing
from bellcab.errors import InputError, quote
from bellcab.text import decode, filled_lines, read_bytes
from bellcab.worlds import cliff, grid, gym, lake, table, taxi
from bellcab.worlds.city import city_size, generate_city
from bellcab.worlds.maps import LARGEST_FILE, Plan, read_map
from bellcab.worlds.options import Option, idle_options, resolve, with_defaults
from bellcab.worlds.taxi_rules import count_states
from bellcab.worlds.world import World, check_size


class Entry(NamedTuple):
    summary: str
    gamma: float
    options: tuple[Option, ...]
    states: int = 0
    actions: int = 4
    env_id: str = ""


def _desc(name: str, raw: Any) -> list[str]:
    try:
        rows = filled_lines(raw) if isinstance(raw, str) else ["".join(row) for row in raw]
    except TypeError:
        raise InputError(f"{name} must be a map, such as SFF/FHG, not {quote(raw)}") from None
    return lake.read_lake(rows)


_TAXI = with_defaults(taxi.OPTIONS, max_episode_steps=200)
_LAKE = (
    Option("map_name", "4x4", parsing.choice("4x4", "8x8", "none"), "4x4, 8x8, or none for random"),
    Option("desc", None, _desc, "your own map, as SFFF/FHFH/FFFH/HFFG"),
    *with_defaults(lake.OPTIONS, max_episode_steps=100),
)
_LAKE8 = with_defaults(_LAKE, map_name="8x8", max_episode_steps=200)
_RAIN = with_defaults(_TAXI, is_rainy=True)
_COSTLY = with_defaults(grid.OPTIONS, step_reward=-1.0)
_SLIPPERY = with_defaults(grid.OPTIONS, step_reward=-0.04, slip=0.2)

NAMED = {
    "taxi": Entry("Gymnasium's Taxi-v4", 0.95, _TAXI, 500, 6, "Taxi-v4"),
    "taxi-rain": Entry("Taxi-v4 in the rain", 0.95, _RAIN, 500, 6, "Taxi-v4"),
    "lake": Entry("Gymnasium's FrozenLake-v1", 0.99, _LAKE, 16, 4, "FrozenLake-v1"),
    "lake8": Entry("Gymnasium's FrozenLake8x8-v1", 0.99, _LAKE8, 64, 4, "FrozenLake8x8-v1"),
    "cliff": Entry("Gymnasium's CliffWalking-v1", 0.95, cliff.OPTIONS, 48, 4, "CliffWalking-v1"),
    "grid": Entry("Sutton and Barto's 4x4 grid", 1.0, _COSTLY, 16),
    "grid-goal": Entry("4x4, with 10 for the far corner", 0.9, grid.OPTIONS, 16),
    "grid-4x3": Entry("Russell and Norvig's 4x3 grid", 1.0, _SLIPPERY, 12),
}
FORMS = {
    "city:WxH[:STANDS]": Entry("a generated Taxi city; --seed picks it", 0.99, taxi.OPTIONS),
    "a Taxi map file": Entry("Gymnasium's drawing, any size", 0.99, taxi.OPTIONS),
    "a lake map file": Entry("rows of S, F, H and G", 0.99, lake.OPTIONS),
    "a grid map file": Entry("cells of . # S or a number", 0.99, grid.OPTIONS),
    "a JSON file": Entry("a P table saved with json.dump", 0.99, table.OPTIONS),
    "a Gymnasium id": Entry("any with unwrapped.P; also module:Env-v0", 0.99, ()),
}
_CURRENT_IDS = {e.env_id.lower(): name for name, e in reversed(NAMED.items()) if e.env_id}
_RETIRED_IDS = {
    "taxi-v2": "taxi",
    "taxi-v3": "taxi",
    "frozenlake-v0": "lake",
    "frozenlake8x8-v0": "lake8",
    "cliffwalking-v0": "cliff",
}


def load_world(
    name: str,
    options: Mapping[str, Any] | None = None,
    seed: int | None = None,
    may_import: bool = False,
) -> World:
    """`may_import` allows `module:Env-v0`, which runs code: only for a name the user typed."""
    options, notes = dict(options or {}), []
    key = name.lower()
    if key in _RETIRED_IDS:
        key = _RETIRED_IDS[key]
        notes.append(f"{name} no longer exists in Gymnasium: this is {NAMED[key].env_id}.")
    key = _CURRENT_IDS.get(key, key)

    if key in NAMED:
        name, plan = key, _named(key, seed or 0)
    elif key.startswith("city:") or key == "city":
        name, plan = key, _city(key, seed or 0)
    elif "\n" in name:
        plan = read_map(name, "map")
    elif os.path.exists(name):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        path = Path(name)
        plan = read_map(decode(read_bytes(path, LARGEST_FILE)), path.name)
    else:
        return replace(_by_id(name, options, may_import), name=name, options=options)
    world = plan.build(resolve(plan.options, options))
    notes += idle_options(plan.options, options)
    return replace(world, name=name, options=options, seed=seed, notes=(*notes, *world.notes))


def _named(name: str, seed: int) -> Plan:
    entry = NAMED[name]

    def build(options: Mapping[str, Any]) -> World:
        if not entry.env_id:
            text = (resources.files("bellcab_assets") / "maps" / f"{name}.txt").read_text("utf-8")
            return replace(read_map(text, name).build(options), gamma=entry.gamma)
        if options.get("desc") or options.get("map_name") == "none":
            rows = options["desc"] or generate_random_map(len(MAPS["8x8"]), seed=seed)
            return lake.lake_world(entry.env_id, rows, options)
        return gym.world_from_env(gym.make(entry.env_id, options))

    return Plan(entry.options, build)


def _city(name: str, seed: int) -> Plan:
    width, height, stands = city_size(name)

    def build(options: Mapping[str, Any]) -> World:
        check_size(count_states(width * height, stands, options["fickle_passenger"]), name)
        return taxi.taxi_world(name, generate_city(width, height, stands, seed), options)

    return Plan(taxi.OPTIONS, build)


def _by_id(env_id: str, options: Mapping[str, Any], may_import: bool) -> World:
    if Path(env_id).suffix.lower() in (".txt", ".json", ".csv", ".map") or not env_id.strip():
        raise InputError(f"there is no file {quote(env_id, 200)}: check the name and the folder")
    if ":" in env_id and not may_import:
        raise InputError(
            f"{quote(env_id)} would import code, which a file may not ask for: "
            "if you trust it, give it as WORLD on the command line"
        )
    return gym.world_from_env(gym.make(env_id, {k: gym.typed(v) for k, v in options.items()}))
