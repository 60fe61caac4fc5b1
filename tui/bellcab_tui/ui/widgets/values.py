"""The Values board: V, its errors, or Q, on a heat scale."""

from textual.geometry import Region

from bellcab.mdp.bellman import best_actions
from bellcab.showing.heat import heat_steps
from bellcab.showing.numbers import fit_number
from bellcab_tui.ui.drawing.board import Window, draw_frame, paint_cells
from bellcab_tui.ui.drawing.canvas import Canvas, width_of
from bellcab_tui.ui.drawing.look import Ink, legend, legible_on
from bellcab_tui.ui.drawing.picture import Picture
from bellcab_tui.ui.drawing.sprites import Layer, draw_sprites, ground_of
from bellcab_tui.ui.widgets.board import Board
from bellcab_tui.ui.widgets.scene import SWEEPS, Scene

CURSOR = Ink(bold=True, reverse=True)


class ValuesBoard(Board[Scene]):
    def narrowest(self) -> tuple[int, int]:
        return (11, 11) if self.shown and self.shown.overlay == "q" else (5, 7)

    def lowest(self) -> int:
        return 3 if self.shown and self.shown.overlay == "q" and self.size.height > 2 else 1

    def draw(self, canvas: Canvas, scene: Scene) -> None:
        look, layout, slice_ = canvas.look, scene.layout, scene.place.slice
        name = (
            "Values − V*" if scene.shows_errors else "Values" if scene.visits is None else "Visits"
        )
        if scene.zoomed:
            picture = Picture(canvas, layout, canvas.area)
            picture.paint_heat(scene.heat, slice_)
            picture.pickable(slice_)
            canvas.put(*picture.spot(scene.place).offset, "+", CURSOR)
        else:
            window = self.window(canvas, layout, scene.place)
            (_draw_q if scene.overlay == "q" else _draw_values)(canvas, window, scene)
            if scene.overlay == "q":
                name = "Your Q" if scene.loaded and scene.snapshot.q is not None else "Q"
                name = f"{name} {window.more}".strip()  # the Map, which has these, may be hidden
        canvas.title(name, layout.slice_name(slice_))
        discounted = [("discounted ", look.muted)] * (
            scene.problem.gamma < 1 and scene.visits is None
        )
        canvas.footnote(
            (layout.slice_note(slice_), look.key),
            [*discounted, *legend(look, *scene.scale, canvas.width - width_of(*discounted))],
            legend(look, *scene.scale, canvas.width),
        )


