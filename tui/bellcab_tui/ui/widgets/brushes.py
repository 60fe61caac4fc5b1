"""The editor's brushes, and its other keys."""

from typing import NamedTuple

from textual.geometry import Region

from bellcab.worlds.layout import Sprite
from bellcab_tui.ui.drawing.canvas import Canvas, Span
from bellcab_tui.ui.drawing.sprites import Layer, draw_sprites, ground_of
from bellcab_tui.ui.widgets.panel import Panel

KEYS = {"floor": "f", "wall": "w", "hole": "o", "ice": "i", "coin": "c", "exit": "e"}
KEYS |= {"start": "s", "stand": "s"}
SAMPLES = {
    "grid": "floor wall hole-dry slick coin exit start",
    "lake": "firm wall hole ice coin goal ice-start",
    "taxi": "road wall stand",
}
LABELS = {"coin": "$", "exit": "+1", "stand": "A"}
PITCH = 12  # columns to a brush


class Toolbox(NamedTuple):
    rules: str
    brushes: tuple[str, ...]
    chosen: str
    unsaved: bool


class Brushes(Panel[Toolbox]):
    def draw(self, canvas: Canvas, shown: Toolbox) -> None:
        look, across = canvas.look, max(1, canvas.width // PITCH)
        canvas.title("Brushes", "not saved" * shown.unsaved)
        canvas.footnote([("escape", look.key), (" leaves the editor", look.muted)])
        for n, (brush, name) in enumerate(
            zip(shown.brushes, SAMPLES[shown.rules].split(), strict=True)
        ):
            x, y = 1 + n % across * PITCH, n // across
            sample, cell = Sprite(name, LABELS.get(name, "")), Region(x, y, 2, 1)
            canvas.fill(cell, look.strong.on(ground := ground_of(sample, look)))
            draw_sprites(canvas, cell, ground, Layer(sample))
            ink = look.strong._replace(bold=brush == shown.chosen, reverse=brush == shown.chosen)
            spans: list[Span] = [(f" {KEYS[brush]} ", look.key), (brush, ink)]
            canvas.button(x + 2, y, f"choose({brush!r})", *spans)
        lines = [
            [("enter", "paint, or drag the mouse")],
            [("+ - =", "exit's reward")] * (shown.rules != "taxi"),
            [("] [", "add, remove column"), ("} {", "row")],
            [("u", "undo"), ("y", "redo"), ("ctrl+s", "save")],
            [("p", "save as a puzzle")],
        ]
        top = y + 1 + (canvas.height > y + 5)
        for y, line in enumerate(filter(None, lines), top):
            x = 1
            for key, what in line:
                x = canvas.line(x, y, (key, look.key), (f" {what}  ", look.muted))
