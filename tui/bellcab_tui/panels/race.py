"""Compare's panels: the error curves, and the standings."""

import math
from collections.abc import Callable

import numpy as np
from textual.geometry import Region

from bellcab.runs.comparison import Standing
from bellcab_tui.figures import brief
from bellcab_tui.panels.canvas import Canvas
from bellcab_tui.panels.controls import draw_speed
from bellcab_tui.panels.look import Ink, Look
from bellcab_tui.panels.plot import Curve, draw_curves
from bellcab_tui.session.racing import RaceFrame
from bellcab_tui.session.runner import Speed
from bellcab_tui.standings import standings_table

LETTERS = "abcdef"


def _ink(look: Look, number: int) -> Ink:
    return Ink(look.stand((3, 5, 6, 0, 1, 4)[number]))


def draw_errors(canvas: Canvas, frame: RaceFrame, theta: float) -> None:
    canvas.title("True error", "largest |V − V*|, by sweep")
    span = math.log(1 + max(10, *(standing.sweeps for standing in frame.standings)))

    def curve(number: int, standing: Standing) -> Curve:
        x = np.log1p(standing.points["sweeps"]) / span
        return Curve(x, standing.points["error"], _ink(canvas.look, number), LETTERS[number])

    curves = [curve(*each) for each in enumerate(frame.standings)]
    region = Region(0, 0, canvas.width - 1, canvas.height - 1)
    area = draw_curves(canvas, region, curves, theta)
    free = 0
    for sweeps in (0, *(m * 10**e for e in range(9) for m in (1, 3))):
        x = area.x + int(math.log1p(sweeps) / span * (area.width - 0.5))
        if free <= x <= canvas.width - len(str(sweeps)):
            free = canvas.put(x, canvas.height - 1, brief(sweeps), canvas.look.muted) + 1


def draw_standings(
    canvas: Canvas, frame: RaceFrame, speed: Speed, change_speed: Callable[[int], None]
) -> None:
    look = canvas.look
    canvas.title("Controls")
    heading, *rows = standings_table(frame.standings, canvas.width - 3)
    top = int(canvas.height > len(rows))  # the heading is the first thing to go
    canvas.put(3, top - 1, heading, look.muted)
    for number, row in enumerate(rows):
        ink = _ink(look, number)._replace(bold=True)
        canvas.line(1, number + top, (f"{LETTERS[number]} ", ink), row)
    draw_speed(canvas, 1, len(rows) + 1, speed, change_speed)
