"""The Policy board: the stored policy, with the actions that are tied with it."""

import numpy as np

from bellcab.solving.explain import choices
from bellcab_tui.panels.board import Cell, draw_board, window_on
from bellcab_tui.panels.canvas import Canvas
from bellcab_tui.panels.look import Ink, blend
from bellcab_tui.panels.scene import Scene
from bellcab_tui.panels.sprites import ground_of
from bellcab_tui.panels.values import CURSOR

NARROWEST, WIDEST = 2, 12
RANDOM, MANY_TIES, WRONG = "?", "*", "!"


def draw_policy(canvas: Canvas, scene: Scene) -> None:
    look, layout, policy = canvas.look, scene.layout, scene.snapshot.pi
    fits = layout.columns * NARROWEST <= canvas.width + 1
    window = window_on(canvas, layout, scene.place, NARROWEST if fits else 3, WIDEST)
    states, width = window.states.ravel(), window.cell_size[0]
    made = choices(scene.problem, scene.snapshot, states)
    signs = [action.sign for action in scene.world.actions]
    road = look.colours["road"]

    cells, extras, notes = [], [], set()
    for n, (place, state) in enumerate(zip(window.places(), states.tolist(), strict=True)):
        ground, text, extra, ink = road, "", "", Ink(bold=True)
        if layout.blank[place.row, place.column]:
            ground = ground_of(layout.tile(place), look)
        elif (action := policy.sure_action(state)) is None:
            text, ink = RANDOM, look.muted
            notes.add(f"{RANDOM} at random")
        else:
            text = signs[action]
            if made:
                tied = [signs[a] for a in np.flatnonzero(made.tied[:, n]) if a != action]
                extra = "".join(tied) if len(tied) < 3 else MANY_TIES
                notes |= {f"{MANY_TIES} many ties"} if extra == MANY_TIES else set()
                if made.flipped[n]:
                    ground = blend(road, look.accent, 0.3)
                    ink = Ink(bold=True, reverse=look.coarse)
                    notes.add("lit: changed")
                elif made.unsure[n]:
                    ink = look.frame
                    notes.add("dim: may be noise")
            if scene.wrong_by and scene.wrong_by.costs[action, state] > 0:
                text, ink = (text + WRONG)[-width:], Ink(look.bad, bold=True)
                notes.add(f"{WRONG} not optimal")
        ink = CURSOR if state == scene.state else ink
        cells.append(
            Cell(
                ground, text, ink._replace(underline=state in scene.next_states), "", ground != road
            )
        )
        extras.append(extra)

    canvas.title("Policy")
    wording = " · ".join(sorted(notes, reverse=True))
    canvas.footnote(
        (wording if len(wording) <= canvas.width - 2 else max(notes, default=""), look.muted)
    )
    draw_board(canvas, window, cells, scene.pick)
    for place, cell, extra in zip(window.places(), cells, extras, strict=True):
        region = window.region(place)
        x, y = region.x + width // 2, region.y + region.height // 2
        quiet = look.frame if cell.ink.colour == look.frame.colour else look.muted
        ink = Ink(reverse=True) if cell.ink.reverse else quiet._replace(ground=cell.ground)
        for sign, dx in zip(extra, (-1, 1) if len(extra) > 1 or width < 3 else (1,), strict=False):
            if 0 <= x + dx - region.x < width:
                canvas.put(x + dx, y, sign, ink)
