"""The commands that print. Each returns its exit status."""

import csv
import io
import json
from pathlib import Path
from typing import Any

from bellcab.errors import InputError
from bellcab.files.saving import SUFFIXES, save_tables
from bellcab.files.writing import check_target, write_atomically
from bellcab.progress import listening
from bellcab.runs.comparison import compare_methods
from bellcab.runs.learners import compare_learners
from bellcab.runs.solution import solve_world
from bellcab.runs.varying import Range, vary
from bellcab.solving.snapshot import StopReason
from bellcab_tui.cli import summaries
from bellcab_tui.cli.given import Given, graded, grader_for, policy_in, scenario_of
from bellcab_tui.cli.output import Output
from bellcab_tui.cli.variation import variation
from bellcab_tui.session.setup import Setup


def solve(given: Given, output: Output) -> int:
    if "vary" in given:
        return _vary(given, output)
    as_json, out, scenario = given.get("json"), given.get("out"), scenario_of(given, watched=False)
    if out is not None:
        check_target(Path(out), SUFFIXES, Path(scenario.world.name))
    with listening(output.progress):
        world, problem, *_ = Setup.of(scenario, may_import=True)
        solution = solve_world(world, scenario.settings, policy_in(given, world))
        if out is not None:
            save_tables(Path(out), world, problem, solution.snapshot)
    output.say(*[json.dumps(solution.to_dict())] if as_json else summaries.solution(solution))
    return int(solution.snapshot.stop is StopReason.UNBOUNDED)


def _vary(given: Given, output: Output) -> int:
    varied, scenario = Range.parse(given["vary"]), scenario_of(given, watched=False)
    if (
        "out" in given
        or scenario.settings.stepwise
        or scenario.settings.ignore_done
        or "epsilon" in given
    ):
        raise InputError("vary prints exact answers: leave out --out, the method and its options")
    with listening(output.progress):
        world, problem, *_ = Setup.of(scenario, may_import=True)
        found = vary(world, problem.gamma, varied)
    output.say(*[json.dumps(found.to_dict())] if "json" in given else variation(found))
    return 0


def compare(given: Given, output: Output) -> int:
    as_json, out, scenario = given.get("json"), given.get("out"), scenario_of(given)
    suffix = out is not None and check_target(
        Path(out), (".csv", ".json"), Path(scenario.world.name)
    )
    with listening(output.progress):
        world, problem, *_ = Setup.of(scenario, may_import=True)
        learners = compare_learners(problem) if scenario.settings.learns else []
        standings = [] if learners else compare_methods(problem)
    runs = [standing.to_dict() for standing in learners or standings]
    document = json.dumps({"world": world.name, "gamma": problem.gamma, "runs": runs})
    if out is not None:
        text = document if suffix == ".json" else _as_csv(runs)
        write_atomically(Path(out), lambda file: file.write(text.encode()))
    lines = (
        summaries.learners(world, problem, learners)
        if learners
        else summaries.comparison(world, problem, standings)
    )
    output.say(*[document] if as_json else lines)
    return 0


def check(given: Given, output: Output) -> int:
    with listening(output.progress):
        report = graded(given["file"], given)
    output.say(*[json.dumps(report.to_dict())] if "json" in given else summaries.report(report))
    return int(not report.optimal)


def grade(given: Given, output: Output) -> int:
    from bellcab.checking.gradebook import as_csv, grade_files, submissions_in

    folder, out = Path(given["folder"]), Path(given["out"]) if "out" in given else None
    if out:
        check_target(out, (".csv",), None)
    paths = submissions_in(folder, out)
    with listening(output.progress):
        world, problem, *_ = Setup.of(scenario_of(given, watched=False), may_import=True)
        rows = list(
            grade_files(grader_for(world, problem.gamma, given), folder, paths, given.get("kind"))
        )
    if out is None:
        output.say(*as_csv(rows).decode("utf-8-sig").splitlines())
        return 0
    write_atomically(out, lambda file: file.write(as_csv(rows)))
    passed, unread = sum(row.optimal for row in rows), sum(bool(row.error) for row in rows)
    counts = f"{passed} pass, {len(rows) - passed - unread} do not, and {unread} could not be read"
    output.say(
        f"{world.title} · γ = {problem.gamma:g}", f"Of {len(rows)} files, {counts}: see {out}"
    )
    return 0


def worlds(given: Given, output: Output) -> int:
    output.say(*summaries.worlds())
    return 0


def _as_csv(rows: list[dict[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
