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
from bellcab.runs.moments import parse_moments
from bellcab.runs.solution import solve_world
from bellcab.runs.varying import Range, vary
from bellcab.showing.figures import FILM, STILLS, matplotlib
from bellcab.showing.summaries import report, solution
from bellcab.showing.views import heading
from bellcab.solving.snapshot import StopReason
from bellcab_tui.cli import figures, summaries
from bellcab_tui.cli.given import Given, graded, grader_for, policy_in, scenario_of
from bellcab_tui.cli.output import Output
from bellcab_tui.cli.variation import variation
from bellcab_tui.session.setup import Setup


def solve(given: Given, output: Output) -> int:
    if "vary" in given:
        return _vary(given, output)
    out = Path(given["out"]) if "out" in given else None
    moments = parse_moments(given.pop("at")) if "at" in given else []
    suffix = out and check_target(out, (*SUFFIXES, *STILLS, FILM), Path(given.get("world", "")))
    if is_figure := suffix in (*STILLS, FILM):
        matplotlib("figure")  # before the work, if it is missing
    elif moments:
        raise InputError("at picks the moments of a figure: add --out strip.png")
    scenario = scenario_of(given, watched=bool(moments) or suffix == FILM)
    with listening(output.progress):
        world, problem, *_ = Setup.of(scenario, may_import=True)
        solved = solve_world(world, scenario.settings, policy_in(given, world))
        if out and is_figure:
            figures.save_solution(out, solved, moments)
        elif out:
            save_tables(out, world, problem, solved.snapshot)
    output.say(*[json.dumps(solved.to_dict())] if "json" in given else solution(solved))
    return int(solved.snapshot.stop is StopReason.UNBOUNDED)


def _vary(given: Given, output: Output) -> int:
    varied, scenario = Range.parse(given["vary"]), scenario_of(given, watched=False)
    if (
        {"out", "policy"} & given.keys()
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
        Path(out), (".csv", ".json", *STILLS), Path(scenario.world.name)
    )
    if suffix in STILLS:
        matplotlib("figure")
    with listening(output.progress):
        world, problem, *_ = Setup.of(scenario, may_import=True)
        learners = compare_learners(problem) if scenario.settings.learns else []
        standings = [] if learners else compare_methods(problem)
    runs = [standing.to_dict() for standing in learners or standings]
    document = json.dumps({"world": world.name, "gamma": problem.gamma, "runs": runs})
    if suffix in STILLS and learners:
        figures.save_learners(Path(given["out"]), heading(world, problem.gamma), learners)
    elif suffix in STILLS:
        figures.save_standings(Path(given["out"]), heading(world, problem.gamma), standings)
    elif out is not None:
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
        found = graded(given["file"], given)
    output.say(*[json.dumps(found.to_dict())] if "json" in given else report(found))
    return int(not found.optimal)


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
