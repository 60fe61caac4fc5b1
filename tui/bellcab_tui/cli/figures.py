"""The figures that `solve --out` and `compare --out` write."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bellcab.runs.comparison import Standing
from bellcab.runs.learners import LearnerStanding
from bellcab.runs.moments import frames_of, snapshots_at
from bellcab.runs.scenario import problem_for
from bellcab.runs.solution import Solution
from bellcab.showing import figures
from bellcab.showing.views import View, heading
from bellcab.solving.registry import METHODS
from bellcab_tui.wording.standings import method_cells


def save_solution(path: Path, solved: Solution, moments: list[str]) -> None:
    world, given = solved.world, solved.given
    problem = problem_for(world, solved.settings).following(given)
    title = heading(world, solved.gamma)
    if given or solved.settings.stepwise:
        title += f" · {solved.method_title}"
    is_film = path.suffix.lower() == figures.FILM
    if not (moments or is_film):
        return figures.save_figure(path, figures.boards(View.of_solution(solved), title))
    shown = snapshots_at(problem, moments) if moments else frames_of(problem)
    views = [View.of(world, now, problem) for now in shown]
    if is_film:
        return figures.save_film(path, views, title)
    return figures.save_figure(path, figures.strip(views, title))


def save_standings(path: Path, title: str, standings: Sequence[Standing]) -> None:
    floor = 1e-8 * max(s.points["error"][0] for s in standings)  # 0 has no place on a log scale
    lines = [
        (
            ", ".join(method_cells(s, short=False)),
            s.points["sweeps"].tolist(),
            np.maximum(s.points["error"], floor or 1e-8).tolist(),
        )
        for s in standings
    ]
    figures.save_figure(path, figures.curves(lines, title, "sweeps", "largest error", yscale="log"))


def save_learners(path: Path, title: str, standings: Sequence[LearnerStanding]) -> None:
    lines = [
        (METHODS[s.method].title, [max(x, 10) for x, _ in s.curve], [y for _, y in s.curve])
        for s in standings
    ]
    labels = "sampled steps, or backups", "greedy policy, worst to best"
    figures.save_figure(path, figures.curves(lines, title, *labels, xscale="log"))
