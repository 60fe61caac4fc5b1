"""What each command does. Each returns its exit status."""

import csv
import gc
import io
import json
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import bellcab
from bellcab.checking.report import Report
from bellcab.checking.submissions import check_submission, world_for
from bellcab.errors import InputError
from bellcab.files.reading import read_submission
from bellcab.files.saving import SUFFIXES
from bellcab.files.writing import check_target, write_atomically
from bellcab.game.lessons import Lesson, load_lesson, shipped_lessons
from bellcab.parsing import assignments
from bellcab.progress import listening
from bellcab.runs.comparison import compare_methods
from bellcab.runs.solution import solve_world
from bellcab.solving.settings import Settings
from bellcab.solving.snapshot import StopReason
from bellcab.worlds.catalog import NAMED
from bellcab_tui.cli import summaries
from bellcab_tui.cli.output import Output
from bellcab_tui.session.setup import Setup

Given = dict[str, Any]


def solve(given: Given, output: Output) -> int:
    as_json, out = given.pop("json", False), given.pop("out", None)
    settings = Settings.for_solving(**_with_options(given))
    if out is not None:
        check_target(Path(out), SUFFIXES, Path(settings.world))
    with listening(output.progress):
        solution = solve_world(Setup.of(settings, may_import=True).world, settings)
        if out is not None:
            bellcab.save(solution, out)
    output.say(*[json.dumps(solution.to_dict())] if as_json else summaries.solution(solution))
    return int(solution.snapshot.stop is StopReason.UNBOUNDED)


def compare(given: Given, output: Output) -> int:
    as_json, out = given.pop("json", False), given.pop("out", None)
    settings = Settings(**_with_options(given))
    suffix = out is not None and check_target(Path(out), (".csv", ".json"), Path(settings.world))
    with listening(output.progress):
        world, problem, _ = Setup.of(settings, may_import=True)
        standings = compare_methods(problem)
    runs = [standing.to_dict() for standing in standings]
    document = json.dumps({"world": world.name, "gamma": problem.gamma, "runs": runs})
    if suffix:
        text = document if suffix == ".json" else _as_csv(runs)
        write_atomically(Path(out), lambda file: file.write(text.encode()))
    output.say(*[document] if as_json else summaries.comparison(world, problem, standings))
    return 0


def check(given: Given, output: Output) -> int:
    as_json = given.pop("json", False)
    with listening(output.progress):
        report, _ = _graded(given.pop("file"), given)
    output.say(*[json.dumps(report.to_dict())] if as_json else summaries.report(report))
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
            setup = Setup.of(stop.settings, may_import=False, known=setup and setup.world)
        except InputError as error:
            raise InputError(f"stop {number} of the lesson: {error}") from None
    assert setup
    return _launch(setup, output, chosen)


def open_app(given: Given, output: Output) -> int:
    with listening(output.progress):
        if "load" in given:
            report, settings = _graded(given.pop("load"), given)
            world = replace(report.world, notes=report.notes)
            setup = Setup(world, world.problem(settings), report)
        elif "kind" in given:
            raise InputError("--kind says what the table of --load is: give --load FILE too")
        else:
            setup = Setup.of(Settings(**_with_options(given)), may_import=True)
    return _launch(setup, output)


def _launch(setup: Setup, output: Output, lesson: Lesson | None = None) -> int:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout and sys.stdout.isatty()):
        raise InputError("the app needs a terminal: without one, use `bellcab solve`")
    gc.disable()  # until the app is imported: see `launch`
    from bellcab_tui.launch import launch

    output.clear_progress()
    launch(setup, lesson, output.ascii_only)


def _graded(file: str, given: Given) -> tuple[Report, Settings]:
    kind, name = given.pop("kind", None), given.get("world")
    settings = Settings(**_with_options(given))
    if file in NAMED and name and not Path(file).exists():
        raise InputError(f"the file comes first: bellcab check {name} {file}")
    submission = read_submission(Path(file))
    world = world_for(submission, name, settings.options, settings.seed)
    report = check_submission(submission, world, settings.gamma, kind)
    return report, replace(
        settings,
        world=world.name,
        options=world.spec.options,
        seed=world.spec.seed,
        gamma=report.gamma,
    )


def _with_options(given: Given) -> Given:
    return {"options": assignments(given.pop("set", []))} | given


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
