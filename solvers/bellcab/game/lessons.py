"""Lessons: a list of stops, each a caption and the settings and moment to show."""

from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from bellcab.errors import InputError, quote
from bellcab.game.documents import (
    by_name_or_number,
    check_keys,
    lowered,
    scenario_of,
    shipped_texts,
    text_of_file,
)
from bellcab.game.questions import Ask
from bellcab.parsing import parse_fields
from bellcab.runs.scenario import Moment, Scenario
from bellcab.solving.settings import SolverSettings
from bellcab.text import read_toml

MOST_STOPS = 200
LONGEST_CAPTION = 600  # characters
TabName = Literal["solve", "play", "agent", "compare"]
_SETTINGS = {"world", "set", *SolverSettings.__struct_fields__, *Moment.__struct_fields__}


class LessonStop(Struct, frozen=True):
    caption: str
    scenario: Scenario
    tab: TabName = "solve"
    view: Literal["boards", "atlas", "table", "backup", "errors", "q", "visits"] = "boards"
    ask: Ask | None = None


class Lesson(NamedTuple):
    title: str
    stops: tuple[LessonStop, ...]


@cache
def shipped_lessons() -> dict[str, Lesson]:
    """By name, in the order in which to take them."""
    return {name: _read(text, None) for name, text in shipped_texts("lessons").items()}


def load_lesson(name: str) -> Lesson:
    """A shipped lesson by its name or number, or a file."""
    if (text := text_of_file(name)) is not None:
        return _read(text, Path(name).parent)
    if lesson := by_name_or_number(shipped_lessons(), name):
        return lesson
    raise InputError(
        f"there is no lesson or file {quote(name)}: try {', '.join(shipped_lessons())}"
    )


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
    entry = lowered(entry)
    caption = "\n".join(line.strip() for line in str(entry.pop("caption", "")).strip().splitlines())
    if not 0 < len(caption) <= LONGEST_CAPTION:
        raise InputError(f"it needs a caption, of at most {LONGEST_CAPTION} characters")
    shown = parse_fields(
        LessonStop, {key: entry.pop(key) for key in ("tab", "view", "ask") if key in entry}
    )
    check_keys(entry, _SETTINGS, "a setting")
    if "ask" in shown and ("state" not in entry or shown.get("tab", "solve") != "solve"):
        raise InputError("ask needs the state to ask about, as in state = 16, and the Solve tab")
    return LessonStop(caption, scenario_of(entry, folder), **shown)
