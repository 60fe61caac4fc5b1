"""The Map: the world itself, the player and the routes taken."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from textual.geometry import Region

from bellcab.worlds.layout import Place
from bellcab_tui.panels.board import Cell, Window, draw_board, window_on
from bellcab_tui.panels.canvas import Canvas
from bellcab_tui.panels.look import Ink
from bellcab_tui.panels.scene import Scene
from bellcab_tui.panels.sprites import draw_sprite, ground_of

NARROWEST, WIDEST = 2, 16
LONGEST_TRAIL = 400  # moves; more would be a scribble
NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8
JOINTS = " ╵╶╰╷│╭├╴╯─┴╮┤┬┼"  # indexed by the sum of the directions that a line leaves in
PAVING = ("road", "floor", "ice")


def draw_map(canvas: Canvas, scene: Scene) -> None:
    look, layout = canvas.look, scene.layout
    roomy = layout.columns * NARROWEST > canvas.width + 1 and canvas.width > 30
    window = window_on(canvas, layout, scene.place, 4 if roomy else NARROWEST, WIDEST)
    tiles = {place: layout.tile(place) for place in window.places()}
    cells = [Cell(ground_of(t, look), inset=t.name not in PAVING) for t in tiles.values()]
    canvas.title("Map")
    canvas.footnote((_bearing(scene, window) or scene.invitation, look.key))
    draw_board(canvas, window, cells, scene.pick)

    for place, tile in tiles.items():
        if tile.name in PAVING:
            draw_sprite(canvas, window.region(place), tile)
    beside = (int(window.pitch[0] > 3), int(window.pitch[1] > 2))
    ghostly, driven, looping = ("'", "o", "x") if look.ascii_only else ("┄┆", "─│", "━┃")
    _draw_trail(canvas, window, scene.ghost, Ink(look.cool), beside, ghostly)
    _draw_trail(canvas, window, scene.route, Ink(look.accent), (0, 0), driven)
    _draw_trail(canvas, window, [*scene.loop, *scene.loop[:1]], Ink(look.bad), (0, 0), looping)
    for place, tile in tiles.items():
        if tile.name not in PAVING and place != scene.place:
            draw_sprite(canvas, window.region(place), tile)
    for state in scene.ghost[-1:]:
        place = layout.locate(state)._replace(slice=window.slice)
        if place in tiles and place != scene.place:
            # It keeps to an edge of the cell, so that it never hides a passenger or a goal.
            x, y, width, height = window.region(place)
            width = width if tiles[place].name in PAVING else 1
            draw_sprite(canvas, Region(x, y + height - 1, width, 1), layout.agent(state), True)
    draw_sprite(canvas, window.region(scene.place), layout.agent(scene.state))


def _bearing(scene: Scene, window: Window) -> str:
    """Which way the next stop is, if it is out of view."""
    target, here = scene.layout.target(scene.state), scene.place
    if target is None or window.shows(target):
        return ""
    down, right = target.row - here.row, target.column - here.column
    ways = [f"{abs(n)}{signs[n > 0]}" for n, signs in ((down, "↑↓"), (right, "←→")) if n]
    return f"{scene.layout.tile(target).label or 'goal'} is {' '.join(ways)}"


def _draw_trail(
    canvas: Canvas,
    window: Window,
    states: Sequence[int],
    ink: Ink,
    shift: tuple[int, int],
    strokes: str,
) -> None:
    def centre(place: Place) -> tuple[int, int]:
        region = window.region(place)
        return (
            region.x + (region.width - 1) // 2 + shift[0],
            region.y + region.height // 2 + shift[1],
        )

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
