"""Results as lines of text."""

import textwrap
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from bellcab.game.lessons import Lesson
from bellcab.parsing import as_text
from bellcab.runs.comparison import Standing
from bellcab.runs.solution import Solution
from bellcab.solving.problem import Problem
from bellcab.worlds.catalog import FORMS, NAMED
from bellcab.worlds.layout import Layout, Place, span_around
from bellcab.worlds.world import World
from bellcab_tui.wording.numbers import brief, count, fit_number, percent
from bellcab_tui.wording.standings import standings_table
from bellcab_tui.wording.tables import table_lines

if TYPE_CHECKING:
    from bellcab.checking.report import Report

MOST_ROWS, MOST_COLUMNS = 20, 12


def solution(solved: Solution) -> list[str]:
    world, settings = solved.world, solved.settings
    lead, reason = solved.verdict
    work = "solved exactly"
    if settings.stepwise:
        work = f"{settings.title}, {settings.sweep}: {count(solved.sweeps, 'sweep')}"
        if solved.improvements:
            work += f", {count(solved.improvements, 'improvement')}"
    limit = f"within {world.time_limit} steps" if world.time_limit else "no time limit"
    return [
        f"{_heading(world, solved.gamma)} · {work} in {brief(1000 * solved.seconds, 3)} ms",
        f"{lead}. {reason}",
        *solved.notes,
        "",
        f"start value      {brief(solved.start_value, 8)}",
        f"expected return  {brief(solved.expected_return, 7)}  (undiscounted, {limit})",
        f"success rate     {percent(solved.success_rate)}",
        *([f"largest error    {brief(solved.max_error, 2)}"] if solved.max_error else []),
        *(_grids(solved, world.layout) if world.layout else _first_states(solved)),
    ]


def _heading(world: World, gamma: float) -> str:
    return f"{world.title} · {count(world.model.n_states, 'state')} · γ = {brief(gamma, 8)}"


def _grids(solved: Solution, layout: Layout) -> list[str]:
    lines = []
    for state in layout.tour()[::-1] or [int(np.argmax(solved.world.model.start))]:
        slice_, row, column = layout.locate(state)
        rows = span_around(layout.rows, MOST_ROWS, row)
        columns = span_around(layout.columns, MOST_COLUMNS, column)

        def grid(cell: Callable[[int], str], width: int) -> list[str]:
            def text(place: Place) -> str:
                tile = layout.tile(place)
                blank = layout.blank[place.row, place.column]
                shown = tile.name[: max(1, width - 1)] if blank else cell(layout.state_at(place))
                shown = "." if blank and width < 3 else shown
                return f"{shown:>{width}}{'|' if layout.walls[place.row, place.column] else ' '}"

            return ["".join(text(Place(slice_, r, c)) for c in columns) for r in rows]  # noqa: B023

        values = grid(lambda s: fit_number(solved.values[s], 6), 7)
        arrows = grid(lambda s: solved.world.actions[solved.policy[s]].sign, 2)
        about = [layout.slice_name(slice_)]
        if (len(rows), len(columns)) != (layout.rows, layout.columns):
            about.append(f"rows {rows[0]}-{rows[-1]}, columns {columns[0]}-{columns[-1]}")
        title = " · ".join(filter(None, ["Values", *about]))
        if len(values[0]) + len(arrows[0]) < 76 and len(title) < len(values[0]):
            beside = [f"{v}    {a}".rstrip() for v, a in zip(values, arrows, strict=True)]
            lines += ["", f"{title:<{len(values[0]) + 5}}Policy", *beside]
        else:
            lines += ["", title, *map(str.rstrip, values), "Policy", *map(str.rstrip, arrows)]
    return lines


def _first_states(solved: Solution) -> list[str]:
    n = len(solved.values)
    rows = [
        (f"{s}", fit_number(solved.values[s], 9), f"{solved.policy[s]}")
        for s in range(min(n, MOST_ROWS))
    ]
    more = [f"and {n - MOST_ROWS:,} more: --json or --out gives them all"] if n > MOST_ROWS else []
    return ["", *table_lines([("state", "    value", "action"), *rows], ">>>"), *more]


