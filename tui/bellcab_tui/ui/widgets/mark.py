"""The dial of a `dial` level."""

from typing import NamedTuple

from textual.geometry import Region

from bellcab.game.puzzles.dial import NOTCHES
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink
from bellcab_tui.ui.widgets.controls import Scrubbed
from bellcab_tui.ui.widgets.panel import Panel


class Marks(NamedTuple):
    reading: str
    ends: tuple[str, str]
    mark: int
    tried: tuple[tuple[int, str], ...]  # a notch, and the sign of what the agent did there
    hint: tuple[int, int] | None
    breakpoint: tuple[float, str] | None  # once it is found: its notch and its reading


class MarkPanel(Panel[Marks]):
    def draw(self, canvas: Canvas, shown: Marks) -> None:
        look, (low, high) = canvas.look, shown.ends
        left = canvas.put(1, 0, f"{low} ", look.muted)
        last = max(1, canvas.width - left - len(high) - 3)
        canvas.put(left + last + 2, 0, high, look.muted)

        def column(notch: float) -> int:
            return left + round(notch * last / NOTCHES)

        canvas.put(left, 0, "─" * (last + 1), look.frame)
        if shown.hint:
            start, stop = map(column, shown.hint)
            canvas.put(start, 0, "━" * (stop - start + 1), Ink(look.cool))
        for notch, sign in shown.tried:
            canvas.put(column(notch), 0, sign, look.strong)
        if shown.breakpoint:
            canvas.put(column(shown.breakpoint[0]), 0, "┃", Ink(look.good, bold=True))
        canvas.put(column(shown.mark), 0, "●", look.key)
        canvas.on_press(
            Region(left, 0, last + 1, 1), lambda x, _: Scrubbed(round(x * NOTCHES / last))
        )
        canvas.heading = (("Your mark: ", look.strong), (shown.reading, look.key))
        if shown.breakpoint:
            canvas.footnote((f"┃ it changes its mind at {shown.breakpoint[1]}", Ink(look.good)))
        elif shown.tried:
            canvas.footnote(("arrows: what the agent did there", look.muted))
