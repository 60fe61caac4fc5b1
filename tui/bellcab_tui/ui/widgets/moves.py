"""The moves of an episode, and the actions to choose from where no arrow key means one."""

from collections.abc import Sequence
from typing import NamedTuple

from bellcab.game.episode import Route
from bellcab.game.match import Judgement
from bellcab.showing.numbers import brief, signed
from bellcab.worlds.layout import span_around
from bellcab.worlds.world import World
from bellcab_tui.session.runner import Speed
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink
from bellcab_tui.ui.widgets.controls import draw_speed
from bellcab_tui.ui.widgets.panel import Panel
from bellcab_tui.wording.commentary import verdict_on


class Moves(NamedTuple):
    world: World
    seed: int
    route: Route
    judgements: Sequence[Judgement] = ()
    focus: int | None = None  # the move under review
    speed: Speed | None = None  # where the agent plays


class MoveLog(Panel[Moves]):
    def draw(self, canvas: Canvas, shown: Moves) -> None:
        look, (world, seed, route, judgements, focus, speed) = canvas.look, shown
        canvas.title("Controls", f"seed {seed}")
        top, moves = int(speed is not None), route.moves
        if speed:
            draw_speed(canvas, 1, 0, speed)
        limit = f" of {world.episode_limit}" if world.episode_limit else ""
        limit *= len(f"step {len(moves)}{limit}   return {brief(route.total)}") < canvas.width
        x = canvas.line(1, top, ("step ", look.muted), f"{len(moves)}{limit}")
        canvas.line(x, top, ("   return ", look.muted), (brief(route.total), look.strong))
        canvas.footnote(("return: the undiscounted sum", look.muted))

        latest = len(moves) - 1 if focus is None else focus
        numbers = span_around(len(moves), canvas.height - top - 2, latest + (focus is None))
        rows = [("#", "state", "action", "reward", "")]
        for n in numbers if moves else ():
            move, verdict = moves[n], verdict_on(judgements[n]) if judgements else ""
            name = world.actions[move.action].name
            rows.append((f"{n + 1}", f"{move.state}", name, signed(move.reward), verdict))
        widths = [max(len(row[column]) for row in rows) for column in range(5)]
        # A number is never cut: the count, the state and then the reward give way.
        first = next((n for n in (0, 1) if sum(widths[n:]) + 5 - n <= canvas.width), 2)
        last = 4 if sum(widths[first:]) + 5 - first <= canvas.width or not judgements else 3
        for y, (number, row) in enumerate(zip((None, *numbers), rows, strict=False), top + 1):
            cells = [
                f"{cell:{side}{w}}" for cell, side, w in zip(row, ">><><", widths, strict=True)
            ]
            ink = (
                look.muted
                if number is None
                else Ink(bold=number == latest, reverse=number == focus)
            )
            x = canvas.put(1, y, " ".join(cells[first:last]), ink)
            if number is not None and judgements:
                canvas.put(
                    x + 1, y, row[4], Ink(look.bad if judgements[number].cost else look.good)
                )


class ActionList(Panel[tuple[World, tuple[int, ...], int]]):
    """It shows the actions that there are just now, and which is chosen."""

    def draw(self, canvas: Canvas, shown: tuple[World, tuple[int, ...], int]) -> None:
        world, actions, chosen = shown
        canvas.title("Actions")
        for y, n in enumerate(span_around(len(actions), canvas.height, actions.index(chosen))):
            action = actions[n]
            text = f"{'>' if action == chosen else ' '} {world.actions[action].name} "
            ink = Ink(bold=action == chosen, reverse=action == chosen)
            canvas.button(0, y, f"take({action})", (text, ink))
