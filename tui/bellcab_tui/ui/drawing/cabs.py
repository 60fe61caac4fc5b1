"""The fleet, drawn over a board."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from textual.geometry import Region

from bellcab.showing.heat import BLACK
from bellcab.showing.numbers import count
from bellcab_tui.session.traffic import AFTERGLOW, Traffic
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink, Look, blend, legible_on

# Pixels across and down, by the least lines to a cell. A pixel is half of a character.
SHAPES = {
    6: ((1, 0), (0, 1), (1, 1), (2, 1)),
    4: ((0, 0), (1, 0)),
    0: ((0, 0),),
}
LANES = np.array([0.7548776662, 0.5698402910])  # its multiples cover a square evenly
SIGNS = {"driving": "o", "skidding": "s", "home": "*", "lost": "x"}  # without colour


def draw_cabs(canvas: Canvas, traffic: Traffic, cell_of: Callable[[int], Region | None]) -> None:
    """`cell_of` gives a state's place on the canvas, if it is in view."""
    fleet, clocks = traffic.fleet, traffic.clocks
    if traffic.moving:
        _draw_moving(canvas, traffic, cell_of)
    look, last = canvas.look, fleet.states[-1]
    for (state, won), cabs in Counter(
        zip(last[traffic.ended].tolist(), fleet.won[traffic.ended].tolist(), strict=True)
    ).items():
        _draw_count(canvas, cell_of(state), cabs, look.good if won else look.bad)
    waiting = Counter(fleet.states[0][clocks < 0].tolist())
    for state, cabs in waiting.items() if len(set(fleet.states[0])) < 4 else ():
        _draw_count(canvas, cell_of(state), cabs, look.colours["taxi"])


def draw_key(canvas: Canvas) -> None:
    """What the cabs' colours mean."""
    for y, (doing, sign) in enumerate(SIGNS.items()):
        ink = Ink(_colour(canvas.look, doing, 0), bold=True)
        canvas.line(1, y, (sign if canvas.look.coarse else "■", ink), f" {doing}")


def _draw_count(canvas: Canvas, cell: Region | None, cabs: int, colour: str) -> None:
    if cell and cell.height > 1:
        text = count(cabs, "cab") if cell.width >= 10 else f"×{cabs}"
        canvas.centre(cell, cell.height - 1, text, Ink(legible_on(colour), colour, bold=True))


def _draw_moving(canvas: Canvas, traffic: Traffic, cell_of: Callable[[int], Region | None]) -> None:
    fleet, clocks, look = traffic.fleet, traffic.clocks, canvas.look
    seen = np.flatnonzero((clocks >= 0) & (clocks < fleet.ends + AFTERGLOW))
    steps = np.minimum(clocks, np.minimum(fleet.ends, len(fleet.skids)) - 1e-6)[seen]
    # A cab keeps to its lane, but shuffles about when a move leaves it where it was.
    stays = np.cumsum(np.diff(fleet.states, axis=0, prepend=-1) == 0, axis=0)
    pixels: dict[tuple[int, int], tuple[str, str]] = {}
    for cab, step in zip(seen.tolist(), steps.tolist(), strict=True):
        n, share = int(step), step % 1
        here, there = (cell_of(int(state)) for state in fleet.states[n : n + 2, cab])
        if not (here and there):
            continue
        shape = next(each for lines, each in SHAPES.items() if here.height >= lines)
        lanes = ((cab + 37 * stays[n : n + 2, cab, None]) * LANES % 1).tolist()
        doing = "skidding" if fleet.skids[n, cab] else "driving"
        if (since := clocks[cab] - fleet.ends[cab]) >= 0:
            doing = "home" if fleet.won[cab] else "lost"
            # Those that are home burst outwards, and the lost sink to the middle.
            reach = 1 + since / 2 if fleet.won[cab] else 1 - since / AFTERGLOW
            lanes[1] = [0.5 + (each - 0.5) * reach for each in lanes[1]]
        (x0, y0), (x1, y1) = map(_spot, (here, there), lanes, [shape[-1]] * 2)
        x, y = round(x0 + (x1 - x0) * share), round(y0 + (y1 - y0) * share)
        for across, down in shape[: 1 if look.coarse else None]:
            pixels[x + across, y + down] = doing, _colour(look, doing, cab)
    for x, y in {(x, y // 2) for x, y in pixels}:
        upper, lower, under = (
            pixels.get((x, 2 * y)),
            pixels.get((x, 2 * y + 1)),
            canvas.ink_at(x, y),
        )
        ground = under.ground or look.paper
        if look.coarse:
            doing, colour = upper or lower or ("", "")
            canvas.put(x, y, SIGNS[doing], Ink(colour, under.ground, bold=True))
        else:
            canvas.put(x, y, "▀", Ink(upper[1] if upper else ground, lower[1] if lower else ground))


def _spot(cell: Region, lane: list[float], size: tuple[int, int]) -> tuple[float, float]:
    """In pixels."""
    room = cell.width - 1 - size[0], 2 * cell.height - 1 - size[1]
    return cell.x + lane[0] * room[0], 2 * cell.y + lane[1] * room[1]


def _colour(look: Look, doing: str, cab: int) -> str:
    if doing == "driving":  # three shades, or a crowd would be one blot
        return blend(look.colours["taxi"], BLACK, cab % 3 * 0.11)
    return {"skidding": look.text, "home": look.good, "lost": look.bad}[doing]
