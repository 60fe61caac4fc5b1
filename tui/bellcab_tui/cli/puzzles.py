"""The `puzzle` and `daily` commands."""

import json
from datetime import date
from typing import Any

from bellcab.game.puzzles.daily import daily_puzzle, parse_day
from bellcab.game.puzzles.level import Level, campaign, load_level
from bellcab.game.puzzles.puzzle import Puzzle, puzzle_of
from bellcab.game.saved import Progress, Record, load_progress
from bellcab.progress import listening
from bellcab.runs.scenario import Scenario
from bellcab.showing.tables import table_lines
from bellcab_tui.cli.given import Given
from bellcab_tui.cli.opening import launch_app
from bellcab_tui.cli.output import Output
from bellcab_tui.session.setup import Setup
from bellcab_tui.wording.puzzles import stars


def puzzle(given: Given, output: Output) -> int:
    if "level" not in given:
        return _list_levels(given, output)
    with listening(output.progress):
        chosen = puzzle_of(load_level(given["level"]))
        par = chosen.par  # a level that cannot be won is refused here
    if "json" not in given:
        return _play(chosen, output)
    output.say(
        json.dumps(
            {
                "puzzles": [
                    _entry(chosen.level._replace(name=chosen.name), load_progress()[0])
                    | {"par": par}
                ]
            }
        )
    )
    return 0


def daily(given: Given, output: Output) -> int:
    return _play(
        daily_puzzle(parse_day(given["date"]) if "date" in given else date.today()), output
    )


def _play(chosen: Puzzle, output: Output) -> int:
    return launch_app(Setup.of(Scenario(), may_import=False), output, puzzle=chosen)


def _entry(level: Level, progress: Progress) -> dict[str, Any]:
    record = progress.puzzles.get(level.name, Record())
    named = {key: getattr(level, key) for key in ("name", "title", "kind", "chapter")}
    return named | {"stars": record.stars, "best": record.best}


def _list_levels(given: Given, output: Output) -> int:
    progress, note = load_progress()
    if note:
        output.warn(note)
    entries = [_entry(level, progress) for level in campaign().values()]
    if "json" in given:
        output.say(json.dumps({"puzzles": entries}))
        return 0
    rows = [
        (f"{n:>4}", stars(e["stars"]), e["name"], e["kind"], e["title"])
        for n, e in enumerate(entries, 1)
    ]
    chapters: dict[str, list[str]] = {}
    for entry, line in zip(entries, table_lines(rows, "<<<<<"), strict=True):
        chapters.setdefault(entry["chapter"], [entry["chapter"]]).append(line)
    total = f"{sum(entry['stars'] for entry in entries)} of {3 * len(entries)} stars."
    how = "Play one with `bellcab puzzle NAME`, or the day's with `bellcab daily`."
    output.say(*(line for lines in chapters.values() for line in lines), "", total, how)
    return 0
