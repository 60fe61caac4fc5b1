"""The sliders on the first line of Controls."""

from typing import NamedTuple

from textual.geometry import Region
from textual.message import Message

from bellcab.runs.dials import Dial
from bellcab.showing.numbers import brief
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink

SHORTEST = 12  # columns; where there is no room for that, only the picked dial has a track
LONGEST = 41


class Turned(Message):
    def __init__(self, dial: Dial, reading: float) -> None:
        super().__init__()
        self.dial, self.reading = dial, reading


class Slider(NamedTuple):
    dial: Dial
    reading: float
    picked: bool
    ticks: tuple[float, ...]  # from 0 to 1: where the optimal policy changes

    @property
    def number(self) -> str:
        return brief(self.reading, 8 if self.dial.name == "gamma" else 2)


def draw_sliders(canvas: Canvas, y: int, sliders: tuple[Slider, ...]) -> None:
    # Each number has the same room whatever it is, or its track would move under the mouse.
    widths = [len(s.dial.label) + 2 + max(5, len(s.number)) for s in sliders]
    each = (canvas.width - 1 - sum(widths)) // len(sliders) - 2
    if each < SHORTEST:
        widths = [
            width if s.picked else len(s.dial.label + s.number) + 2
            for s, width in zip(sliders, widths, strict=True)
        ]
    look, x = canvas.look, 1
    chosen = next(n for n, slider in enumerate(sliders) if slider.picked)
    for n, (slider, width) in enumerate(zip(sliders, widths, strict=True)):
        dial, picked = slider.dial, slider.picked
        label = look.key._replace(underline=len(sliders) > 1) if picked else look.muted
        canvas.button(x, y, f"pick_dial({n - chosen})", (dial.label, label), " ", slider.number)
        x += width
        room = each if each >= SHORTEST else (canvas.width - 2 - sum(widths)) * picked
        if room > 2:
            x += _draw_track(canvas, Region(x, y, min(room, LONGEST), 1), slider)
            x += 1 + (each >= SHORTEST)


def _draw_track(canvas: Canvas, track: Region, slider: Slider) -> int:
    look, dial, last = canvas.look, slider.dial, track.width - 1
    here = round(dial.position(slider.reading) * last)
    filled = Ink(look.accent) if slider.picked else look.muted
    signs = ["━" if n < here else "─" for n in range(track.width)]
    inks = [filled if n < here else look.frame for n in range(track.width)]
    for tick in {round(position * last) for position in slider.ticks}:
        signs[tick], inks[tick] = "┿" if tick < here else "┼", Ink(look.cool, bold=True)
    signs[here], inks[here] = "●", look.key if slider.picked else look.strong
    canvas.mosaic(track.x, track.y, "".join(signs), inks)
    canvas.on_press(track, lambda x, _: Turned(dial, dial.notch_at(x / last)))
    return track.width
