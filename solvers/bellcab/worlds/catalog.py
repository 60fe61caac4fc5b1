"""From a world's name to the world."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import resources
from pathlib import Path
from typing import Any, Literal, NamedTuple

import gymnasium
from gymnasium.envs.toy_text.frozen_lake import MAPS, generate_random_map

from bellcab.errors import InputError, quote
from bellcab.parsing import Share, as_text, parse
from bellcab.text import decode, filled_lines, read_bytes
from bellcab.worlds.gym.loading import as_literal, guess_arguments, world_from_env, world_from_id
from bellcab.worlds.kinds import car_rental, cliff, gambler, grid, lake, table, taxi
from bellcab.worlds.kinds.arrays import ArrayLayout, read_arrays
from bellcab.worlds.kinds.city import city_size, generate_city
from bellcab.worlds.kinds.taxi_rules import count_states
from bellcab.worlds.notation import archives
from bellcab.worlds.notation.letters import read_lake
from bellcab.worlds.notation.maps import LARGEST_FILE, Plan, map_text, read_world
from bellcab.worlds.options import Option, idle_options, resolve, with_defaults
from bellcab.worlds.spec import WorldSpec
from bellcab.worlds.world import World, check_size


class Entry(NamedTuple):
    summary: str
    gamma: float
    options: tuple[Option, ...]
    states: int = 0
    actions: int = 4
    env_id: str = ""


def _desc(name: str, raw: Any) -> list[str] | None:
    if raw is None or str(raw).lower() == "none":
        return None
    return read_lake(filled_lines(raw if isinstance(raw, str) else map_text(raw)))


_TAXI = with_defaults(taxi.OPTIONS, max_episode_steps=200)
_LAKE = (
    Option("map_name", "4x4", Literal["4x4", "8x8", "none"], "4x4, 8x8, or none for random"),
    Option("desc", None, _desc, "your own map, as SFFF/FHFH/FFFH/HFFG"),
    *with_defaults(lake.OPTIONS, max_episode_steps=100),
)
_LAKE8 = with_defaults(_LAKE, map_name="8x8", max_episode_steps=200)
_RAIN = with_defaults(_TAXI, is_rainy=True)
_COSTLY = with_defaults(grid.OPTIONS, step_reward=-1.0)
_SLIPPERY = with_defaults(grid.OPTIONS, step_reward=-0.04, slip=0.2)
_BUMPY = with_defaults(grid.OPTIONS, bump_reward=-1.0)
_BERKELEY = with_defaults(grid.OPTIONS, slip=0.2, exits="action")
_ARRAYS = (Option("layout", None, ArrayLayout, "P's axes, ass or sas, if in doubt"), *table.OPTIONS)
_BY_RULE = {"gambler": gambler.gambler_world, "car-rental": car_rental.car_rental_world}

NAMED = {
    "taxi": Entry("Gymnasium's Taxi-v4", 0.95, _TAXI, 500, 6, "Taxi-v4"),
    "taxi-rain": Entry("Taxi-v4 in the rain", 0.95, _RAIN, 500, 6, "Taxi-v4"),
    "lake": Entry("Gymnasium's FrozenLake-v1", 0.99, _LAKE, 16, 4, "FrozenLake-v1"),
    "lake8": Entry("Gymnasium's FrozenLake8x8-v1", 0.99, _LAKE8, 64, 4, "FrozenLake8x8-v1"),
    "cliff": Entry("Gymnasium's CliffWalking-v1", 0.95, cliff.OPTIONS, 48, 4, "CliffWalking-v1"),
    "grid": Entry("Sutton and Barto's 4x4 grid", 1.0, _COSTLY, 16),
    "grid-goal": Entry("4x4, with 10 for the far corner", 0.9, grid.OPTIONS, 16),
    "grid-4x3": Entry("Russell and Norvig's 4x3 grid", 1.0, _SLIPPERY, 12),
    "grid-ab": Entry("Sutton and Barto's 5x5 grid, with A and B", 0.9, _BUMPY, 25),
    "grid-bridge": Entry("Berkeley's bridge", 0.9, _BERKELEY, 21),
    "grid-discount": Entry("Berkeley's near and far exits", 0.9, _BERKELEY, 25),
    "windy": Entry("Sutton and Barto's windy grid", 1.0, _COSTLY, 70),
    "gambler": Entry("Sutton and Barto's gambler", 1.0, gambler.OPTIONS, 101, 50),
    "car-rental": Entry("Sutton and Barto's car rental", 0.9, car_rental.OPTIONS, 441, 11),
}
FORMS = {
    "city:WxH[:STANDS]": Entry("a generated Taxi city; --seed picks it", 0.99, taxi.OPTIONS),
    "a Taxi map file": Entry("Gymnasium's drawing, any size", 0.99, taxi.OPTIONS),
    "a lake map file": Entry("rows of S, F, H and G", 0.99, lake.OPTIONS),
    "a grid map file": Entry("cells of . # S H ~ $ or a number", 0.99, grid.OPTIONS),
    "a TOML file": Entry("any map, with gamma, set and tiles", 0.99, ()),
    "a JSON file": Entry("a P table saved with json.dump", 0.99, table.OPTIONS),
    "an .npz file": Entry("arrays P and R", 0.99, _ARRAYS),
    "a Gymnasium id": Entry("any with unwrapped.P; also module:Env-v0", 0.99, ()),
}
_CURRENT_IDS = {e.env_id.lower(): name for name, e in reversed(NAMED.items()) if e.env_id}
_RETIRED_IDS = {
    "taxi-v3": "taxi",
    "frozenlake-v0": "lake",
    "frozenlake8x8-v0": "lake8",
    "cliffwalking-v0": "cliff",
}


def built_in_name(name: str) -> str | None:
    """The key in `NAMED` that a name or a Gymnasium id stands for, if any."""
    key = _RETIRED_IDS.get(name.lower()) or _CURRENT_IDS.get(name.lower(), name.lower())
    return key if key in NAMED else None


def load_world(spec: WorldSpec, may_import: bool = False) -> World:
    """The world of a spec whose name may also be a path, or a map's text.

    `may_import` allows `module:Env-v0`, which runs code: only for a name the user typed.
    """
    name = spec.name
    if spec.map is not None:
        return build(spec)
    if "\n" in name:
        return replace(build(replace(spec, name="map", map=name)), name=name)
    # Not Path.exists, which raises on a name that is too long.
    if built_in_name(name) or _is_city(name) or not os.path.exists(name):  # noqa: PTH110
        return build(spec, may_import)
    path = Path(name).absolute()
    data = read_bytes(Path(name), archives.LARGEST if path.suffix == ".npz" else LARGEST_FILE)
    if not archives.is_archive(path, data):
        return replace(build(replace(spec, map=decode(data))), path=path)
    arrays, layout = archives.read_archive(data), resolve(_ARRAYS, spec.options)["layout"]
    world = table.table_world(path.name, read_arrays(arrays["p"], arrays["r"], layout))
    world = load_table(world, {key: raw for key, raw in spec.options.items() if key != "layout"})
    gamma = parse("the file's gamma", arrays.get("gamma", world.gamma), Share)
    return replace(world, spec=spec, name=name, path=path, gamma=gamma)


def build(spec: WorldSpec, may_import: bool = False) -> World:
    """The world that a spec describes. No file of the user's is read."""
    name, seed, notes = spec.name, spec.seed or 0, []
    given = {key: value for key, value in spec.options.items() if key != "render_mode"}
    if spec.map is not None:
        plan = read_world(spec.map, Path(name))
    elif name.lower() == "taxi-v2":
        plan = Plan(_TAXI, _shipped("taxi-v2", "Taxi-v2", NAMED["taxi"].gamma))
        notes.append("Taxi-v2 no longer exists in Gymnasium: this is its map, with today's rules.")
    elif key := built_in_name(name):
        if name.lower() in _RETIRED_IDS:
            notes.append(f"{name} no longer exists in Gymnasium: this is {NAMED[key].env_id}.")
        name, plan = key, _named(key, seed)
    elif _is_city(name):
        name, plan = name.lower(), _city(name.lower(), seed)
    else:
        return replace(_by_id(name, given, may_import), spec=spec, name=name, from_code=True)
    options = resolve(plan.options, given)
    world = plan.build(options)
    notes = [*notes, *idle_options(plan.options, given), *world.notes]
    if given.get("desc") is not None:  # it may have been given as an array
        given["desc"] = options["desc"]
    spec = replace(spec, name=name, options=given)
    return replace(world, spec=spec, name=name, options=options, notes=tuple(notes))


