"""Values and Policy as charts, for worlds whose states are counts of something.

One count gives curves, as the book draws the gambler; two give heat maps, as it does car rental.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from textual.geometry import Region

from bellcab.mdp.arrays import Floats, Ints, Mask
from bellcab.mdp.bellman import best_actions
from bellcab.mdp.policy import Deterministic
from bellcab.showing.numbers import brief, fit_number
from bellcab.worlds.layout import Axes
from bellcab_tui.ui.drawing.board import Picked
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink, blend, legend, legible_on
from bellcab_tui.ui.drawing.picture import Picture
from bellcab_tui.ui.drawing.plot import draw_dots
from bellcab_tui.ui.widgets.panel import Panel
from bellcab_tui.ui.widgets.scene import Scene
from bellcab_tui.ui.widgets.values import CURSOR

GUTTER = 5  # columns for a curve's labels


class Chart(NamedTuple):
    scene: Scene
    route: Sequence[int] = ()  # to draw alone, where the values are not to be seen

    @property
    def axes(self) -> Axes:
        assert self.scene.layout.axes
        return self.scene.layout.axes


class ValueChart(Panel[Chart]):
    def draw(self, canvas: Canvas, chart: Chart) -> None:
        look, scene, axes = canvas.look, chart.scene, chart.axes
        states = np.flatnonzero(~scene.world.model.terminal)
        if chart.route:
            return _draw_route(canvas, chart)
        value = (
            "?" if scene.hidden else fit_number(float(scene.numbers(np.array([scene.state]))[0]), 7)
        )
        name = "Values − V*" if scene.shows_errors else "Values"
        canvas.title(name, f"{value} at {_place(scene)}")
        if axes.up:
            picture = _picture(canvas, scene)
            picture.paint_heat(scene.heat, 0)
            canvas.put(*picture.spot(scene.place).offset, "+", CURSOR)
            return canvas.footnote(legend(look, *scene.scale, canvas.width))
        values = scene.numbers(states)
        low, high = min(scene.scale[0], values.min()), max(scene.scale[1], values.max())
        plot = _frame(canvas, scene, low, high)
        shares = (values - low) / ((high - low) or 1)
        draw_dots(
            canvas, plot, states / (scene.layout.columns - 1), shares, Ink(look.cool, bold=True)
        )
        return canvas.footnote((f"value against {axes.across}", look.muted))


class PolicyChart(Panel[Chart]):
    def draw(self, canvas: Canvas, chart: Chart) -> None:
        scene, axes, now = chart.scene, chart.axes, chart.scene.snapshot
        numbers, sure = np.array(axes.amounts), isinstance(now.pi, Deterministic)
        tied = _tied(scene)
        taken = now.pi.array if sure else tied.argmax(axis=0)
        here = [numbers[taken[scene.state]], *numbers[tied[:, scene.state]] * sure]
        listed = ", ".join(map(str, dict.fromkeys(here))) if sure and not scene.hidden else "?"
        over = scene.world.model.terminal[scene.state]
        canvas.title("Policy", "" if over else f"{axes.action}: {listed}" if sure else "random")
        if axes.up:
            _draw_bands(canvas, scene, numbers, taken if sure or now.sweeps else None)
            return canvas.footnote(
                (axes.action if sure else "faint: greedy now", canvas.look.muted)
            )
        plot, last = _frame(canvas, scene, numbers[0], numbers[-1]), scene.layout.columns - 1
        shown = ~scene.world.model.terminal & (
            (np.arange(last + 1) != scene.state) | (not scene.hidden)
        )
        heights, look = np.linspace(0, 1, len(numbers)), canvas.look
        actions, states = np.nonzero(tied & shown & (now.sweeps > 0 or sure))
        draw_dots(
            canvas,
            plot,
            states / last,
            heights[actions],
            Ink(look.colours["faint"], dim=look.coarse),
        )
        if sure:
            states = np.flatnonzero(shown)
            draw_dots(
                canvas, plot, states / last, heights[taken[states]], Ink(look.accent, bold=True)
            )
        faint = "faint: tied" if sure else "faint: greedy now"
        return canvas.footnote(
            (f"{axes.action} against {axes.across} · {faint}", look.muted), (faint, look.muted)
        )


def _place(scene: Scene) -> str:
    counts = divmod(scene.state, scene.layout.columns)
    return ", ".join(map(str, counts[scene.layout.rows == 1 :]))


def _tied(scene: Scene) -> Mask:
    """The best actions, as far as values that still move by Δ can tell them apart; (A, S)."""
    now = scene.snapshot
    if scene.optimum is None:  # the model is still being prepared, and the screen must not wait
        return np.zeros((len(scene.world.actions), len(now.values)), dtype=bool)
    slack = min(now.delta, scene.problem.settings.theta) if now.sweeps else 0.0
    return best_actions(scene.problem.q_of(now), slack)


def _frame(canvas: Canvas, scene: Scene, low: float, high: float) -> Region:
    """Draw a curve's axes and the cursor's column, and return where the curve goes."""
    look, last = canvas.look, scene.layout.columns - 1
    plot = Region(GUTTER + 1, 0, max(2, canvas.width - GUTTER - 2), max(1, canvas.height - 1))
    canvas.fill(plot, Ink(ground=look.colours["road"]))
    for y, number in ((plot.bottom - 1, low), (0, high)):
        canvas.put(0, y, brief(number, 2).rjust(GUTTER), look.muted)

    def column(state: int) -> int:
        return int(plot.x + round(state / last * (2 * plot.width - 1)) // 2)

    ticks = (last * quarter // 4 for quarter in range(5))
    for state in (tick for tick in ticks if abs(column(tick) - column(scene.state)) > 2):
        canvas.put(
            min(column(state), plot.right - len(str(state))), plot.bottom, str(state), look.muted
        )
    canvas.fill(Region(column(scene.state), 0, 1, plot.height), Ink(ground=look.lit))
    canvas.put(column(scene.state), plot.bottom, "▲", look.key)
    canvas.on_press(plot, lambda x, _: Picked(round(x * last / (plot.width - 1))))
    return plot


def _picture(canvas: Canvas, scene: Scene) -> Picture:
    """Draw a heat map's axes, and return where the map goes."""
    look, layout = canvas.look, scene.layout
    assert layout.axes
    picture = Picture(
        canvas, layout, Region(3, 0, max(1, canvas.width - 4), max(1, canvas.height - 1))
    )
    x, y, width, height = picture.region
    up = layout.axes.up.removeprefix("cars at ")
    for line, letter in enumerate(up if len(up) + 2 <= height else "", y + (height - len(up)) // 2):
        canvas.put(x - 2, line, letter, look.muted)
    canvas.put(x - 3, y, f"{layout.rows - 1:>2}", look.muted)
    canvas.put(x - 2, y + height - 1, "0", look.muted)
    last = str(layout.columns - 1)
    canvas.put(
        x, y + height, "0" + layout.axes.across.center(width - 1 - len(last)) + last, look.muted
    )
    picture.pickable(0)
    return picture


def _draw_bands(canvas: Canvas, scene: Scene, numbers: Ints, taken: Ints | None) -> None:
    """Each action in its own colour, with its number on each cell or else once on its band."""
    look, layout, picture = canvas.look, scene.layout, _picture(canvas, scene)
    strength = 0.85 if isinstance(scene.snapshot.pi, Deterministic) else 0.35
    shares: Floats = strength * numbers / np.abs(numbers).max()
    colours = [
        blend(look.colours["road"], look.accent if s > 0 else look.cool, abs(s))
        for s in shares.tolist()
    ]
    if taken is None:
        return
    cells = taken[layout.states(0)]
    if not look.coarse:
        picture.paint(cells[np.ix_(picture.rows, picture.columns)], colours)
    roomy = picture.region.height >= layout.rows and picture.region.width >= 2 * layout.columns
    labelled = set[tuple[int, int]]()
    for action in np.unique(cells).tolist():
        band = np.flatnonzero(taken == action)
        for state in (
            band.tolist()
            if roomy or look.coarse
            else [int(band[len(band) * (1 + action % 3) // 4])]
        ):
            spot, text, ground = (
                picture.spot(layout.locate(state)),
                str(numbers[action]),
                colours[action],
            )
            text = text[-1] if look.coarse and picture.region.width < 2 * layout.columns else text
            while not (roomy or look.coarse) and any(
                (spot.x + n, spot.y) in labelled for n in range(-len(text), 2)
            ):
                spot = spot.translate((0, -1))  # or two numbers would read as one
            labelled |= {(spot.x - n, spot.y) for n in range(len(text))}
            ink = Ink() if look.coarse else Ink(legible_on(ground), ground, dim=text == "0")
            canvas.put(spot.x + 1 - len(text), spot.y, text, ink)
    canvas.put(*picture.spot(scene.place).offset, "?" if scene.hidden else "+", CURSOR)


def _draw_route(canvas: Canvas, chart: Chart) -> None:
    look, scene = canvas.look, chart.scene
    canvas.title("Map", scene.world.describe(scene.state))
    if chart.axes.up:
        picture = _picture(canvas, scene)
        canvas.fill(picture.region, Ink(ground=look.colours["road"]))
        for state in chart.route[-12:]:
            canvas.over(*picture.spot(scene.layout.locate(state)).offset, "·", look.key)
        canvas.put(*picture.spot(scene.place).offset, "@", CURSOR)
        return
    plot, route = _frame(canvas, scene, 0, 0), np.array(chart.route[-canvas.height :])
    canvas.fill(Region(0, 0, GUTTER, canvas.height), Ink())
    for y, state in enumerate(route[-plot.height :].tolist(), max(0, plot.height - len(route))):
        bar = "█" * round(state / (scene.layout.columns - 1) * plot.width)
        canvas.line(0, y, f"{state:>{GUTTER}} ", (bar, Ink(look.accent, look.colours["road"])))
    canvas.footnote((f"your {chart.axes.across}, step by step", look.muted))
