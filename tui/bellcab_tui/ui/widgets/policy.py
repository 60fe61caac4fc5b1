"""The Policy board: the stored policy, and faintly, whatever else would be greedy now."""

from bellcab.mdp.arrays import Ints, difference
from bellcab.mdp.bellman import best_actions
from bellcab.solving.explain import choices, noise_in
from bellcab_tui.ui.drawing.arrows import draw_choice
from bellcab_tui.ui.drawing.board import paint_cells, paving
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink
from bellcab_tui.ui.drawing.sprites import Layer, draw_sprites, ground_of
from bellcab_tui.ui.widgets.board import Board
from bellcab_tui.ui.widgets.scene import Scene
from bellcab_tui.ui.widgets.values import CURSOR

WRONG = "!"


class PolicyBoard(Board[Scene]):
    def draw(self, canvas: Canvas, scene: Scene) -> None:
        look, layout, now, actions = canvas.look, scene.layout, scene.snapshot, scene.world.actions
        window = self.window(canvas, layout, scene.place)
        states, places = window.states, window.places()
        made = choices(scene.problem, now, states)
        greedy_now, turned = _greedy_now(scene, states), scene.turned(states)
        unvisited = scene.unvisited(states)
        grounds = [paving(look, look.colours["road"], place) for place in places]
        for n, place in enumerate(places):
            if layout.choiceless[place.row, place.column]:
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
                if scene.hidden:
                    canvas.centre(cell, (cell.height - 1) // 2, "?", bold)
                    continue
            if layout.choiceless[place.row, place.column]:
                draw_sprites(canvas, cell, ground, Layer(layout.tile(place)))
                continue
            if unvisited[n]:
                canvas.centre(cell, (cell.height - 1) // 2, "·", faint)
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
            draw_choice(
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
