"""What each command does. Each returns its exit status."""

import csv
import gc
import io
import json
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bellcab.errors import InputError
from bellcab.files.saving import SUFFIXES, save_tables
from bellcab.files.writing import check_target, write_atomically
from bellcab.game.lessons import Lesson, load_lesson, shipped_lessons
from bellcab.parsing import assignments
from bellcab.progress import listening
from bellcab.runs.comparison import compare_methods
from bellcab.runs.scenario import Scenario
from bellcab.runs.solution import solve_world
from bellcab.solving.snapshot import StopReason
from bellcab.worlds.catalog import NAMED
from bellcab_tui.cli import summaries
from bellcab_tui.cli.output import Output
from bellcab_tui.session.setup import Setup

if TYPE_CHECKING:
    from bellcab.checking.report import Report

Given = dict[str, Any]


def solve(given: Given, output: Output) -> int:
    as_json, out, scenario = given.get("json"), given.get("out"), _scenario(given, watched=False)
    if out is not None:
        check_target(Path(out), SUFFIXES, Path(scenario.world.name))
    with listening(output.progress):
        world, problem, *_ = Setup.of(scenario, may_import=True)
        solution = solve_world(world, scenario.settings)
        if out is not None:
            save_tables(Path(out), world, problem, solution.snapshot)
    output.say(*[json.dumps(solution.to_dict())] if as_json else summaries.solution(solution))
    return int(solution.snapshot.stop is StopReason.UNBOUNDED)


def compare(given: Given, output: Output) -> int:
    as_json, out, scenario = given.get("json"), given.get("out"), _scenario(given)
    suffix = out is not None and check_target(
        Path(out), (".csv", ".json"), Path(scenario.world.name)
    )
    with listening(output.progress):
        world, problem, *_ = Setup.of(scenario, may_import=True)
        standings = compare_methods(problem)
    runs = [standing.to_dict() for standing in standings]
    document = json.dumps({"world": world.name, "gamma": problem.gamma, "runs": runs})
    if out is not None:
        text = document if suffix == ".json" else _as_csv(runs)
        write_atomically(Path(out), lambda file: file.write(text.encode()))
    output.say(*[document] if as_json else summaries.comparison(world, problem, standings))
    return 0


def check(given: Given, output: Output) -> int:
    with listening(output.progress):
        report = _graded(given["file"], given)
    output.say(*[json.dumps(report.to_dict())] if "json" in given else summaries.report(report))
    return int(not report.optimal)


def worlds(given: Given, output: Output) -> int:
    output.say(*summaries.worlds())
    return 0


def lesson(given: Given, output: Output) -> int:
    if "lesson" not in given:
        output.say(*summaries.lessons(shipped_lessons()))
        return 0
    chosen, setup = load_lesson(given["lesson"]), None
    # Every stop is tried now, and the first last, so that none fails in front of a class.
    for number, stop in reversed(list(enumerate(chosen.stops, 1))):
        try:
            setup = Setup.of(stop.scenario, may_import=False, known=setup and setup.world)
        except InputError as error:
            raise InputError(f"stop {number} of the lesson: {error}") from None
    assert setup
    return _launch(setup, output, chosen)


def open_app(given: Given, output: Output) -> int:
    with listening(output.progress):
        if "load" in given:
            report = _graded(given["load"], given)
            world = replace(report.world, notes=report.notes)
            found = {"world": world.name, "options": world.spec.options, "seed": world.spec.seed}
            scenario = Scenario.parse(given | found | {"gamma": report.gamma})
            setup = Setup.of(scenario, may_import=False, known=world)._replace(report=report)
        elif "kind" in given:
            raise InputError("--kind says what the table of --load is: give --load FILE too")
        else:
            setup = Setup.of(_scenario(given), may_import=True)
    return _launch(setup, output)


def _launch(setup: Setup, output: Output, lesson: Lesson | None = None) -> int:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout and sys.stdout.isatty()):
        raise InputError("the app needs a terminal: without one, use `bellcab solve`")
    gc.disable()  # until the app is imported: see `launch`
    from bellcab_tui.ui.launch import launch

    output.clear_progress()
    launch(setup, lesson, output.ascii_only)


def _graded(file: str, given: Given) -> "Report":
    # Only a table to check needs these, and the app launches sooner without them.
    from bellcab.checking.submissions import check_submission, world_for
    from bellcab.files.reading import read_submission

    name, scenario = given.get("world"), _scenario(given)
    if file in NAMED and name and not Path(file).exists():
        raise InputError(f"the file comes first: bellcab check {name} {file}")
    submission = read_submission(Path(file))
    world = world_for(submission, name, scenario.world.options, scenario.world.seed)
    return check_submission(submission, world, scenario.settings.gamma, given.get("kind"))


def _scenario(given: Given, watched: bool = True) -> Scenario:
    return Scenario.parse(given | {"options": assignments(given.get("set", []))}, watched)


def _as_csv(rows: list[dict[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


COMMANDS: dict[str, Callable[[Given, Output], int]] = {
    "open": open_app,
    "solve": solve,
    "compare": compare,
    "check": check,
    "lesson": lesson,
    "worlds": worlds,
}
