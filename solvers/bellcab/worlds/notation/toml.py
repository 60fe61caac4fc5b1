"""Worlds as TOML: a map, with its γ, its options and what its signs stand for."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from bellcab.errors import InputError, quote
from bellcab.parsing import Number, Share, as_text, parse
from bellcab.text import read_toml
from bellcab.worlds.kinds.tiles import Changes

KEYS = ("map", "gamma", "set", "tiles", "rules")
WAYS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
STRONGEST_WIND = 20  # cells


class WorldFile(NamedTuple):
    map: str
    rules: str | None  # taxi, lake or grid; None: whichever the map looks like
    gamma: float | None
    options: Mapping[str, Any]
    tiles: Changes


def is_toml(text: str, name: Path) -> bool:
    """In a file of another kind, `map = …` alone may be a title, or be pasted from Python."""

    def has(line: str) -> bool:
        return bool(re.search(rf"(^|[\r\n])[ \t]*{line}", text, re.IGNORECASE))

    if ".toml" in map(str.lower, name.suffixes) or has(r"(\[tiles[].]|tiles\s*[=.]|rules\s*=)"):
        return True
    listed = has(r"map\s*=\s*\[") and has(r"(\[set]|set\s*[=.])")
    return listed or (not name.suffix and has(r"""map\s*=\s*["']"""))


def read_with_signs(text: str, what: str) -> dict[str, Any]:
    """TOML in which a sign needs no quotes, as in `$ = { reward = 2 }`."""
    text = re.sub(r"(?m)^([ \t]*)([~$.@*!?%&^])(?=[ \t]*=[ \t]*\{)", r'\1"\2"', text)
    return read_toml(text, what)


def read_world_file(text: str) -> WorldFile:
    document = read_with_signs(text, "the world")
    if "brief" in document or "kind" in document:
        raise InputError("this is a level, not a world: open it with `bellcab puzzle FILE`")
    return world_file_of(document)


def rows_as_text(drawn: Any) -> Any:
    """A list of rows, or rows on one line with ` / ` between them, as a line a row."""
    if isinstance(drawn, list) and all(isinstance(row, str) for row in drawn):
        return "\n".join(drawn)
    one_line = isinstance(drawn, str) and "\n" not in drawn.strip()
    return drawn.replace(" / ", "\n") if one_line else drawn


def world_file_of(table: dict[str, Any]) -> WorldFile:
    document = _table(table, "the world", KEYS, "an option such as slip goes in set = { … }")
    drawn, options = rows_as_text(document.get("map")), document.get("set", {})
    if not isinstance(drawn, str):
        raise InputError('the world needs map = """…""", above any [tiles] or [set] table')
    tiles = document.get("tiles", {})
    if not (isinstance(options, dict) and isinstance(tiles, dict)):
        raise InputError("write set and tiles as tables, as in set = { slip = 0.2 }")
    rules, changes = document.get("rules"), {s: _tile(s, fields) for s, fields in tiles.items()}
    targets = (str(fields.get("jump", "")) for fields in changes.values())
    changes = {to: {} for to in targets if _is_sign(to)} | changes
    return WorldFile(
        drawn,
        None if rules is None else parse("rules", rules, Literal["taxi", "lake", "grid"]),
        parse("gamma", document.get("gamma"), Share | None),
        {name.lower(): value for name, value in options.items()},
        changes,
    )


def write_world_file(world: WorldFile) -> str:
    """Text that `read_world_file` reads back whole."""
    lines = [f'rules = "{world.rules}"'] * bool(world.rules)
    lines += [f"gamma = {world.gamma!r}"] * (world.gamma is not None)
    readable = "'''" not in world.map and world.map.replace("\n", "").isprintable()
    lines.append(f"map = '''\n{world.map}'''" if readable else f"map = {_value(world.map)}")
    lines += ["\n[set]", *(f"{name} = {_value(value)}" for name, value in world.options.items())]
    lines += ["\n[tiles]"] * bool(world.tiles)
    for sign, fields in world.tiles.items():
        written = {k: _wind_text(v) if k == "wind" else v for k, v in fields.items()}
        pairs = ", ".join(f"{name} = {_value(value)}" for name, value in written.items())
        lines.append(f"{_value(sign)} = {{ {pairs} }}")
    return "\n".join([*lines, ""])


def _value(value: Any) -> str:
    return json.dumps(as_text(value) if value is None else value, ensure_ascii=False)


def _table(table: Any, owner: str, keys: tuple[str, ...], hint: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"write {owner} as a table, as in c = {{ reward = 2 }}")
    lowered = {key.lower(): value for key, value in table.items()}
    if (unknown := min(lowered.keys() - keys, default=None)) is not None:
        raise InputError(f"{owner} has no {quote(unknown)}: it may have {', '.join(keys)}; {hint}")
    return lowered


def _is_sign(text: str) -> bool:
    return bool(re.fullmatch(r"[^\s\d,;:|\"'`\\+−#-]", text)) and text.isprintable()


def _tile(sign: str, table: Any) -> dict[str, object]:
    if sign.lower() in KEYS:
        raise InputError(f"{sign} stands under [tiles]: move it above that line")
    if not _is_sign(sign):
        raise InputError(f"{quote(sign)} cannot be a tile's sign: use one letter or symbol")
    owner = f"tile {quote(sign)}"
    fields = _table(table, owner, ("reward", "slip", "wind", "jump"), "an exit is a number or G")
    if sign in "HG" and fields.keys() - {"reward"}:
        raise InputError(f"{owner} ends the episode, so it has only a reward: use another sign")
    for name, kind in (("reward", Number), ("slip", Share)):
        if name in fields:
            fields[name] = parse(f"the {name} of {owner}", fields[name], kind)
    if "wind" in fields:
        fields["wind"] = _wind(owner, fields["wind"])
    if "jump" in fields:
        fields["jump"] = str(fields["jump"])
    return fields


def _wind(owner: str, raw: Any) -> tuple[int, int]:
    """A number of cells upwards, a direction, or both."""
    words = str(raw).lower().split()
    ways, numbers = [w for w in words if w in WAYS], [w for w in words if w not in WAYS]
    if words and len(ways) < 2 and re.fullmatch(r"([-+]?\d{1,3})?", " ".join(numbers)):
        (down, right), cells = WAYS[ways[0] if ways else "up"], int(numbers[0] if numbers else 1)
        if abs(cells) <= STRONGEST_WIND:
            return down * cells, right * cells
    raise InputError(
        f'the wind of {owner} must be cells upwards (2) or a way ("left", "left 2"), '
        f"at most {STRONGEST_WIND}, not {quote(raw)}"
    )


def _wind_text(wind: Any) -> str:
    return f"right {wind[1]}" if wind[1] else f"up {-wind[0]}"
