"""Actions as arrows, as large as their cell allows."""

from textual.geometry import Region

from bellcab.worlds.layout import Sprite
from bellcab.worlds.world import Action
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink
from bellcab_tui.ui.drawing.sprites import Layer, draw_sprites

NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8
JOINTS = " ╵╶╰╷│╭├╴╯─┴╮┤┬┼"  # indexed by the sum of the directions that a line leaves in
ALL_WAYS = "+"
HEADS = {(-1, 0): ("▲", NORTH), (0, 1): ("▶", EAST), (1, 0): ("▼", SOUTH), (0, -1): ("◀", WEST)}
TURNS = {(-1, 0): 0, (0, -1): 1, (1, 0): 2, (0, 1): 3}  # of the arrow, which points up


def draw_arrow(canvas: Canvas, cell: Region, action: Action, ink: Ink, thin: bool) -> None:
    """One action alone. Unlike a choice among several, it can fill a cell of two lines."""
    if cell.height < 2 or cell.width < 5 or (cell.height > 6 and not thin):
        return draw_choice(canvas, cell, action, [], ink, ink)
    if cell.height > 2:
        return _draw_spokes(canvas, cell, [action], ink)
    x = cell.x + (cell.width - 1) // 2
    if action.heading and action.heading[0]:
        for y, sign in enumerate("▲┃" if action.heading[0] < 0 else "┃▼", cell.y):
            canvas.put(x, y, sign, ink)
        return None
    return _draw_spokes(canvas, Region(x - 2, cell.y + 1, 5, 1), [action], ink)


def draw_choice(
    canvas: Canvas, cell: Region, taken: Action | None, others: list[Action], bold: Ink, faint: Ink
) -> None:
    """The action that is taken, if it is sure, and the others that are greedy."""
    x, y = cell.x + (cell.width - 1) // 2, cell.y + (cell.height - 1) // 2
    main, ink = (taken, bold) if taken or len(others) != 1 else (others.pop(), faint)
    if cell.width < 5 or cell.height < 3:
        signs, room = "".join(each.sign for each in others), min(cell.width - 1, 1) if main else 2
        signs = (
            signs if len(signs) <= min(room, cell.width) else ALL_WAYS[: cell.width - bool(main)]
        )
        canvas.put(x + bool(main), y, signs, faint)
        canvas.put(x, y, main.sign if main else "", ink)
        return
    if main:
        name = "arrow" if main.heading else main.name
        layer = Layer(Sprite(name, main.sign), ink.colour, TURNS.get(main.heading or (-1, 0), 0))
        if (
            (cell.height < 5 and main.heading)
            or canvas.look.coarse
            or not draw_sprites(canvas, cell, ink.ground, layer)
        ):
            _draw_spokes(canvas, cell, [main], ink)
    for n, each in enumerate(others):
        if each.heading is None:
            canvas.put(cell.x + n % 2 * (cell.width - 1), cell.bottom - 1, each.sign, faint)
        elif main:
            canvas.put(*_tip(cell, each.heading, cell.width), HEADS[each.heading][0], faint)
    if not main:
        _draw_spokes(canvas, cell, [each for each in others if each.heading], faint)


def _tip(cell: Region, heading: tuple[int, int], reach: int) -> tuple[int, int]:
    """Where an arrow from the middle of the cell ends: at its edge, or `reach` columns away."""
    across, down = (cell.width - 1) // 2, (cell.height - 1) // 2
    x, y = cell.x + across, cell.y + down
    return x + heading[1] * min(across, reach), y + heading[0] * min(down, (reach + 1) // 2)


def _draw_spokes(canvas: Canvas, cell: Region, actions: list[Action], ink: Ink) -> None:
    """Arrows of lines: one across the cell, or several from its middle, as the textbook's ties."""
    (x, y), joint = _tip(cell, (0, 0), 0), 0
    for action in actions:
        if action.heading is None:
            canvas.centre(cell, y - cell.y, f"[{action.sign}]", ink)
            return
        (head, way), (tip_x, tip_y) = HEADS[action.heading], _tip(cell, action.heading, 4)
        if len(actions) == 1:
            x, y = 2 * x - tip_x, 2 * y - tip_y
        shaft = Region.from_corners(
            min(x, tip_x), min(y, tip_y), max(x, tip_x) + 1, max(y, tip_y) + 1
        )
        canvas.fill(shaft, ink, ("━┃" if ink.bold else "─│")[abs(action.heading[0])])
        canvas.put(tip_x, tip_y, head, ink)
        joint |= way
    if len(actions) > 1:
        canvas.put(x, y, JOINTS[joint], ink)
