"""Solve's Controls: the settings, the plot, the timeline, and how good the policy is."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from textual.geometry import Region

from bellcab.exact.evaluation import Prospects
from bellcab.mdp.arrays import Floats
from bellcab.runs.trace import Points
from bellcab.solving.problem import Problem
from bellcab.worlds.world import World
from bellcab_tui.figures import brief, performance
from bellcab_tui.panels.canvas import Canvas
from bellcab_tui.panels.look import Ink
from bellcab_tui.panels.plot import AXIS_WIDTH, Curve, draw_curves
from bellcab_tui.session.runner import Speed
from bellcab_tui.session.solving import Frame

FEWEST_ROUNDS, FEWEST_SWEEPS = 4, 12  # that the plot has room for, so that it starts calmly


class Handles(NamedTuple):
    """What a click on the controls can do."""

    open_settings: Callable[[], object]
    change_speed: Callable[[int], None]
    go_to: Callable[[int], None]


def draw_controls(
    canvas: Canvas,
    world: World,
    problem: Problem,
    frame: Frame,
    grade: Prospects | str,
    speed: Speed,
    handles: Handles,
) -> None:
    look, settings, now = canvas.look, problem.settings, frame.snapshot
    canvas.title("Controls")
    method = f"{settings.title}, {settings.sweep.replace('-', ' ')}"
    if settings.eval_sweeps:
        method = f"policy iteration ×{settings.eval_sweeps}, {settings.sweep.replace('-', ' ')}"
    canvas.button(1, 0, handles.open_settings, method if settings.stepwise else settings.title)
    gamma, theta = brief(problem.gamma, 8), brief(settings.theta)
    x = canvas.button(
        1, 1, handles.open_settings, ("γ ", look.muted), gamma, ("  θ ", look.muted), theta
    )
    draw_speed(canvas, x + 2, 1, speed, handles.change_speed)

    bottom = canvas.height - 1
    canvas.line(
        1,
        bottom,
        (grade, look.muted)
        if isinstance(grade, str)
        else performance(world, grade, canvas.width - 1),
    )
    if frame.optimal_from_sweep is not None:
        canvas.footnote((f"policy optimal since sweep {frame.optimal_from_sweep}", Ink(look.good)))
    elif frame.optimum:
        canvas.footnote(("policy not optimal yet", look.muted))
    if canvas.height < 5 or not len(frame.points):
        return
    if not settings.stepwise and not now.sweeps:
        canvas.paragraph(2, "There are no sweeps to watch: s chooses another method.", look.muted)
        return
    delta = brief(now.delta, 3) if now.sweeps else "none yet"
    canvas.line(
        *(1, bottom - 1, ("Δ ", Ink(look.cool, bold=True)), f"{delta}   "),
        *(("E", Ink(look.accent, bold=True)), (" true error ", look.muted), brief(frame.error, 3)),
    )
    _draw_timeline(canvas, bottom - 2, frame, handles.go_to)
    top = 3 if canvas.height >= 12 else 2
    past = frame.points[: _up_to(frame.points, now.index)]
    region = Region(0, top, canvas.width - 1, bottom - 2 - top)
    if region.height >= 2:
        _draw_plot(canvas, region, past, settings.theta, with_counts=top == 3)


def draw_speed(canvas: Canvas, x: int, y: int, speed: Speed, change: Callable[[int], None]) -> None:
    look = canvas.look
    x = canvas.put(x, y, "speed ", look.muted) if x + len(speed.name) + 11 < canvas.width else x
    x = canvas.button(x, y, lambda: change(-1), ("- ", look.key))
    canvas.button(x, y, lambda: change(1), speed.name, (" +", look.key))


def _up_to(points: Points, index: int) -> int:
    """How many of the points are not after this step."""
    return max(1, int(points["index"].searchsorted(index, side="right")))


def positions(points: Points) -> Floats:
    """From 0 to 1, giving each round the same width."""
    rounds, sweeps = points["improvements"], points["round_sweeps"]
    lengths = np.zeros(rounds[-1] + 1)
    np.maximum.at(lengths, rounds, sweeps)
    if not rounds[-1]:
        return np.asarray(sweeps / max(lengths[0], FEWEST_SWEEPS))
    slots = max(rounds[-1] + (sweeps[-1] > 0), FEWEST_ROUNDS)
    return np.asarray((rounds + sweeps / np.maximum(lengths[rounds], 1)) / slots)


def _draw_plot(
    canvas: Canvas, region: Region, points: Points, theta: float, with_counts: bool
) -> None:
    look, x = canvas.look, positions(points)
    width = region.width - AXIS_WIDTH
    improved = points["changed"] >= 0
    marks = dict(
        zip(
            (x[improved] * (width - 0.5)).astype(int).tolist(),
            points["changed"][improved].tolist(),
            strict=True,
        )
    )
    free = 0
    for column, changed in marks.items():
        if 3 * len(marks) <= width and region.height > 3:
            canvas.fill(Region(AXIS_WIDTH + column, region.y, 1, region.height), "┆", look.frame)
        text = brief(changed)
        left = min(column - len(text) // 2, width - len(text) + 1)
        if with_counts and left >= free:
            free = canvas.put(AXIS_WIDTH + left, region.y - 1, text, look.muted) - AXIS_WIDTH + 1
    if with_counts and marks:
        canvas.put(1, region.y - 1, "flips", look.muted)
    curves = [
        Curve(x, points["delta"], Ink(look.cool), "Δ"),
        Curve(x, points["error"], Ink(look.accent), "E"),
    ]
    draw_curves(canvas, region, curves, theta)


def _draw_timeline(canvas: Canvas, y: int, frame: Frame, go_to: Callable[[int], None]) -> None:
    look, points, width = canvas.look, frame.points, canvas.width - 1 - AXIS_WIDTH
    if width < 2:
        return
    columns = (positions(points) * (width - 0.5)).astype(int)
    here = columns[_up_to(points, frame.snapshot.index) - 1]
    ticks = set(columns[points["changed"] >= 0].tolist())
    for x in range(width):
        sign = "┼" if x in ticks else "─" if x <= columns[-1] else "┄"
        canvas.put(AXIS_WIDTH + x, y, sign, Ink(look.accent) if x < here else look.frame)
    canvas.put(AXIS_WIDTH - 1, y, "╰", look.frame)
    canvas.put(AXIS_WIDTH + int(here), y, "●", look.key)

    def clicked(x: int, _: int) -> None:
        distance = np.abs(columns - x) - 0.5 * (points["changed"] >= 0)  # a tick wins its column
        go_to(int(points["index"][distance.argmin()]))

    canvas.on_click(Region(AXIS_WIDTH, y, width, 1), clicked)
