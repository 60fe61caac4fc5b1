"""Curves on a log scale, drawn in Braille dots."""

import math
from typing import NamedTuple

import numpy as np
from textual.geometry import Region

from bellcab.mdp.arrays import Floats, Ints, Mask
from bellcab_tui.panels.canvas import Canvas
from bellcab_tui.panels.look import Ink

AXIS_WIDTH = 6
DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])  # Braille's bit for each dot of a cell


class Curve(NamedTuple):
    x: Floats  # from 0 to 1
    y: Floats
    ink: Ink
    label: str  # written on the curve, so that colour is not all that tells curves apart


def draw_curves(canvas: Canvas, region: Region, curves: list[Curve], theta: float) -> Region:
    """The axis ends a little below θ. Returns the part of the region right of the axis."""
    area = region.shrink((0, 0, 0, AXIS_WIDTH))
    if area.width < 2 or area.height < 1:
        return area
    floor = max(min(theta, 0.01) / 10, 1e-17)
    largest = max(float(c.y.max(where=np.isfinite(c.y), initial=floor)) for c in curves)
    low = math.floor(math.log10(floor))
    high = max(math.ceil(math.log10(largest)), low + 1)
    canvas.fill(Region(area.x - 1, area.y, 1, area.height), "│", canvas.look.frame)
    every = math.ceil((high - low) / max(1, (area.height - 1) // 2))  # decades between labels
    high = low + math.ceil((high - low) / every) * every
    for decade in range(low, high + 1, every):
        y = area.y + round((high - decade) / (high - low) * (4 * area.height - 1)) // 4
        canvas.put(region.x, y, f"1e{decade}".rjust(AXIS_WIDTH - 1), canvas.look.muted)

    bits = np.zeros((area.height, area.width), dtype=int)
    ends = []
    for curve in curves:
        known = np.isfinite(curve.y)
        if not known.any():
            continue
        x = curve.x[known] * (2 * area.width - 1)
        y = (high - np.log10(curve.y[known].clip(10.0**low))) / (high - low) * (4 * area.height - 1)
        dot_x, dot_y = _joined(x, y, broken=np.diff(np.flatnonzero(known)) > 1)
        np.bitwise_or.at(bits, (dot_y // 4, dot_x // 2), DOTS[dot_y % 4, dot_x % 2])
        for row, column in set(zip((dot_y // 4).tolist(), (dot_x // 2).tolist(), strict=True)):
            canvas.put(area.x + column, area.y + row, chr(0x2800 + bits[row, column]), curve.ink)
        ends.append((curve, dot_x // 2, dot_y // 4))
    taken: set[tuple[int, int]] = set()
    for curve, columns, rows in ends:
        # At the curve's end, or as near to it as no other label is.
        spots = zip(columns[::-1].tolist(), rows[::-1].tolist(), strict=True)
        if spot := next((spot for spot in spots if spot not in taken), None):
            taken.add(spot)
            ink = curve.ink._replace(bold=True)
            canvas.put(area.x + spot[0], area.y + spot[1], curve.label, ink)
    return area


def _joined(x: Floats, y: Floats, broken: Mask) -> tuple[Ints, Ints]:
    """The dots of the line through these points, which is not drawn where it is broken."""
    along = np.append(0, np.cumsum(np.maximum(np.abs(np.diff(x)), np.abs(np.diff(y)))))
    steps = np.linspace(0, along[-1], min(int(along[-1]) + 2, 20_000))
    drawn = ~np.append(broken, False)[along.searchsorted(steps, side="right") - 1]
    steps = np.union1d(steps[drawn], along[np.append(broken, True)])
    dot_x, dot_y = (np.rint(np.interp(steps, along, each)).astype(int) for each in (x, y))
    return dot_x, dot_y
