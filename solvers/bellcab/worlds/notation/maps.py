"""Telling which notation a file is in."""

import json
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from bellcab.errors import InputError, quote
from bellcab.text import check_bulk, filled_lines
from bellcab.worlds.kinds import grid, lake, table, taxi
from bellcab.worlds.notation.cells import read_grid
from bellcab.worlds.notation.letters import read_lake
from bellcab.worlds.notation.streets import read_streets
from bellcab.worlds.options import Option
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
    if len(text) > LARGEST_MAP:
        raise InputError(f"the map is too large: the limit is {MOST_STATES:,} states")
    lines = filled_lines(text)
    if not lines:
        raise InputError("the map is empty: draw a Taxi map, a lake or a grid")
    sample = lines[-50:]
    if any(re.search(r"\|[A-Za-z\s]*[:|]", line) and line.count("|") > 1 for line in sample):
        return Plan(taxi.OPTIONS, partial(taxi.taxi_world, title, read_streets(lines)))
    if _weight(sample, r"[FHGfhg]") >= _weight(sample, r"[.#\d+−-]"):
        return Plan(lake.OPTIONS, partial(lake.lake_world, title, read_lake(lines)))
    return Plan(grid.OPTIONS, partial(grid.grid_world, title, read_grid(lines)))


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
