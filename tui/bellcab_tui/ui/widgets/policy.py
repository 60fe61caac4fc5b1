"""The Policy board: the stored policy, and faintly, whatever else would be greedy now."""

from textual.geometry import Region

from bellcab.mdp.arrays import Ints, difference
from bellcab.mdp.bellman import best_actions
from bellcab.solving.explain import choices, noise_in
from bellcab.worlds.layout import Sprite
from bellcab.worlds.world import Action
from bellcab_tui.ui.drawing.board import paint_cells, paving
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink
from bellcab_tui.ui.drawing.sprites import Layer, draw_sprites, ground_of
from bellcab_tui.ui.widgets.board import Board
from bellcab_tui.ui.widgets.map import EAST, JOINTS, NORTH, SOUTH, WEST
from bellcab_tui.ui.widgets.scene import Scene
from bellcab_tui.ui.widgets.values import CURSOR

ALL_WAYS, WRONG = "+", "!"
HEADS = {(-1, 0): ("▲", NORTH), (0, 1): ("▶", EAST), (1, 0): ("▼", SOUTH), (0, -1): ("◀", WEST)}
TURNS = {(-1, 0): 0, (0, -1): 1, (1, 0): 2, (0, 1): 3}  # of the arrow, which points up


class PolicyBoard(Board[Scene]):
    def draw(self, canvas: Canvas, scene: Scene) -> None:
        look, layout, now, actions = canvas.look, scene.layout, scene.snapshot, scene.world.actions
        window = self.window(canvas, layout, scene.place)
        states, places = window.states, window.places()
        made = choices(scene.problem, now, states)
        greedy_now, turned = _greedy_now(scene, states), scene.turned(states)
        grounds = [paving(look, look.colours["road"], place) for place in places]
        for n, place in enumerate(places):
            if layout.blank[place.row, place.column]:
                grounds[n] = ground_of(layout.tile(place), look)
            elif turned[n] or (made and made.flipped[n]):
                grounds[n] = look.lit
        paint_cells(canvas, window, grounds)

        notes = {"lit: changed"} if look.lit in grounds else set()
        for n, (place, state) in enumerate(zip(places, states.tolist(), strict=True)):
            cell, ground, action = window.region(place), grounds[n], now.pi.sure_action(state)
            bold, faint = (
                Ink(look.ghost, ground, True),
                Ink(look.colours["faint"], ground, dim=look.coarse),
            )
            if state == scene.state or (look.coarse and ground == look.lit):
                ground = look.text
                bold = CURSOR if look.coarse else Ink(look.paper, ground, bold=True)
                faint = bold._replace(bold=False) if look.coarse else faint.on(ground)
                canvas.fill(window.whole(place), bold)
            if layout.blank[place.row, place.column]:
                draw_sprites(canvas, cell, ground, Layer(layout.tile(place)))
                continue
            others = [each for a, each in enumerate(actions) if greedy_now[n][a] and a != action]
            if others:
                notes.add(
                    "faint: greedy now"
                    if action is None or not greedy_now[n][action]
                    else "faint: tied"
                )
            if action is not None and scene.is_wrong(state, action):
                bold = bold._replace(colour=look.bad)
                notes.add(f"{WRONG} not optimal")
            elif action is not None and made and made.unsure[n] and state != scene.state:
                bold = look.muted.on(ground)
                notes.add("dim: too close to call")
            _draw_choice(
                canvas, cell, None if action is None else actions[action], others, bold, faint
            )
            if action is not None and scene.is_wrong(state, action):
                canvas.put(cell.right - (cell.width > 1), cell.y, WRONG, bold)

        random = any(now.pi.sure_action(state) is None for state in states.tolist())
        canvas.title("Policy", "random" * random)
        notes -= {"faint: tied"} if "faint: greedy now" in notes else set()
        ordered = sorted(notes, key=lambda note: "!lfd".index(note[0]))
        canvas.footnote(
            *((" · ".join(ordered[:count]), look.muted) for count in (4, 3, 2, 1)),
            *((note.replace(": greedy now", ": greedy"), look.muted) for note in ordered),
        )


def _greedy_now(scene: Scene, states: Ints) -> list[list[bool]]:
    """For each state, which actions are best by the present values, if that is worth showing."""
    if scene.optimum is None:  # the model is still being prepared, and the screen must not wait
        return [[False] * len(scene.world.actions)] * len(states)
    now = scene.snapshot
    q, policy = scene.problem.q_of(now, states), now.pi.in_states(states)
    best = best_actions(q)
    # Beside an action that is all but as good, a better one would only flicker.
    better = difference(q.max(axis=0), policy.expected(q)) > noise_in(scene.problem)
    shown = best & (better | policy.keeps_to(best) | (now.greedy_for is None))
    return list(shown.T.tolist())


def _draw_choice(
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
