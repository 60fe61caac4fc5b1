"""Compare's panels: a lane for each method, and the standings."""

import math
from typing import NamedTuple

import numpy as np
from textual.geometry import Region

from bellcab_tui.session.racing import RaceFrame
from bellcab_tui.session.runner import Speed
from bellcab_tui.ui.drawing.canvas import Canvas, Span
from bellcab_tui.ui.drawing.look import Ink, Look, blend
from bellcab_tui.ui.drawing.plot import draw_columns, log_range, log_shares, sampled
from bellcab_tui.ui.widgets.controls import draw_speed
from bellcab_tui.ui.widgets.panel import Panel
from bellcab_tui.wording.numbers import brief
from bellcab_tui.wording.standings import method_cells, standings_table


class Race(NamedTuple):
    frame: RaceFrame
    theta: float
    speed: Speed


def _colour(look: Look, number: int) -> str:
    """A hue for each method, fainter when it is synchronous."""
    return blend(look.paper, look.stand((3, 6, 4)[number // 2 % 3]), 0.65 if number % 2 else 1)


class Lanes(Panel[Race]):
    def draw(self, canvas: Canvas, race: Race) -> None:
        look, standings = canvas.look, race.frame.standings
        canvas.title("True error", "largest |V − V*|, sweep by sweep")
        lane = max(1, (canvas.height - 1) // len(standings))
        gap = max(0, canvas.height - 1 - lane * len(standings)) // 3  # after each method's pair
        names = [", ".join(method_cells(s, canvas.width < 130)) for s in standings]
        left = max(map(len, names)) + 3
        width = max(2, canvas.width - left - 8)
        span = math.log(1 + max(10, *(standing.sweeps for standing in standings)))
        low, high = log_range(np.concatenate([s.points["error"] for s in standings]), race.theta)

        def column(sweeps: int) -> int:
            return left + int(math.log1p(sweeps) / span * (width - 0.5))

        for number, standing in enumerate(standings):
            ink, points = Ink(_colour(look, number)), standing.points
            region = Region(
                left, number * lane + number // 2 * gap + (lane > 2), width, lane - (lane > 2)
            )
            errors = sampled(np.log1p(points["sweeps"]) / span, points["error"], width)
            draw_columns(canvas, region, 0.9 * log_shares(errors, low, high), [ink] * width)
            canvas.put(1, region.bottom - 1, names[number], ink._replace(bold=True))
            if standing.optimal_from_sweep is not None:
                mark = Ink(look.good, bold=True, reverse=True)
                canvas.put(column(standing.optimal_from_sweep), region.bottom - 1, "◆", mark)
            canvas.put(
                column(standing.sweeps) + 2,
                region.bottom - 1,
                f"{standing.sweeps:,}",
                Ink(bold=standing.finished),
            )
        free, y = 0, lane * len(standings) + 3 * gap
        canvas.put(1, y, "sweep", look.muted)
        for sweeps in (0, *(m * 10**e for e in range(9) for m in (1, 3))):
            if free <= column(sweeps) < left + width:
                free = canvas.put(column(sweeps), y, brief(sweeps), look.muted) + 1
        key: list[Span] = [("◆", Ink(look.good)), (" policy optimal from here", look.muted)]
        canvas.footnote([(f"each lane runs from 1e{low} up to 1e{high} · ", look.muted), *key], key)


class Standings(Panel[Race]):
    def draw(self, canvas: Canvas, race: Race) -> None:
        look = canvas.look
        heading, *rows = standings_table(race.frame.standings, canvas.width - 3)
        top = int(canvas.height > len(rows))  # the heading is the first thing to go
        canvas.put(3, top - 1, heading, look.muted)
        for number, row in enumerate(rows):
            canvas.line(1, number + top, ("█ ", Ink(_colour(look, number))), row)
        canvas.title("Controls", f"speed {race.speed.name}")
        draw_speed(canvas, 1, len(rows) + 1, race.speed)
