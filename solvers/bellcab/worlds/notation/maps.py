"""Telling which notation a file is in."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from bellcab.errors import InputError, quote
from bellcab.text import check_bulk, filled_lines
from bellcab.worlds.kinds import grid, lake, table, taxi
from bellcab.worlds.kinds.tiles import Changes, TileMap
from bellcab.worlds.notation.archives import FORMATS
from bellcab.worlds.notation.cells import read_grid
from bellcab.worlds.notation.letters import read_lake
from bellcab.worlds.notation.streets import read_streets
from bellcab.worlds.notation.toml import is_toml, read_world_file
from bellcab.worlds.options import Option, resolve, with_defaults
from bellcab.worlds.world import MOST_STATES, World

LARGEST_FILE = 128_000_000  # bytes; a JSON table of 2,000,000 states and two actions fits
LARGEST_MAP = 24_000_000  # characters; a dozen for each of the most cells that there may be


class Plan(NamedTuple):
    """A world that is ready to build once its options are known."""

    options: tuple[Option, ...]
    build: Callable[[Mapping[str, Any]], World]


def read_map(text: str, title: str) -> Plan:
    if opening := re.search(r"^\s*(\{|\[\s*\{|\[\s*\[\s*\[)", text[:2000], re.MULTILINE):
        text = text[opening.start() :].rstrip().removesuffix("```")  # a title may stand above
        check_bulk(text.encode(), 16 * MOST_STATES, len(text) + 1, 5 * MOST_STATES)
        if len(text) > LARGEST_MAP and re.search(r"\[\s*\]|\{\s*\}", text):
            raise InputError("the table holds an empty list: every action needs an outcome")
        try:
            return Plan(table.OPTIONS, partial(table.json_world, title, json.loads(text)))
        except (ValueError, RecursionError) as error:
            raise InputError(f"this is not valid JSON: {error}") from None
    return _read_drawing(text, title, None, {})


def read_world(text: str, name: Path) -> Plan:
    """A TOML file's world, or else a bare map's. What the file sets becomes the default."""
    if len(text) > LARGEST_MAP or not is_toml(text, name):
        return read_map(text, name.name)
    file = read_world_file(text)
    options, build = _read_drawing(file.map, name.name, file.rules, file.tiles)

    def build_with_gamma(chosen: Mapping[str, Any]) -> World:
        world = build(chosen)
        return world if file.gamma is None else replace(world, gamma=file.gamma)

    return Plan(with_defaults(options, **resolve(options, file.options)), build_with_gamma)


def _read_drawing(text: str, title: str, rules: str | None, tiles: Changes) -> Plan:
    if len(text) > LARGEST_MAP:
        raise InputError(f"the map is too large: the limit is {MOST_STATES:,} states")
    lines = filled_lines(text)
    if not lines:
        raise InputError("the map is empty: draw a Taxi map, a lake or a grid")
    if _is_another_format(lines):
        raise InputError(f"this is a model in a format that is not read: {FORMATS}")
    looks_like = _notation(lines[-50:], tiles)
    if looks_like == "taxi" and tiles:
        raise InputError("a Taxi map has no tiles: they are for grids and lakes")
    if "taxi" in (rules, looks_like):
        if rules not in (None, looks_like):
            raise InputError(f"the rules are {rules}, but the map is a {looks_like} map")
        return Plan(taxi.OPTIONS, partial(taxi.taxi_world, title, read_streets(lines)))
    if (rules or looks_like) == "grid":
        tile_map = TileMap.of(read_grid(lines, {*grid.SIGNS, *tiles}), tiles)
        return Plan(grid.OPTIONS, partial(grid.grid_world, title, tile_map))
    if rules or tiles:
        tile_map = TileMap.of(read_grid(lines, {*lake.SIGNS, *tiles}), tiles)
    else:
        tile_map = lake.lake_map(read_lake(lines))
    return Plan(lake.OPTIONS, partial(lake.lake_world, title, tile_map))


def _is_another_format(lines: list[str]) -> bool:
    """A list of transitions under a header, or a model in some language of its own."""
    header = any(
        re.search(r"(?i)\baction|\ba\b", line)
        and re.search(r"(?i)prob|\bp\b", line)
        and re.search(r"[,;\t]", line)
        for line in (line[:400] for line in lines[:3])
    )
    some = [line[:400] for line in lines[-50:]]
    worded = sum(
        bool(re.search(r"[A-Za-z]{3}|^\s*[TRO]\s*:", re.sub("[SFHGsfhg]", "", line)))
        for line in some
    )
    return (header and bool(re.search(r"\d", some[-1]))) or worded > max(2, len(some) / 2)


def _notation(lines: list[str], tiles: Changes) -> str:
    if any(re.search(r"\|[A-Za-z\s]*[:|]", line) and line.count("|") > 1 for line in lines):
        return "taxi"
    if tiles:  # their letters say nothing, unless they are a lake's own
        text = "".join(lines)
        frozen = "F" in text or ("f" in text and "f" not in tiles)
        return "lake" if frozen and not re.search(r"[._]", text) else "grid"
    if _weight(lines, r"[FHGfhg]") < _weight(lines, r"[.#\d+−-]"):
        return "grid"
    # A grid may have holes and goals too, but only a lake has an F.
    rows = [line[:400] for line in lines if not re.search(r"[^\W_SFHGsfhg\d]", line[:400])]
    marked = "".join(row for row in rows if re.search("[SHGshgFf]", row) or row == lines[-1][:400])
    return "grid" if re.search(r"[._~$#\d]", marked) and "F" not in marked.upper() else "lake"


def map_text(rows: Any) -> str:
    """A map's rows as text. A row is a string, bytes, or a list or array of letters."""

    def text(row: Any) -> str:
        if isinstance(row, str | bytes):
            return row if isinstance(row, str) else row.decode(errors="replace")
        return "".join(map(text, row))

    try:
        return "".join(f"{text(row)}\n" for row in rows)
    except TypeError:
        raise InputError(f"a map is rows of letters, such as SFF/FHG, not {quote(rows)}") from None


def _weight(lines: list[str], signs: str) -> int:
    """How many of a notation's signs there are, on lines that are mostly made of them."""
    total = 0
    for line in lines:
        text = re.sub(r"[\sSs,;/\"'\[\]]", "", line[:400])
        count = len(re.findall(signs, text))
        total += count if 2 * count >= len(text) else 0
    return total
