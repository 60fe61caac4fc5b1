"""Lessons: a list of stops, each a caption and the settings and moment to show."""

import os
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from bellcab.errors import InputError, quote
from bellcab.parsing import parse_fields
from bellcab.runs.scenario import Moment, Scenario
from bellcab.solving.settings import SolverSettings
from bellcab.text import decode, read_bytes, read_toml

LARGEST_FILE = 1_000_000  # bytes
MOST_STOPS = 200
LONGEST_CAPTION = 600  # characters
TabName = Literal["solve", "play", "agent", "compare"]
_SETTINGS = {"world", "set", *SolverSettings.__struct_fields__, *Moment.__struct_fields__}


class LessonStop(Struct, frozen=True):
    caption: str
    scenario: Scenario
    tab: TabName = "solve"
    view: Literal["boards", "atlas", "table", "backup", "errors", "q"] = "boards"


class Lesson(NamedTuple):
    title: str
    stops: tuple[LessonStop, ...]


@cache
def shipped_lessons() -> dict[str, Lesson]:
    """By name, in the order in which to take them."""
    files = sorted((resources.files("bellcab_assets") / "lessons").iterdir(), key=lambda f: f.name)
    return {
        file.name.partition("-")[2].removesuffix(".toml"): _read(file.read_text("utf-8"), None)
        for file in files
    }


def load_lesson(name: str) -> Lesson:
    """A shipped lesson by its name or number, or a file."""
    if os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        return _read(decode(read_bytes(Path(name), LARGEST_FILE)), Path(name).parent)
    shipped = shipped_lessons()
    for number, (known, lesson) in enumerate(shipped.items(), 1):
        if name.lower() in (known, str(number)):
            return lesson
    raise InputError(f"there is no lesson or file {quote(name)}: try {', '.join(shipped)}")


def _read(text: str, folder: Path | None) -> Lesson:
    document = read_toml(text, "the lesson")
    title, entries = document.pop("title", "Lesson"), document.pop("stop", None)
    if not (isinstance(entries, list) and entries and all(isinstance(e, dict) for e in entries)):
        raise InputError("the lesson has no stops: add a [[stop]] with a caption")
    if len(entries) > MOST_STOPS:
        raise InputError(f"the lesson has {len(entries):,} stops, and the limit is {MOST_STOPS}")
    stops = []
    for number, entry in enumerate(entries, 1):
        try:
            stops.append(_stop(document | entry, folder))
        except InputError as error:
            raise InputError(f"stop {number} of the lesson: {error}") from None
    return Lesson(" ".join(str(title).split()), tuple(stops))


def _stop(entry: dict[str, Any], folder: Path | None) -> LessonStop:
    entry = {key.lower().replace("-", "_"): value for key, value in entry.items()}
    caption = "\n".join(line.strip() for line in str(entry.pop("caption", "")).strip().splitlines())
    if not 0 < len(caption) <= LONGEST_CAPTION:
        raise InputError(f"it needs a caption, of at most {LONGEST_CAPTION} characters")
    shown = parse_fields(
        LessonStop, {key: entry.pop(key) for key in ("tab", "view") if key in entry}
    )
    if (unknown := min(entry.keys() - _SETTINGS, default=None)) is not None:
        raise InputError(f"{quote(unknown)} is not a setting: use {', '.join(sorted(_SETTINGS))}")
    options = entry.pop("set", {})
    if not isinstance(options, dict):
        raise InputError("write the world's options as set = { is_rainy = true }")
    if folder and os.path.isfile(beside := folder / str(entry.get("world", ""))):  # noqa: PTH113
        entry["world"] = beside
    return LessonStop(caption, Scenario.parse(entry | {"options": options}), **shown)
