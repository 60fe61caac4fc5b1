"""All states as a flat table, in Gymnasium's order."""

import numpy as np
from rich.cells import cell_len
from textual.geometry import Region
from textual.reactive import var

from bellcab.mdp.bellman import best_actions
from bellcab.showing.numbers import fit_number
from bellcab.worlds.layout import span_around
from bellcab_tui.ui.drawing.board import Picked
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink, legible_on
from bellcab_tui.ui.widgets.panel import Panel
from bellcab_tui.ui.widgets.scene import Scene
from bellcab_tui.ui.widgets.values import CURSOR

VALUE_WIDTH, ACTION_WIDTH, PLACE_WIDTH = 10, 11, 36


class StateTable(Panel[Scene]):
    with_numbers = var(True, init=False)

    def watch_with_numbers(self) -> None:
        self.redraw()

    def draw(self, canvas: Canvas, scene: Scene) -> None:
        look, world, snapshot = canvas.look, scene.world, scene.snapshot
        n = world.model.n_states
        states = np.array(span_around(n, canvas.height - 1, scene.state))
        canvas.title("Values" if self.with_numbers else "States", f"all {n:,} states")
        rows = Region(0, 1, canvas.width, len(states))
        canvas.on_press(rows, lambda x, y: Picked(int(states[y])))
        labels = [
            world.state_names[s][:16] if world.state_names else str(s) for s in states.tolist()
        ]
        number_width = max(5, len(str(n)), *map(cell_len, labels)) + 1
        canvas.put(0, 0, "state".rjust(number_width), look.muted)
        for y, state in enumerate(states.tolist(), 1):
            ink = CURSOR if state == scene.state else Ink(underline=state in scene.next_states)
            canvas.put(
                0, y, " " * (number_width - cell_len(labels[y - 1])) + f"{labels[y - 1]} ", ink
            )
        if not self.with_numbers:
            return

        left = number_width + VALUE_WIDTH + ACTION_WIDTH + 2
        width = min(max((canvas.width - left) // len(world.actions), 7), 10)
        shown = max(0, min(len(world.actions), (canvas.width - left) // width))
        q = scene.problem.q_of(snapshot, states)
        best, steps = best_actions(q), scene.heat(states)
        heading = "V − V*" if scene.shows_errors else "value"
        canvas.put(number_width + 1, 0, f"{heading:>{VALUE_WIDTH - 1}}  action", look.muted)
        for a, action in enumerate(world.actions[:shown]):
            named = world.layout is None and action.name != f"action {a}"
            label = action.name[: width - 3] if named else action.sign
            canvas.put(left + a * width, 0, f"Q {label}".rjust(width), look.muted)
        if shown < len(world.actions):
            canvas.footnote((f"Q of {shown} of the {len(world.actions)} actions", look.muted))

        for row, (state, value) in enumerate(
            zip(states.tolist(), scene.numbers(states), strict=True)
        ):
            y, ground, choice = row + 1, look.heat[steps[row]], snapshot.pi.sure_action(state)
            if scene.hidden and state == scene.state:
                canvas.put(number_width + 1, y, "? ".rjust(VALUE_WIDTH), CURSOR)
                continue
            text = fit_number(float(value), VALUE_WIDTH - 1).rjust(VALUE_WIDTH - 1) + " "
            x = canvas.put(number_width + 1, y, text, Ink(legible_on(ground), ground))
            if choice is None:
                canvas.put(x + 1, y, "random", look.muted)
            else:
                wrong = scene.is_wrong(state, choice)
                name = world.actions[choice].name.removeprefix(f"action {choice}")
                canvas.put(
                    x + 1,
                    y,
                    f"{f'{choice} {name}' if len(name) < 9 else name[:10]}{'!' * wrong}",
                    Ink(look.bad if wrong else None),
                )
            for a in range(shown):
                text = fit_number(float(q[a, row]), width - 1) * bool(
                    world.model.available[a, state]
                )
                ink = look.strong if best[a, row] else look.muted
                canvas.put(left + a * width, y, text.rjust(width), ink)
            if world.layout and left + shown * width + PLACE_WIDTH <= canvas.width:
                canvas.put(left + shown * width + 3, y, world.describe(state), look.muted)
