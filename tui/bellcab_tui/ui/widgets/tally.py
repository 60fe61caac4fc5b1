"""What the agent's episodes have come to, beside the exact prediction."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from textual.geometry import Region

from bellcab.exact.evaluation import Prospects
from bellcab.game.episode import Tally
from bellcab.showing.numbers import brief, count, percent
from bellcab.worlds.world import World
from bellcab_tui.ui.drawing.canvas import PLAIN, Canvas, Span
from bellcab_tui.ui.drawing.look import Ink
from bellcab_tui.ui.drawing.plot import draw_columns
from bellcab_tui.ui.widgets.panel import Panel


class Record(NamedTuple):
    tally: Tally
    exact: Prospects
    driver: str
    world: World


class TallyPanel(Panel[Record]):
    def draw(self, canvas: Canvas, record: Record) -> None:
        look, (tally, exact, driver, world) = canvas.look, record
        canvas.title("Tally", driver)
        n = tally.episodes
        due = "long run" if world.model.continuing else "exact"
        canvas.put(1, 0, f"{count(n, 'episode'):<16}{'so far':>9}{due:>9}", look.muted)
        rows: list[tuple[str, float, float, Callable[[float], str]]] = [
            ("mean return", tally.total, exact.expected_return, brief),
            ("success", tally.successes, exact.success_rate, percent),
            ("time-outs, loops", tally.time_outs, exact.time_out_rate, percent),
        ]
        rows = rows if world.model.has_goal else rows[::2]
        if world.model.continuing:
            rows = [
                (
                    "reward per step",
                    tally.total / (world.episode_limit or 1),
                    exact.reward_per_step,
                    brief,
                )
            ]
        for y, (name, total, expected, show) in enumerate(rows, 1):
            so_far = (f"{show(total / n) if n else '-':>9}", look.strong)
            canvas.line(1, y, f"{name:<16}", so_far, f"{show(expected):>9}")
        if canvas.width >= 70:
            _draw_histogram(canvas, Region(39, 0, canvas.width - 40, canvas.height), record)
        elif canvas.height > 5:
            _draw_histogram(canvas, Region(1, 4, canvas.width - 2, canvas.height - 4), record)


def _draw_histogram(canvas: Canvas, region: Region, record: Record) -> None:
    look, mean = canvas.look, record.exact.expected_return
    returns = {total: n for total, n in record.tally.returns.items() if math.isfinite(total)}
    if not returns:
        canvas.put(
            region.x,
            region.bottom - 1,
            "The returns will pile up here." * (not record.tally.returns),
            look.muted,
        )
        return None
    totals = np.array([*returns, *[mean] * math.isfinite(mean)])
    low, high = math.floor(totals.min()), math.ceil(totals.max())
    # Where returns are whole numbers and few, each has a bar of its own.
    bars = (
        min(region.width, high - low + 1) if all(r % 1 == 0 for r in returns) else region.width // 2
    )
    wide, span = min(region.width // bars, 8), (high - low) or 1

    def bar(total: Any) -> Any:
        return np.rint((total - low) / span * (bars - 1)).astype(int)

    counts = np.bincount(bar(np.array(list(returns))), list(returns.values()), bars)
    shares = np.where(counts > 0, counts / counts.max(), np.nan).repeat(wide)
    if wide > 2:
        shares[wide - 1 :: wide] = np.nan
    chart = Region(region.x, region.y, len(shares), region.height - 1)
    draw_columns(canvas, chart, shares, [Ink(look.cool)] * len(shares))
    canvas.put(chart.x, chart.bottom, brief(low), look.muted)
    canvas.put(chart.right - len(brief(high)) - (wide > 2), chart.bottom, brief(high), look.muted)
    if math.isfinite(mean):
        x = chart.x + int((mean - low) / span * (bars - 1) * wide) + (wide - 1) // 2
        canvas.put(
            x, chart.bottom, "▴" if canvas.ink_at(x, chart.bottom) == PLAIN else "", look.key
        )
    note: list[Span] = [("undiscounted returns", look.muted)]
    if not math.isfinite(mean):
        return canvas.footnote(note)
    return canvas.footnote(
        [*note, (" · ", look.muted), ("▴", look.key), (" exact mean", look.muted)],
        [("▴", look.key), (" exact mean return", look.muted)],
    )
