"""A level's board: its map, with arrows, values and cabs on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from textual.geometry import Region, Size

from bellcab.game.puzzles.puzzle import NONE
from bellcab.game.saved import Answer
from bellcab.mdp.arrays import Floats, Mask
from bellcab.showing.heat import heat_steps
from bellcab.showing.numbers import fit_number
from bellcab.worlds.layout import Layout, Place, Sprite
from bellcab.worlds.world import World
from bellcab_tui.session.traffic import Traffic
from bellcab_tui.ui.drawing.arrows import draw_arrow
from bellcab_tui.ui.drawing.board import Window, draw_frame, paint_ground, row_height, window_on
from bellcab_tui.ui.drawing.cabs import draw_cabs
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink, blend, legible_on
from bellcab_tui.ui.drawing.sprites import Layer, badge_of, draw_sprites, is_paving
from bellcab_tui.ui.widgets.panel import Panel

NARROWEST = 6  # columns to a cell; a wider map scrolls


@dataclass(frozen=True, eq=False)
class LevelView:
    world: World
    played: Mask  # the states that have an arrow and a value
    state: int  # the cursor's
    title: tuple[str, str]
    cursor: bool = True
    arrows: Answer | None = None
    fresh: frozenset[int] = frozenset()  # the arrows that have not been run yet
    values: Floats | None = None
    hidden: int | None = None  # the state that a question is about
    labels: Mapping[int, str] = field(default_factory=dict)  # for the corner of a cell
    fog: bool = False
    traffic: Traffic | None = None
    note: str = ""

    @property
    def layout(self) -> Layout:
        assert self.world.layout
        return self.world.layout


class LevelBoard(Panel[LevelView]):
    def draw(self, canvas: Canvas, view: LevelView) -> None:
        layout, windows = view.layout, _windows(canvas, view)
        for window in windows:
            _draw_slice(canvas, window, view)
        by_slice = {window.slice: window for window in windows}

        def cell_of(state: int) -> Region | None:
            place = layout.locate(state)
            window = by_slice.get(place.slice, windows[-1])
            return window.region(place) if window.shows(place) else None

        if view.traffic and (view.traffic.moving or layout.blank.any()):  # or values need the room
            draw_cabs(canvas, view.traffic, cell_of)
        if view.cursor and (cell := cell_of(view.state)):
            if view.values is not None and view.played[view.state]:  # it must not hide a digit
                cell = cell.split_horizontal(-1)[0] if cell.height > 1 else cell._replace(width=1)
            draw_frame(canvas, cell)
        canvas.title(view.title[0], f"{view.title[1]} {windows[0].more}".strip())
        canvas.footnote((view.note, canvas.look.muted))


def slices_of(layout: Layout, played: Mask) -> list[int]:
    return [n for n in range(layout.n_slices) if played[layout.states(n)].any()]


def _windows(canvas: Canvas, view: LevelView) -> list[Window]:
    """The cursor's slice; or two side by side, if that is all there are and they fit."""
    layout, here = view.layout, view.layout.locate(view.state)
    slices = slices_of(layout, view.played)
    if len(slices) != 2 or 2 * layout.columns * 6 > canvas.width:
        slices = [here.slice]
    top, half = int(layout.n_slices > 1), canvas.width // len(slices)
    gap = 0 if len(slices) == 1 else 3 if half - 2 >= 6 * layout.columns else 1
    room = Canvas(max(1, half - gap), max(1, canvas.height - top), canvas.look)
    across = min(layout.columns, max(1, (room.width + 1) // NARROWEST))
    pitch = row_height(layout.rows, room.height, (room.width + 1) // across)
    room.width = min(
        room.width, across * max(8, 5 * pitch // 2 + 3)
    )  # no cell is much wider than tall
    windows = []
    for n, slice_ in enumerate(slices):
        focus = here._replace(slice=slice_)
        window = window_on(room, layout, focus, Size(across, room.height // pitch), pitch)
        x, y = window.origin
        windows.append(window._replace(origin=(x + n * half + (half - room.width) // 2, y + top)))
    return windows


def _draw_slice(canvas: Canvas, window: Window, view: LevelView) -> None:
    look, layout, places = canvas.look, view.layout, window.places()
    tiles = {
        place: Sprite("fog") if view.fog and not _stands_out(layout, place) else layout.tile(place)
        for place in places
    }
    grounds = paint_ground(canvas, window, tiles)
    if name := layout.slice_name(window.slice):
        name = name.replace("in the taxi,", "full,") if "," in name else f"empty: {name}"
        canvas.put(window.origin[0], window.origin[1] - 1, name, look.strong)
    for place, state in zip(places, window.states.tolist(), strict=True):
        cell, tile, ground = window.region(place), tiles[place], grounds[place]
        if view.cursor and state == view.state and not layout.blank[place[1:]]:
            canvas.fill(cell, Ink(ground=(ground := blend(ground, look.colours["taxi"], 0.22))))
            if is_paving(tile):
                draw_sprites(canvas, cell, ground, Layer(tile))
        live = view.played[state]
        if live and view.values is not None:
            cell = _draw_value(canvas, cell, view, state)
        elif live and cell.height > 1 and view.arrows:  # so that no arrow moves when values come
            cell = cell.split_horizontal(-1)[0]
        arrow = view.arrows[state] if view.arrows and live else NONE
        if arrow != NONE and cell.width:
            colour = look.accent if state in view.fresh else look.text
            moving = view.traffic is not None and view.traffic.moving
            colour = blend(ground, colour, 0.4) if moving else colour
            draw_arrow(
                canvas, cell, view.world.actions[arrow], Ink(colour, ground, bold=True), moving
            )
            if not is_paving(tile) and cell.height > 1:
                badge, room = badge_of(tile), max(1, (cell.width - 1) // 2)
                badge = "$" if tile.name == "coin" and len(badge) >= room else badge[:room]
                ink = Ink(legible_on(gold := look.colours["taxi"]), gold, bold=True)
                canvas.over(
                    cell.x + (len(badge) < room),
                    cell.y,
                    badge,
                    ink if tile.name == "coin" else look.key,
                )
        elif not is_paving(tile) and cell.width:
            draw_sprites(canvas, cell, ground, Layer(tile))
        if label := view.labels.get(state):
            label = label if len(label) <= cell.width else label[0]
            ink = Ink(legible_on(look.cool), look.cool, bold=True)
            canvas.put(cell.right - len(label) - (len(label) < cell.width), cell.y, label, ink)


def _stands_out(layout: Layout, place: Place) -> bool:
    """In fog: what has no value to show in its place, and the start."""
    return bool(layout.blank[place[1:]]) or "start" in layout.tile(place).name


def _draw_value(canvas: Canvas, cell: Region, view: LevelView, state: int) -> Region:
    """Along the bottom of the cell, or at its right if it is one line. Returns what is left."""
    assert view.values is not None
    look, shown = canvas.look, view.values[view.played & np.isfinite(view.values)]
    low, high = shown.min(initial=0), shown.max(initial=0)
    if cell.height > 1:
        rest, strip = cell.split_horizontal(-1)
    elif cell.width > 4:
        rest, strip = cell.split_vertical(1)
    else:
        return cell
    ground = look.heat[int(heat_steps(view.values[[state]], low, high)[0])]
    text = fit_number(float(view.values[state]), min(strip.width - 2 * (strip.width > 6), 7), 2)
    if state == view.hidden:
        text, ground = "?", look.lit
    canvas.fill(strip, ink := Ink(legible_on(ground), ground))
    canvas.centre(strip, 0, text, ink)
    return rest
