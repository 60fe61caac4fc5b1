"""The Map: the world itself, the player and the routes taken."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from textual.geometry import Region

from bellcab.worlds.layout import Layout, Place, Sprite
from bellcab_tui.ui.drawing.arrows import EAST, JOINTS, NORTH, SOUTH, WEST
from bellcab_tui.ui.drawing.board import Window, draw_frame, paint_ground
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink, Look, legible_on
from bellcab_tui.ui.drawing.picture import Picture
from bellcab_tui.ui.drawing.sprites import (
    Layer,
    badge_of,
    draw_sprites,
    goes_under,
    is_paving,
)
from bellcab_tui.ui.widgets.board import Board
from bellcab_tui.ui.widgets.scene import Journey

LONGEST_TRAIL = 400  # moves; more would be a scribble


class MapBoard(Board[Journey]):
    def draw(self, canvas: Canvas, journey: Journey) -> None:
        look, layout = canvas.look, journey.world.layout
        assert layout
        if journey.zoomed:
            return _draw_whole(canvas, layout, journey)
        here = layout.locate(journey.state)
        window = self.window(canvas, layout, here)
        tiles = {place: layout.tile(place) for place in window.places()}
        grounds = paint_ground(canvas, window, tiles)
        actors = {} if journey.editing else _actors(layout, journey, look)
        _draw_trails(canvas, window, journey)
        for place, tile in tiles.items():
            cell = window.region(place)
            if place in actors:
                under = [Layer(tile)] * (goes_under(tile) and cell.height > 2)
                draw_sprites(canvas, cell, grounds[place], *under, *actors[place])
                _draw_badge(canvas, cell, tile, grounds[place])
            elif not is_paving(tile):
                draw_sprites(canvas, cell, grounds[place], Layer(tile))
        if journey.editing:
            draw_frame(canvas, window.region(here))
        if journey.meant and window.shows(journey.meant):
            cell = window.region(journey.meant)
            words = "meant" if cell.width >= 5 else "×"
            canvas.centre(cell, cell.height - 1, words, Ink(legible_on(look.bad), look.bad, True))
        odds = _draw_odds(canvas, window, journey)
        canvas.title("Map", window.more)
        notes = (_bearing(layout, journey.state, window), odds, journey.note)
        return canvas.footnote(*((note, look.key) for note in notes))


def _actors(layout: Layout, journey: Journey, look: Look) -> dict[Place, list[Layer]]:
    """The player and the agent's ghost, by cell."""
    here, player = layout.locate(journey.state), layout.agent(journey.state)
    if not journey.ghost:
        return {here: [Layer(player)]}
    there = layout.locate(journey.ghost[-1])._replace(slice=here.slice)
    ghost = layout.agent(journey.ghost[-1])
    ghost = ghost._replace(label="A")  # it must differ from the player without colour too
    if there == here:
        return {here: [Layer(ghost, look.ghost, shift=1), Layer(player, shift=-1)]}
    return {here: [Layer(player)], there: [Layer(ghost, look.ghost)]}


def _draw_badge(canvas: Canvas, cell: Region, tile: Sprite, ground: str) -> None:
    """What is under someone, in a corner of the cell that they leave free."""
    if cell.height > 1 and (badge := badge_of(tile)[: cell.width]):
        y = cell.y if cell.height > 2 else cell.y + 1
        if cell.height > 2 or canvas.ink_at(cell.x, y).ground == ground:
            canvas.put(cell.x, y, badge, Ink(canvas.look.text, ground, bold=True))


