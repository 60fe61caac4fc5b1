"""Results as lines of text."""

import textwrap
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from bellcab.game.lessons import Lesson
from bellcab.mdp.arrays import Mask
from bellcab.parsing import as_text
from bellcab.runs.comparison import Standing
from bellcab.runs.learners import LearnerStanding
from bellcab.runs.solution import Solution
from bellcab.solving.problem import Problem
from bellcab.worlds.catalog import FORMS, NAMED
from bellcab.worlds.layout import Axes, Layout, Place, span_around
from bellcab.worlds.world import World
from bellcab_tui.wording.numbers import brief, count, figures, fit_number
from bellcab_tui.wording.plain import printable
from bellcab_tui.wording.standings import learners_table, standings_table
from bellcab_tui.wording.tables import table_lines

if TYPE_CHECKING:
    from bellcab.checking.report import Report

MOST_ROWS, MOST_COLUMNS = 20, 12


def solution(solved: Solution) -> list[str]:
    world, settings = solved.world, solved.settings
    lead, reason = solved.verdict
    work = "solved exactly"
    if learned := solved.snapshot.experience:
        plan = learned.schedule
        ends = ":".join(dict.fromkeys(map(brief, (plan.first_epsilon, plan.last_epsilon))))
        work = f"{settings.title}, α {brief(plan.alpha)}, ε {ends}: "
        work += f"{count(solved.episodes, 'episode')}, {count(solved.steps, 'step')}"
    elif settings.stepwise:
        work = f"{settings.title}, {settings.sweep}: {count(solved.sweeps, 'sweep')}"
        if solved.improvements:
            work += f", {count(solved.improvements, 'improvement')}"
    limit = f"within {world.time_limit} steps" if world.time_limit else "no time limit"
    about = {
        "expected return": f"  (undiscounted, {limit})",
        "reward per step": "  (in the long run)",
    }
    ties, recent = solved.ties, solved.returns[-100:]
    tied = int(ties.any(axis=1).sum())
    return [
        f"{_heading(world, solved.gamma)} · {work} in {brief(1000 * solved.seconds, 3)} ms",
        f"{lead}. {reason}",
        *solved.notes,
        "",
        f"start value      {brief(solved.start_value, 8)}"
        + "  (its own estimate)" * settings.learns,
        *(
            f"{name:<17}{text}{about.get(name, '')}"
            for name, text in figures(world, solved, 7).items()
        ),
        *(
            [f"return while exploring, last {len(recent)} episodes: {brief(recent.mean())}"]
            if len(recent)
            else []
        ),
        *([f"largest error    {brief(solved.max_error, 2)}"] if solved.max_error else []),
        *(
            _grids(solved, world.layout)
            if world.layout and world.layout.rows + world.has_map > 1
            else _states(solved, ties)
        ),
        *["", f"In {count(tied, 'state')}, other actions tie with the policy's."] * bool(tied),
    ]


def _heading(world: World, gamma: float) -> str:
    return f"{world.title} · {count(world.model.n_states, 'state')} · γ = {brief(gamma, 8)}"


def _grids(solved: Solution, layout: Layout) -> list[str]:
    if layout.axes:
        return _charts(solved, layout, layout.axes)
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
        arrows = grid(
            lambda s: (
                "."
                if layout.choiceless[layout.locate(s)[1:]]
                else solved.world.actions[solved.policy[s]].sign
            ),
            2,
        )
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


def _charts(solved: Solution, layout: Layout, axes: Axes) -> list[str]:
    def grid(title: str, step: int, width: int, cell: Callable[[int], str]) -> list[str]:
        across = range(0, layout.columns, step)
        rows = [
            f"{up:>3} |" + "".join(cell(up * layout.columns + n).rjust(width) for n in across)
            for up in range(0, layout.rows, step)[::-1]
        ]
        about = f"{title} · {axes.up} up, {axes.across} across"
        return ["", about, *rows, " " * 5 + "".join(str(n).rjust(width) for n in across)]

    values = grid("Values", -(-layout.columns // 11), 6, lambda s: fit_number(solved.values[s], 5))
    return values + grid(
        axes.action.capitalize(), 1, 3, lambda s: str(axes.amounts[solved.policy[s]])
    )


def _states(solved: Solution, ties: Mask) -> list[str]:
    """The first of them; or of a chart, all that fit on two screens."""
    world, n = solved.world, len(solved.values)
    axes = world.layout and world.layout.axes
    most = 101 if axes else MOST_ROWS
    named = world.actions[0].name != "action 0" and not axes
    names = [action.name if named else action.sign for action in world.actions]
    rows = [
        (
            axes.across if axes else "state",
            "    value",
            axes.action if axes else "action",
            "tied with" * bool(ties[:most].any()),
        )
    ]
    for s in range(min(n, most)):
        others = ", ".join(names[a] for a in np.flatnonzero(ties[s])[:8]) + ", …" * bool(
            ties[s].sum() > 8
        )
        action = "" if world.model.terminal[s] else names[solved.policy[s]]
        state = world.state_names[s] if world.state_names else str(s)
        rows.append(
            (
                printable(state),
                fit_number(solved.values[s], 9),
                printable(action),
                printable(others),
            )
        )
    more = [f"and {n - most:,} more: --json or --out gives them all"] if n > most else []
    return ["", *table_lines(rows, ">>><"), *more]


def comparison(world: World, problem: Problem, standings: Sequence[Standing]) -> list[str]:
    heading = f"{_heading(world, problem.gamma)} · θ = {brief(problem.settings.theta)}"
    flag = ["Done is ignored."] if problem.settings.ignore_done else []
    key = 'PI: policy iteration. VI: value iteration. "from N": optimal from sweep N on.'
    return [heading, *world.notes, *flag, "", *standings_table(standings, 80), "", key]


def learners(world: World, problem: Problem, standings: Sequence[LearnerStanding]) -> list[str]:
    best = f"optimal is {brief(problem.optimum.start_value)}"
    runs = count(standings[0].runs, "run")
    key = [
        f"Means of {runs}. value: the greedy policy's at the start; {best}.",
        "best starts: those from which it is optimal. Value iteration's steps are backups.",
    ]
    return [_heading(world, problem.gamma), *world.notes, "", *learners_table(standings), "", *key]


def report(graded: "Report") -> list[str]:
    world = graded.world
    names = [action.name for action in world.actions]

    def state(number: int) -> str:
        return f"  state {number}" + (
            f" ({world.describe(number)})" if world.describe(number) else ""
        )

    lines = [
        f"{_heading(world, graded.gamma)} · {graded.title}",
        graded.verdict,
        *graded.notes,
    ]
    if graded.policy_optimal is not None:
        yours, best = figures(world, graded, 6), figures(world, graded.optimum, 6)
        rows = [("", "    yours", " optimal"), *((name, yours[name], best[name]) for name in yours)]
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
