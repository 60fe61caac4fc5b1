"""Comparisons and catalogues as lines of text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bellcab.game.lessons import Lesson
from bellcab.parsing import as_text
from bellcab.runs.comparison import Standing
from bellcab.runs.learners import LearnerStanding
from bellcab.showing.numbers import brief, count
from bellcab.showing.views import heading
from bellcab.solving.problem import Problem
from bellcab.worlds.catalog import FORMS, NAMED
from bellcab.worlds.world import World
from bellcab_tui.wording.standings import learners_table, standings_table

if TYPE_CHECKING:
    pass


def comparison(world: World, problem: Problem, standings: Sequence[Standing]) -> list[str]:
    title = f"{heading(world, problem.gamma)} · θ = {brief(problem.settings.theta)}"
    flag = ["Done is ignored."] if problem.settings.ignore_done else []
    key = 'PI: policy iteration. VI: value iteration. "from N": optimal from sweep N on.'
    return [title, *world.notes, *flag, "", *standings_table(standings, 80), "", key]


def learners(world: World, problem: Problem, standings: Sequence[LearnerStanding]) -> list[str]:
    best = f"optimal is {brief(problem.optimum.start_value)}"
    runs = count(standings[0].runs, "run")
    key = [
        f"Means of {runs}. value: the greedy policy's at the start; {best}.",
        "best starts: those from which it is optimal. Value iteration's steps are backups.",
    ]
    return [heading(world, problem.gamma), *world.notes, "", *learners_table(standings), "", *key]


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
