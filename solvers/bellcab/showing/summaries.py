"""Results as lines of text."""

import textwrap
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from bellcab.mdp.arrays import Mask
from bellcab.runs.solution import Solution
from bellcab.showing.numbers import brief, count, figures, fit_number
from bellcab.showing.tables import printable, table_lines
from bellcab.showing.views import View, heading, label_of, places_to_show
from bellcab.worlds.layout import Axes, Layout, Place, span_around
from bellcab.worlds.world import World

if TYPE_CHECKING:
    from bellcab.checking.report import Report

MOST_ROWS, MOST_COLUMNS = 20, 12


def solution(solved: Solution) -> list[str]:
    tied = int(solved.ties.any(axis=1).sum())
    note = ["", f"In {count(tied, 'state')}, other actions tie with the policy's."] * bool(tied)
    return [*outcome(solved), *tables(View.of_solution(solved)), *note]


def outcome(solved: Solution) -> list[str]:
    world, settings = solved.world, solved.settings
    lead, reason = solved.verdict
    work = "solved exactly"
    if learned := solved.snapshot.experience:
        plan = learned.schedule
        ends = ":".join(dict.fromkeys(map(brief, (plan.first_epsilon, plan.last_epsilon))))
        work = f"{settings.title}, α {brief(plan.alpha)}, ε {ends}: "
        work += f"{count(solved.episodes, 'episode')}, {count(solved.steps, 'step')}"
    elif settings.stepwise:
        work = f"{solved.method_title}, {settings.sweep}: {count(solved.sweeps, 'sweep')}"
        if solved.improvements:
            work += f", {count(solved.improvements, 'improvement')}"
    limit = f"within {world.time_limit} steps" if world.time_limit else "no time limit"
    about = {
        "expected return": f"  (undiscounted, {limit})",
        "reward per step": "  (in the long run)",
    }
    recent = solved.returns[-100:]
    return [
        f"{heading(world, solved.gamma)} · {work} in {brief(1000 * solved.seconds, 3)} ms",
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
    ]


def tables(view: View) -> list[str]:
    """Values and actions. Only a list has room for ties."""
    layout = view.world.layout
    if layout and view.world.has_grid:
        return (
            _charts(view, layout, layout.axes)
            if layout.axes
            else _grids(view._replace(ties=None), layout)
        )
    others = view.actions.T & (view.actions.T.cumsum(axis=1) > 1)
    return _states(view, others if view.ties is None else view.ties.T | others)


def map_of(world: World) -> list[str]:
    if not (world.has_map and (layout := world.layout)):
        return []
    slice_, row, column = places_to_show(world, layout)[0]

    def cell(place: Place) -> str:
        sign = label_of(layout, place)[:2] or ("##" if layout.blank[place[1:]] else ".")
        return f"{sign.upper()[: 2 - sign.isalpha()]:>2}{'|' if layout.walls[place[1:]] else ' '}"

    columns = span_around(layout.columns, 2 * MOST_COLUMNS, column)
    rows = span_around(layout.rows, MOST_ROWS, row)
    return ["", *("".join(cell(Place(slice_, r, c)) for c in columns).rstrip() for r in rows)]


def window_title(layout: Layout, slice_: int, rows: range, columns: range) -> str:
    about = [layout.slice_name(slice_)]
    if layout.axes:
        about = [f"{layout.axes.up} up, {layout.axes.across} across"]
    if (len(rows), len(columns)) != (layout.rows, layout.columns):
        about.append(f"rows {rows[0]}-{rows[-1]}, columns {columns[0]}-{columns[-1]}")
    return " · ".join(filter(None, about))


def _grids(view: View, layout: Layout) -> list[str]:
    lines = []
    for slice_, row, column in places_to_show(view.world, layout):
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

        def arrow(state: int) -> str:
            signs = "." if layout.choiceless[layout.locate(state)[1:]] else view.signs(state)
            return signs if len(signs) < 3 else "+"

        values, arrows = grid(lambda s: fit_number(view.values[s], 6), 7), grid(arrow, 2)
        title = " · ".join(filter(None, ["Values", window_title(layout, slice_, rows, columns)]))
        name = view.policy_title.capitalize()
        if len(values[0]) + len(arrows[0]) < 76 and len(title) < len(values[0]):
            beside = [f"{v}    {a}".rstrip() for v, a in zip(values, arrows, strict=True)]
            lines += ["", f"{title:<{len(values[0]) + 5}}{name}", *beside]
        else:
            lines += ["", title, *map(str.rstrip, values), name, *map(str.rstrip, arrows)]
    return lines


def _charts(view: View, layout: Layout, axes: Axes) -> list[str]:
    def grid(title: str, step: int, width: int, cell: Callable[[int], str]) -> list[str]:
        across = range(0, layout.columns, step)
        rows = [
            f"{up:>3} |" + "".join(cell(up * layout.columns + n).rjust(width) for n in across)
            for up in range(0, layout.rows, step)[::-1]
        ]
        about = f"{title} · {axes.up} up, {axes.across} across"
        return ["", about, *rows, " " * 5 + "".join(str(n).rjust(width) for n in across)]

    values = grid("Values", -(-layout.columns // 11), 6, lambda s: fit_number(view.values[s], 5))
    return values + grid(
        axes.action.capitalize(), 1, 3, lambda s: str(axes.amounts[view.actions[:, s].argmax()])
    )


def _states(view: View, ties: Mask) -> list[str]:
    """The first of them; or of a chart, all that fit on two screens."""
    world, n = view.world, len(view.values)
    axes = world.layout and world.layout.axes
    most = 101 if axes else MOST_ROWS
    named = world.actions[0].name != "action 0" and not axes
    names = [action.name if named else action.sign for action in world.actions]
    rows = [
        (
            axes.across if axes else "state",
            "    value" * view.has_values,
            "greedy " * (view.policy_title != "policy") + (axes.action if axes else "action"),
            "tied with" * bool(ties[:most].any()),
        )
    ]
    for s in range(min(n, most)):
        others = ", ".join(names[a] for a in np.flatnonzero(ties[s])[:8]) + ", …" * bool(
            ties[s].sum() > 8
        )
        action = "" if world.model.terminal[s] else names[view.actions[:, s].argmax()]
        state = world.state_names[s] if world.state_names else str(s)
        rows.append(
            (
                printable(state),
                fit_number(view.values[s], 9) * view.has_values,
                printable(action),
                printable(others),
            )
        )
    more = [f"and {n - most:,} more: --json or --out gives them all"] if n > most else []
    return ["", *table_lines(rows, ">>><"), *more]


def report(graded: "Report") -> list[str]:
    world = graded.world
    names = [action.name for action in world.actions]

    def state(number: int) -> str:
        return f"  state {number}" + (
            f" ({world.describe(number)})" if world.describe(number) else ""
        )

    lines = [
        f"{heading(world, graded.gamma)} · {graded.title}",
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
        lines += [
            "",
            "Largest errors"
            + ("" if graded.findings or graded.notes else " (they match no known bug)"),
        ]
    for s, action, value, right in graded.largest_errors:
        which = "" if action is None else f", {names[action]}"
        lines.append(f"{state(s)}{which}: {brief(value)}, not {brief(right)}")
    if graded.costliest:
        lines += ["", "Costliest states"]
    for s, action, better, cost in graded.costliest:
        lines.append(f"{state(s)}: {names[action]}, not {names[better]}, costs {brief(cost, 3)}")
    return lines
