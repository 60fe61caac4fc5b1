"""The lines above and below the panels."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from bellcab.game.lessons import TabName
from bellcab_tui.panels.canvas import Canvas, width_of
from bellcab_tui.panels.look import BLACK, Ink

TABS = get_args(TabName)
Hint = tuple[str, str]  # a key, and what it does just now


def draw_header(
    canvas: Canvas, title: str, tab: str, warning: str, press: Callable[[str], object]
) -> None:
    look, narrow = canvas.look, canvas.width < 64
    labels = [
        f" {number} " if narrow and name != tab else f" {number} {name.title()} "
        for number, name in enumerate(TABS, 1)
    ]
    flag = f" {warning} " if warning else ""
    left = canvas.width - sum(map(len, labels)) - 1
    x = canvas.put(1, 0, "bellcab", look.key)
    room = left - x - 4 - len(flag)
    title = title if width_of(title) <= room else title[: max(0, room - 1)] + "…"
    x = canvas.button(x, 0, partial(press, "w"), (" · ", look.muted), title)
    canvas.put(x + 1, 0, flag, Ink(look.bad, bold=True, reverse=True))
    active = Ink(look.colours["taxi"], BLACK, bold=True, reverse=True)
    for number, (name, label) in enumerate(zip(TABS, labels, strict=True), 1):
        ink = active if name == tab else look.muted
        left = canvas.button(left, 0, partial(press, str(number)), (label, ink))


def draw_status(canvas: Canvas, lead: str, rest: str, tone: str) -> None:
    ink = Ink(canvas.look.colours.get(tone), bold=True)
    if canvas.height > 1:
        canvas.paragraph(0, lead + rest)
        rest = ""
    canvas.line(1, 0, (lead, ink), rest)


def draw_footer(canvas: Canvas, hints: tuple[Hint, ...], press: Callable[[str], object]) -> None:
    """As many hints as fit; help and quit always do."""
    shown, always = list(hints), [("?", "help"), ("q", "quit")]
    while (
        shown and sum(len(key) + len(what) + 3 for key, what in shown + always) > canvas.width + 1
    ):
        shown.pop()
    x = 1
    for key, what in shown + always:
        x = canvas.button(x, 0, partial(press, key), (key, canvas.look.key), f" {what}") + 2


def draw_caption(
    canvas: Canvas, title: str, caption: str, place: tuple[int, int], press: Callable[[str], object]
) -> None:
    look, (number, stops) = canvas.look, place
    heading = f" {title} · {number + 1} of {stops} "
    canvas.put(0, 0, heading.ljust(canvas.width), Ink(look.cool, bold=True, reverse=True))
    ink = Ink(look.cool, bold=True, reverse=True)
    onward = " > next " if number + 1 < stops else " > leave "
    x = canvas.width - len(onward)
    canvas.button(x, 0, partial(press, ">"), (onward, ink))
    if number:
        canvas.button(x - 8, 0, partial(press, "<"), (" < back ", ink))
    canvas.paragraph(1, caption)


def draw_too_small(canvas: Canvas, width: int, height: int) -> None:
    canvas.paragraph(
        0, f"Too small: bellcab needs {width}x{height}, and is best at 80x24. q quits."
    )
