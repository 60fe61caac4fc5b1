"""Charts made of columns, each as tall as its share of the room."""

import math

import numpy as np
from textual.geometry import Region

from bellcab.mdp.arrays import Floats, largest
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink

EIGHTHS = " ▁▂▃▄▅▆▇█"
BRAILLE = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])  # each dot's bit


def draw_columns(canvas: Canvas, region: Region, shares: Floats, inks: list[Ink]) -> None:
    """A column for each share from 0 to 1, in its ink. NaN is a gap; 0 is a thin line."""
    eighths = np.where(np.isnan(shares), 0, np.rint(shares.clip(0, 1) * 8 * region.height).clip(1))
    signs = " ___====#" if canvas.look.ascii_only else EIGHTHS
    for line in range(region.height):
        parts = (eighths - 8 * line).clip(0, 8).astype(int).tolist()
        text = "".join(signs[part] for part in parts)
        canvas.mosaic(region.x, region.bottom - 1 - line, text, inks)


def sampled(x: Floats, y: Floats, width: int) -> Floats:
    """For each of `width` columns from x = 0 to 1, the last y at or before it; NaN past the end."""
    columns = (x * (width - 0.5)).astype(int)
    latest = y[(columns.searchsorted(np.arange(width), side="right") - 1).clip(0)]
    return np.where(np.arange(width) <= columns[-1], latest, np.nan)


def log_range(y: Floats, theta: float) -> tuple[int, int]:
    """The powers of ten between which to show errors: from about θ up to the largest."""
    low = math.floor(math.log10(max(min(theta, 0.01), 1e-17)))
    return low, max(math.ceil(math.log10(max(largest(y), 1e-300))), low + 1)


def log_shares(y: Floats, low: int, high: int) -> Floats:
    return np.asarray((np.log10(y.clip(10.0**low)) - low) / (high - low))


def draw_dots(canvas: Canvas, region: Region, x: Floats, y: Floats, ink: Ink) -> None:
    """Points from 0 to 1 each way, eight to a character. They join any dots that are there."""
    known = np.isfinite(y)
    across = np.rint(x[known].clip(0, 1) * (2 * region.width - 1)).astype(int)
    down = np.rint((1 - y[known].clip(0, 1)) * (4 * region.height - 1)).astype(int)
    bits = np.zeros((region.height, region.width), dtype=int)
    np.bitwise_or.at(bits, (down // 4, across // 2), BRAILLE[down % 4, across % 2])
    for row, column in np.argwhere(bits).tolist():
        at = region.x + column, region.y + row
        under = ord(canvas.character_at(*at)) - 0x2800
        sign = chr(0x2800 | int(bits[row, column]) | (under if 0 < under < 256 else 0))
        canvas.over(*at, ".*"[ink.bold] if canvas.look.ascii_only else sign, ink)