def _draw_odds(canvas: Canvas, window: Window, journey: Journey) -> str:
    """Write each chance on its cell. Where cells are too small, returns them as words instead."""
    layout, chances = window.layout, defaultdict[Place, float](float)
    for state, chance in journey.odds:
        chances[layout.locate(state)._replace(slice=window.slice)] += chance
    if len(chances) < 2:
        return ""
    here, ink = layout.locate(journey.state), Ink(legible_on(canvas.look.cool), canvas.look.cool)
    if window.cell.width < 3 or window.cell.height < 2:
        ways = {(-1, 0): "↑", (1, 0): "↓", (0, -1): "←", (0, 1): "→", (0, 0): "stay "}
        return " ".join(
            f"{ways.get((p.row - here.row, p.column - here.column), '?')}{chance:.0%}"
            for p, chance in chances.items()
        )
    for place in filter(window.shows, chances):
        cell = window.region(place)
        canvas.centre(cell, cell.height - 1, f"{chances[place]:.0%}", ink)
    return ""


def _bearing(layout: Layout, state: int, window: Window) -> str:
    """Which way the next stop is, if it is out of view."""
    target, here = layout.target(state), layout.locate(state)
    if target is None or window.shows(target):
        return ""
    down, right = target.row - here.row, target.column - here.column
    label = layout.tile(target).label
    ways = [f"{abs(n)}{signs[n > 0]}" for n, signs in ((down, "↑↓"), (right, "←→")) if n]
    return f"{label if label.isalpha() else 'the goal'} is {' '.join(ways)}"


def _draw_trails(canvas: Canvas, window: Window, journey: Journey) -> None:
    look, beside = canvas.look, (int(window.cell.width > 2), int(window.cell.height > 1))
    ghostly, driven, looping = ("'", "o", "x") if look.ascii_only else ("┄┆", "─│", "━┃")
    loop = [*journey.loop, *journey.loop[:1]]
    _draw_trail(canvas, window, journey.ghost, Ink(look.ghost), beside, ghostly)
    _draw_trail(canvas, window, journey.route, Ink(look.accent), (0, 0), driven)
    _draw_trail(canvas, window, loop, Ink(look.bad), (0, 0), looping)


def _draw_trail(
    canvas: Canvas,
    window: Window,
    states: Sequence[int],
    ink: Ink,
    shift: tuple[int, int],
    strokes: str,
) -> None:
    def centre(place: Place) -> tuple[int, int]:
        x, y = window.middle(place)
        return x + shift[0], y + shift[1]

    joints: dict[tuple[int, int], int] = defaultdict(int)
    for a, b in pairwise(map(window.layout.locate, states[-LONGEST_TRAIL:])):
        adjacent = abs(a.row - b.row) + abs(a.column - b.column) == 1
        if not (adjacent and window.shows(a) and window.shows(b)):
            continue
        (left, top), (right, bottom) = sorted((centre(a), centre(b)))
        level = top == bottom
        joints[left, top] |= EAST if level else SOUTH
        joints[right, bottom] |= WEST if level else NORTH
        for x in range(left + 1, right):
            canvas.over(x, top, strokes[0], ink)
        for y in range(top + 1, bottom):
            canvas.over(left, y, strokes[-1], ink)
    straight = {EAST | WEST: strokes[0], NORTH | SOUTH: strokes[-1]}
    for (x, y), directions in joints.items():
        canvas.over(
            x, y, straight.get(directions, JOINTS[directions] if len(strokes) > 1 else strokes), ink
        )


def _draw_whole(canvas: Canvas, layout: Layout, journey: Journey) -> None:
    look, slice_ = canvas.look, layout.locate(journey.state).slice
    canvas.title("Map", f"all {layout.columns}×{layout.rows}")
    picture = Picture(canvas, layout, canvas.area)
    picture.paint_map()
    picture.pickable(slice_)
    for state in journey.route[-2000:]:
        canvas.over(*picture.spot(layout.locate(state)).offset, "·", Ink(look.accent, bold=True))
    for row, column in layout.landmarks:
        place = Place(slice_, row, column)
        draw_sprites(canvas, picture.spot(place), None, Layer(layout.tile(place)))
    for place, layers in _actors(layout, journey, look).items():
        draw_sprites(canvas, picture.spot(place), None, *layers)
