"""Drawing the figures that worlds name, at the largest size that fits."""

import tomllib
from functools import cache
from importlib import resources
from typing import Any

from textual.geometry import Region

from bellcab.worlds.layout import Sprite
from bellcab_tui.panels.canvas import Canvas
from bellcab_tui.panels.look import BLACK, WHITE, Ink, Look, blend, legible_on


@cache
def _sprites() -> dict[str, Any]:
    return tomllib.loads((resources.files("bellcab_assets") / "sprites.toml").read_text("utf-8"))


def ground_of(figure: Sprite, look: Look) -> str:
    name = _sprites()[figure.name].get("ground", "road")
    if name == "stand":
        return blend(look.colours["road"], look.stand(figure.colour), 0.3)
    return look.colours[name]


def draw_sprite(canvas: Canvas, cell: Region, figure: Sprite, ghost: bool = False) -> None:
    for dx, dy, text, ink in _strokes(figure, cell.width, cell.height, canvas.look, ghost):
        if ink.ground:
            canvas.put(cell.x + dx, cell.y + dy, text, ink)
        else:
            canvas.over(cell.x + dx, cell.y + dy, text, ink)


@cache
def _strokes(
    figure: Sprite, width: int, height: int, look: Look, ghost: bool
) -> list[tuple[int, int, str, Ink]]:
    sprite = _sprites()[figure.name]
    name = "cool" if ghost else sprite.get("colour", "faint")
    colour = look.stand(figure.colour) if name == "stand" else look.colours[name]
    inks = {
        " ": Ink(colour, bold=name != "faint"),
        "F": Ink(legible_on(colour), colour, bold=True),
        "t": Ink(look.text, bold=True),
        "w": Ink(WHITE, blend(BLACK, "#4b96f5", 0.25), bold=True),
    }
    sizes = [size for size in sprite["sizes"] if not look.coarse or "".join(size["art"]).isascii()]
    fitting = (s for s in sizes if len(s["art"]) <= height and len(s["art"][0]) <= width)
    size = next(fitting, sizes[-1])
    left, top = (width - len(size["art"][0])) // 2, (height - len(size["art"])) // 2
    strokes = []
    for y, row in enumerate(size["art"]):
        codes = size["inks"][y] if "inks" in size else " " * len(row)
        for x, (character, code) in enumerate(zip(row, codes, strict=True)):
            if character == "$":
                label = figure.label if len(figure.label) <= width else figure.label[0]
                strokes.append(
                    (left + x - (len(label) - width % 2) // 2, top + y, label, inks[code])
                )
            elif character != " " or inks[code].ground:
                # A ghost must differ from the player without colour too.
                sign = "A" if ghost and character in "T@" else character
                strokes.append((left + x, top + y, sign, inks[code]))
    return strokes