def load_env(env: gymnasium.Env[Any, Any]) -> World:
    """The world of an environment as it now stands, with its wrappers and any edits to its `P`."""
    world = world_from_env(env)
    env_id, options = guess_arguments(env)
    if key := built_in_name(env_id):
        known = {option.name: option.default for option in NAMED[key].options}
        options["max_episode_steps"] = world.time_limit
        options = {k: v for k, v in options.items() if as_text(v) != as_text(known.get(k, v))}
    return replace(world, spec=WorldSpec(env_id, options), name=world.title, from_code=True)


def load_table(world: World, options: Mapping[str, Any]) -> World:
    """A world that was handed over as a table or as arrays, with its options."""
    chosen = resolve(table.OPTIONS, options)
    world = table.with_table_options(world, chosen)
    return replace(
        world,
        spec=WorldSpec(world.title, options),
        name=world.title,
        options=chosen,
        from_code=True,
    )


def _is_city(name: str) -> bool:
    return name.lower().partition(":")[0] == "city"


def _shipped(name: str, title: str, gamma: float) -> Callable[[Mapping[str, Any]], World]:
    files = (resources.files("bellcab_assets") / "maps").iterdir()
    text = next(file for file in files if Path(file.name).stem == name).read_text("utf-8")
    return lambda options: replace(read_world(text, Path(title)).build(options), gamma=gamma)


