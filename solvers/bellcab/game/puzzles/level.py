"""A level file, as plain data."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from bellcab.errors import InputError, quote
from bellcab.game.documents import (
    by_name_or_number,
    check_keys,
    lowered,
    scenario_of,
    shipped_texts,
    text_of_file,
)
from bellcab.parsing import parse
from bellcab.runs.scenario import Scenario
from bellcab.worlds.notation.toml import read_with_signs, world_file_of, write_world_file

Kind = Literal["paint", "dial", "design", "predict"]
KEYS_OF_KIND = {
    "paint": ("given", "locked", "fog", "arrows", "obvious", "star"),
    "dial": ("vary",),
    "design": ("brushes", "edits", "visit", "locked"),
    "predict": ("ask",),
}
LONGEST = {"title": 60, "brief": 300, "idea": 300, "chapter": 30}  # characters
_MAP_KEYS = ("map", "tiles", "rules")
_KEYS = ("kind", *LONGEST, *_MAP_KEYS, "world", "set", "gamma", "seed", "state")


class Level(NamedTuple):
    name: str  # empty for someone's own file
    kind: Kind
    title: str
    brief: str
    idea: str  # for the closing card
    chapter: str
    scenario: Scenario
    terms: dict[str, Any]  # the keys of its kind, as they were written
    day: str = ""  # a daily's date


@cache
def campaign() -> dict[str, Level]:
    """The shipped levels by name, in order."""
    return {name: read_level(text, name) for name, text in shipped_texts("puzzles").items()}


def load_level(name: str) -> Level:
    """A shipped level by its name or number, or a file."""
    if (text := text_of_file(name)) is not None:
        return read_level(text, Path(name).stem, Path(name).parent)._replace(name="")
    if shipped := by_name_or_number(campaign(), name):
        return shipped
    raise InputError(f"there is no level or file {quote(name, 200)}: `bellcab puzzle` lists them")


def read_level(text: str, name: str, folder: Path | None = None) -> Level:
    table = lowered(read_with_signs(text, "the level"))
    kind = parse("kind", table.get("kind", "paint"), Kind)
    if option := next((key for key in ("slip", "step_reward", "is_rainy") if key in table), ""):
        raise InputError(f"{option} is an option of the world: write set = {{ {option} = … }}")
    check_keys(table, (*_KEYS, *KEYS_OF_KIND[kind]), f"a key of a {kind} level")
    for key in ("title", "brief"):
        if not str(table.get(key, "")).strip():
            raise InputError(f'the level needs a {key}, as in {key} = "…", above any [table]')
    words = {key: " ".join(str(table.get(key, "")).split()) for key in LONGEST}
    for key, most in LONGEST.items():
        if len(words[key]) > most:
            raise InputError(
                f"the {key} has {len(words[key]):,} characters, and the limit is {most}"
            )
    if ("map" in table) == ("world" in table):
        raise InputError('a level needs either map = "S . . +1" or world = "lake", and not both')
    terms = {key: table[key] for key in KEYS_OF_KIND[kind] if key in table}
    if table.get("state") and isinstance(
        table["state"], list
    ):  # a cell, which takes the map to read
        terms["state"] = table.pop("state")
    scenario = scenario_of(table, folder)
    if drawing := {key: table[key] for key in _MAP_KEYS if key in table}:
        drawn = write_world_file(world_file_of(drawing))
        spec = replace(scenario.world, name=f"{name}.toml", map=drawn)
        scenario = Scenario(spec, scenario.settings, scenario.moment)
    return Level(name, kind, scenario=scenario, terms=terms, **words)


def level_text(title: str, brief: str, world_text: str) -> str:
    """The file of a paint level on this TOML world."""
    fields = {"title": title, "brief": brief, "kind": "paint"}
    lines = (f"{key} = {json.dumps(text, ensure_ascii=False)}\n" for key, text in fields.items())
    return "".join(lines) + world_text