def _draw_values(canvas: Canvas, window: Window, scene: Scene) -> None:
    look, layout, now, states = canvas.look, scene.layout, scene.snapshot, window.states
    (width, height), places = window.cell, window.places()
    digits, decimals = min(width, 7), 2 if max(map(abs, scene.scale)) >= 2 else 3
    grounds = [look.heat[step] for step in scene.heat(states).tolist()]
    for n, place in enumerate(places):
        if layout.blank[place.row, place.column]:
            # A hole's own colour, behind a number, would be read off the heat scale.
            tile = layout.tile(place)
            grounds[n] = ground_of(tile, look) if tile.name == "wall" else look.heat[-1]
    paint_cells(canvas, window, grounds)

    swept = now.step in SWEEPS and not (scene.shows_errors or scene.hidden)
    old = now.old_values if swept and now.old_values is not None else None
    numbers = zip(places, states.tolist(), scene.numbers(states).tolist(), grounds, strict=True)
    for place, state, value, ground in numbers:
        cell, text = window.region(place), fit_number(value, digits, decimals)
        if now.experience:
            text = (
                "·"
                if ground == look.heat[-1]
                else text
                if scene.visits is None
                else _tally(value, digits)
            )
        ink = Ink(look.muted.colour if ground == look.heat[-1] else legible_on(ground), ground)
        if state == scene.state:
            canvas.fill(window.whole(place), ink := CURSOR)
            if scene.hidden:
                canvas.centre(cell, (height - 1) // 2, "?", ink)
                continue
        if layout.blank[place.row, place.column]:
            name = layout.tile(place).name.partition("-")[0]
            text = name if value == 0 and len(name) <= width else text
            canvas.centre(cell, (height - 1) // 2, text, ink)
            continue
        if old is not None and text != fit_number(float(old[state]), digits, decimals):
            change = value - float(old[state])
            sign = "▴" if change > 0 else "▾"
            if height > 1:
                amount = sign + fit_number(abs(change), digits - 1)
                canvas.centre(
                    cell, (height + 1) // 2, amount, ink._replace(bold=False, dim=not ink.reverse)
                )
            text += sign * (height == 1 and len(text) < width)
            ink = ink._replace(bold=True)
        canvas.centre(
            cell, (height - 1) // 2, text, ink._replace(underline=state in scene.next_states)
        )


def _tally(visits: float, width: int) -> str:
    return next(
        text
        for text in (f"{visits:.0f}", f"{visits / 1e3:.0f}k", f"{visits / 1e6:.0f}M")
        if len(text) <= width or text[-1] == "M"
    )


def _draw_q(canvas: Canvas, window: Window, scene: Scene) -> None:
    """Each move's Q on its own side of the cell, and the other actions' between them."""
    look, layout, (width, height) = canvas.look, scene.layout, window.cell
    q, places = scene.problem.q_of(scene.snapshot, window.states), window.places()
    steps, best = heat_steps(q, *scene.scale).T.tolist(), best_actions(q).T.tolist()
    paint_cells(canvas, window, [look.paper] * len(places))
    digits, middle = min((width - 1) // 2, 6), (height - 1) // 2
    for n, (place, state) in enumerate(zip(places, window.states.tolist(), strict=True)):
        x, y, _, _ = cell = window.region(place)
        if layout.blank[place.row, place.column]:
            canvas.fill(cell, Ink(ground=(ground := ground_of(layout.tile(place), look))))
            draw_sprites(canvas, cell, ground, Layer(layout.tile(place)))
        others = []
        for a, action in enumerate(
            () if layout.blank[place.row, place.column] else scene.world.actions
        ):
            ground = look.heat[steps[n][a]]
            ink = Ink(legible_on(ground), ground, best[n][a], underline=best[n][a])
            if action.heading is None:
                others.append((-q[a, n], action.sign, ink))
                continue
            down, right = action.heading
            for part in _side(cell, action.heading):
                canvas.fill(part, Ink(ground=ground))
            text = fit_number(float(q[a, n]), digits)  # equal numbers must look equal
            left = {-1: x, 0: x + (width - len(text) + 1) // 2, 1: x + width - len(text)}[right]
            canvas.put(left, y + {-1: 0, 0: middle, 1: height - 1}[down], text, ink)
        for value, sign, ink in sorted(others)[:1]:  # there is room for the better of them alone
            text = f"{sign} {fit_number(-float(value), 6)}"
            if height > 4:
                canvas.centre(cell, middle + 1, text, ink)
            elif ink.bold:
                canvas.put(x + 1, y, sign, ink)
        if state == scene.state:
            draw_frame(canvas, cell)


def _side(cell: Region, heading: tuple[int, int]) -> list[Region]:
    """The lines of the triangle between the middle of a cell and one of its sides."""
    x, y, width, height = cell
    parts, half = [], (width + 1) // 2
    for line in range(height):
        depth = min(line, height - 1 - line)
        inset = half if depth == (height - 1) // 2 else width * depth // (height - 1)
        corner = width // 6 if depth == 0 else 0  # left bare, so that the cells stand apart
        if heading[1]:
            parts.append(Region(x if heading[1] < 0 else x + width - inset, y + line, inset, 1))
        elif (line < height / 2) == (heading[0] < 0):
            parts.append(
                Region(x + inset + corner, y + line, max(0, width - 2 * (inset + corner)), 1)
            )
    return parts