def _named(name: str, seed: int) -> Plan:
    entry = NAMED[name]
    if name in _BY_RULE:
        return Plan(entry.options, _BY_RULE[name])

    def build(options: Mapping[str, Any]) -> World:
        if options.get("desc"):
            return lake.lake_world(entry.env_id, lake.lake_map(options["desc"]), options)
        if options.get("map_name") == "none":
            rows = lake.lake_map(generate_random_map(len(MAPS["8x8"]), seed=seed))
            return replace(lake.lake_world(entry.env_id, rows, options), generated=True)
        return world_from_id(entry.env_id, options)

    return Plan(entry.options, build if entry.env_id else _shipped(name, name, entry.gamma))


def _city(name: str, seed: int) -> Plan:
    width, height, stands = city_size(name)

    def build(options: Mapping[str, Any]) -> World:
        check_size(count_states(width * height, stands, options["fickle_passenger"]), name)
        streets = generate_city(width, height, stands, seed)
        return replace(taxi.taxi_world(name, streets, options), generated=True)

    return Plan(taxi.OPTIONS, build)


def _by_id(env_id: str, options: Mapping[str, Any], may_import: bool) -> World:
    if (
        Path(env_id).suffix.lower() in (".txt", ".toml", ".json", ".csv", ".map", ".npz")
        or not env_id.strip()
    ):
        raise InputError(f"there is no file {quote(env_id, 200)}: check the name and the folder")
    if ":" in env_id and not may_import:
        raise InputError(
            f"{quote(env_id)} would import code, which a file may not ask for: "
            "if you trust it, give it as WORLD on the command line"
        )
    return world_from_id(env_id, {key: as_literal(value) for key, value in options.items()})