def comparison(world: World, problem: Problem, standings: Sequence[Standing]) -> list[str]:
    heading = f"{_heading(world, problem.gamma)} · θ = {brief(problem.settings.theta)}"
    flag = ["Done is ignored."] if problem.settings.ignore_done else []
    key = 'PI: policy iteration. VI: value iteration. "from N": optimal from sweep N on.'
    return [heading, *world.notes, *flag, "", *standings_table(standings, 80), "", key]


def report(graded: "Report") -> list[str]:
    world, both = graded.world, (graded, graded.optimum)
    names = [action.name for action in world.actions]

    def state(number: int) -> str:
        return f"  state {number}" + (f" ({world.describe(number)})" if world.layout else "")

    lines = [
        f"{_heading(world, graded.gamma)} · {graded.title}",
        _verdicts(graded),
        *graded.notes,
    ]
    if graded.policy_optimal is not None:
        rows = [
            ("", "    yours", " optimal"),
            ("expected return", *(brief(x.expected_return, 6) for x in both)),
            ("success rate", *(percent(x.success_rate) for x in both)),
        ]
        lines += [
            "",
            *table_lines(rows, "<>>"),
            f"optimal from {graded.optimal_starts:,} of {count(graded.starts, 'start')}",
        ]
    for code, message in graded.findings:
        lines += ["", *textwrap.wrap(f"{code}: {message}", 79, subsequent_indent="  ")]
    if graded.largest_errors:
        lines += ["", "Largest errors" + ("" if graded.findings else " (they match no known bug)")]
    for s, action, value, right in graded.largest_errors:
        which = "" if action is None else f", {names[action]}"
        lines.append(f"{state(s)}{which}: {brief(value)}, not {brief(right)}")
    if graded.costliest:
        lines += ["", "Costliest states"]
    for s, action, better, cost in graded.costliest:
        lines.append(f"{state(s)}: {names[action]}, not {names[better]}, costs {brief(cost, 3)}")
    return lines


def _verdicts(graded: "Report") -> str:
    lead = "Optimal." if graded.optimal else "Not optimal."
    if graded.values_right is None:
        return lead
    numbers = "Q-values" if graded.kind == "q" else "values"
    values = f"{numbers} are {'right' if graded.values_right else 'wrong'}"
    if graded.policy_optimal is None:
        return f"{lead} The {values}."
    joint = "and" if graded.policy_optimal == graded.values_right else "but"
    policy = "optimal" if graded.policy_optimal else "not optimal"
    return f"{lead} The policy is {policy}, {joint} the {values}."


def worlds() -> list[str]:
    lines, listed = [], dict[object, str]()
    for name, entry in (NAMED | FORMS).items():
        lines.append(f"{name:<19}{entry.summary}; γ {entry.gamma:g}")
        kind = tuple(option.name for option in entry.options)
        first = (NAMED | FORMS)[listed.setdefault(kind, name)]
        if first is entry:
            settings = [f"{o.name}={as_text(o.default)}" for o in entry.options]
            lines += [
                f"    {s:<34}{o.meaning}" for s, o in zip(settings, entry.options, strict=True)
            ]
        else:
            pairs = zip(entry.options, first.options, strict=True)
            other = [
                f"{o.name}={as_text(o.default)}" for o, its in pairs if o.default != its.default
            ]
            lines.append(f"    as {listed[kind]}" + (f", but {' '.join(other)}" if other else ""))
    return [*lines, "", "Give options with --set KEY=VALUE; the defaults are shown."]


def lessons(shipped: dict[str, Lesson], done: tuple[str, ...]) -> list[str]:
    rows = [
        f"{n}  {name:<12}{lesson.title}{' (done)' * (name in done)}"
        for n, (name, lesson) in enumerate(shipped.items(), 1)
    ]
    return [
        *rows,
        "",
        "Open one with `bellcab lesson NAME`, or your own with `bellcab lesson FILE`.",
    ]
