"""The Values board: numbers on a heat scale."""

from bellcab.solving.snapshot import Step
from bellcab_tui.figures import brief, fit_number
from bellcab_tui.panels.board import Cell, draw_board, window_on
from bellcab_tui.panels.canvas import Canvas, Span
from bellcab_tui.panels.look import HEAT_STEPS, SHADES, Ink, Look, heat_steps, legible_on
from bellcab_tui.panels.scene import Scene
from bellcab_tui.panels.sprites import ground_of

NARROWEST, WIDEST = 5, 12
CURSOR = Ink(bold=True, reverse=True)


def draw_values(canvas: Canvas, scene: Scene) -> None:
    look, layout, snapshot = canvas.look, scene.layout, scene.snapshot
    cramped = layout.columns * NARROWEST <= canvas.width + 1
    window = window_on(canvas, layout, scene.place, NARROWEST if cramped else 7, WIDEST)
    states, width = window.states.ravel(), min(window.cell_size[0], 7)
    steps = heat_steps(scene.warmth(states), *scene.scale).tolist()
    swept = snapshot.step in (Step.EVALUATE, Step.ITERATE_VALUES) and not scene.errors_from
    before = snapshot.old_values[states] if swept and snapshot.old_values is not None else None

    decimals = 2 if max(map(abs, scene.scale)) >= 2 else 3
    cells = []
    numbers = zip(window.places(), states.tolist(), scene.numbers(states).tolist(), strict=True)
    for n, (place, state, value) in enumerate(numbers):
        text, ground, below = fit_number(value, width, decimals), look.heat[steps[n]], ""
        if layout.blank[place.row, place.column] and state != scene.state:
            tile = layout.tile(place)
            text = text if value == 0 and tile.name != "wall" else ""
            # A hole's own colour, behind a number, would be read off the heat scale.
            ground = look.colours["road"] if text else ground_of(tile, look)
        ink = Ink(legible_on(ground), underline=state in scene.next_states)
        if before is not None and text and text != fit_number(float(before[n]), width, decimals):
            change = value - float(before[n])
            sign = "▴" if change > 0 else "▾"
            ink, below = ink._replace(bold=True), sign + fit_number(abs(change), width - 1)
            text = text + sign if window.cell_size[1] < 3 and len(text) < width else text
        cells.append(Cell(ground, text, CURSOR if state == scene.state else ink, below))

    title_values(canvas, scene)
    draw_board(canvas, window, cells, scene.pick)


def title_values(canvas: Canvas, scene: Scene) -> None:
    look, slice_ = canvas.look, scene.place.slice
    canvas.title("Values − V*" if scene.errors_from else "Values", scene.layout.slice_name(slice_))
    note = scene.layout.slice_note(slice_)
    canvas.footnote(*([(note, look.key)] if note else legend(look, *scene.scale, canvas.width)))


def legend(look: Look, low: float, high: float, room: int) -> list[Span]:
    ends = f"{brief(low, 3)} ", f" {brief(high, 3)}"
    length = max(2, min(16, room - 4 - len("".join(ends))))
    steps = [n * (HEAT_STEPS - 1) // (length - 1) for n in range(length)]
    return [(ends[0], look.muted), *(swatch(look, step) for step in steps), (ends[1], look.muted)]


def swatch(look: Look, step: int) -> tuple[str, Ink]:
    """One column of this heat, by shading where colour cannot be relied on."""
    if look.coarse:
        return SHADES[1 + step * (len(SHADES) - 1) // HEAT_STEPS], Ink()
    return "▄", Ink(look.heat[step])
