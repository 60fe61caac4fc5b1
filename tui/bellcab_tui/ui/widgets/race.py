"""Compare's panels: a lane for each method, and the standings."""

import math
from typing import NamedTuple

import numpy as np
from textual.geometry import Region

from bellcab.mdp.arrays import Floats
from bellcab.showing.numbers import brief
from bellcab_tui.session.racing import RaceFrame
from bellcab_tui.session.runner import Speed
from bellcab_tui.ui.drawing.canvas import Canvas, Span
from bellcab_tui.ui.drawing.look import Ink, Look, blend
from bellcab_tui.ui.drawing.plot import draw_columns, log_range, log_shares, sampled
from bellcab_tui.ui.widgets.controls import draw_speed
from bellcab_tui.ui.widgets.panel import Panel
from bellcab_tui.wording.standings import (
    learner_name,
    learners_table,
    method_cells,
    standings_table,
)


class Race(NamedTuple):
    frame: RaceFrame
    theta: float
    speed: Speed


class Lane(NamedTuple):
    name: str
    colour: str
    times: Floats  # sweeps, or steps
    shares: Floats  # from 0 to 1
    optimal_from: int | None
    finished: bool


def _lanes(look: Look, race: Race, short: bool) -> tuple[list[Lane], str]:
    """And a line on their scale. A method has one hue, which is fainter if it is synchronous."""
    lanes, standings = [], race.frame.standings
    for number, each in enumerate(race.frame.learners):
        steps, shares = np.array(each.curve).T
        since = (
            int(steps[np.flatnonzero(np.append(True, shares < 1))[-1]]) if shares[-1] == 1 else None
        )
        lanes.append(
            Lane(learner_name(each), look.stand(number + 2), steps, shares, since, each.finished)
        )
    if lanes:
        return lanes, "a full lane is optimal"
    low, high = log_range(np.concatenate([s.points["error"] for s in standings]), race.theta)
    for number, s in enumerate(standings):
        colour = blend(
            look.paper, look.stand((3, 6, 4)[number // 2 % 3]), 0.65 if number % 2 else 1
        )
        times, errors = (
            np.append(s.points["sweeps"], s.sweeps),
            np.append(s.points["error"], s.max_error),
        )
        name, shares = ", ".join(method_cells(s, short)), log_shares(errors, low, high)
        lanes.append(Lane(name, colour, times, shares, s.optimal_from_sweep, s.finished))
    return lanes, f"each lane runs from 1e{low} up to 1e{high}"


class Lanes(Panel[Race]):
    def draw(self, canvas: Canvas, race: Race) -> None:
        look, learning = canvas.look, bool(race.frame.learners)
        lanes, scale = _lanes(look, race, canvas.width < 130)
        if learning:
            canvas.title("The greedy policy's value", "by steps; for value iteration, backups")
        else:
            canvas.title("True error", "largest |V − V*|, sweep by sweep")
        tall = max(1, (canvas.height - 1) // len(lanes))
        gap = max(0, canvas.height - 1 - tall * len(lanes)) // 3 * (not learning)  # after each pair
        left, unit = max(len(lane.name) for lane in lanes) + 3, 100 if learning else 1
        width = max(2, canvas.width - left - 8 - 3 * learning)
        span = math.log(1 + max(10, *(lane.times[-1] / unit for lane in lanes)))

        def column(time: float) -> int:
            return left + int(math.log1p(time / unit) / span * (width - 0.5))

        for number, lane in enumerate(lanes):
            ink, top = Ink(lane.colour), number * tall + number // 2 * gap + (tall > 2)
            region, end = Region(left, top, width, tall - (tall > 2)), int(lane.times[-1])
            shares = sampled(np.log1p(lane.times / unit) / span, lane.shares, width)
            draw_columns(canvas, region, 0.9 * shares, [ink] * width)
            canvas.put(1, y := region.bottom - 1, lane.name, ink._replace(bold=True))
            if lane.optimal_from is not None:
                canvas.put(
                    column(lane.optimal_from), y, "◆", Ink(look.good, bold=True, reverse=True)
                )
            canvas.put(column(end) + 2, y, f"{end:,}", Ink(bold=lane.finished))
        free, y = 0, tall * len(lanes) + 3 * gap
        canvas.put(1, y, "step" if learning else "sweep", look.muted)
        for time in (0, *(m * 10**e * unit for e in range(9) for m in (1, 3)[: 2 - learning])):
            if free <= column(time) < left + width:
                free = canvas.put(column(time), y, brief(time), look.muted) + 1
        key: list[Span] = [("◆", Ink(look.good)), (" policy optimal from here", look.muted)]
        canvas.footnote([(f"{scale} · ", look.muted), *key], key)


class Standings(Panel[Race]):
    def draw(self, canvas: Canvas, race: Race) -> None:
        frame, look, (lanes, _) = race.frame, canvas.look, _lanes(canvas.look, race, True)
        heading, *rows = (
            learners_table(frame.learners)
            if frame.learners
            else standings_table(frame.standings, canvas.width - 3)
        )
        top = int(canvas.height > len(rows))  # the heading is the first thing to go
        canvas.put(3, top - 1, heading, look.muted)
        for number, row in enumerate(rows):
            canvas.line(1, number + top, ("█ ", Ink(lanes[number].colour)), row)
        canvas.title("Controls", f"speed {race.speed.name}")
        draw_speed(canvas, 1, len(rows) + 1, race.speed)
