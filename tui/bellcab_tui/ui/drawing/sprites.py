"""Drawing the sprites that worlds name, at the largest size that fits."""

import tomllib
from functools import cache, lru_cache
from importlib import resources
from itertools import cycle, groupby
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from textual.geometry import Region, Size

from bellcab.showing.heat import BLACK
from bellcab.worlds.layout import Sprite
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink, Look, blend, legible_on

Stroke: TypeAlias = tuple[int, int, str, Ink]  # a place in the cell, and what to write there


class Layer(NamedTuple):
    sprite: Sprite
    colour: str | None = None  # in place of its own
    turns: int = 0  # quarter turns to the left
    shift: int = 0  # where two share a cell: −1 for the lower left, 1 for the upper right


@cache
def _sprites() -> dict[str, Any]:
    return tomllib.loads((resources.files("bellcab_assets") / "sprites.toml").read_text("utf-8"))


def is_paving(sprite: Sprite) -> bool:
    """Whether it is only the surface of the cell, over which routes are drawn."""
    return bool(_sprites()[sprite.name].get("paving"))


def goes_under(sprite: Sprite) -> bool:
    return bool(_sprites()[sprite.name].get("under"))


def ground_of(sprite: Sprite, look: Look) -> str:
    name = _sprites()[sprite.name].get("ground", "road")
    if name == "stand":
        return blend(look.colours["road"], look.stand(sprite.colour), 0.22)
    return look.colours[name]


def badge_of(sprite: Sprite) -> str:
    """A letter or two that stand for it, where something else fills its cell."""
    return str(_sprites()[sprite.name].get("badge", "")).replace("$", sprite.label)


def draw_sprites(canvas: Canvas, cell: Region, ground: str | None, *layers: Layer) -> bool:
    """Draw the layers from the back to the front. Returns whether the cell had room for pixels."""
    strokes = _as_pixels(layers, cell.size, ground or canvas.look.paper, canvas.look)
    for x, y, text, ink in strokes or ():
        canvas.put(cell.x + x, cell.y + y, text, ink)
    for layer in layers if strokes is None else ():
        for x, y, text, ink in _as_text(layer, cell.size, canvas.look):
            canvas.over(cell.x + x, cell.y + y, text, ink)
    return strokes is not None


def _colour(layer: Layer, look: Look) -> str:
    name = _sprites()[layer.sprite.name].get("colour", "faint")
    return layer.colour or (
        look.stand(layer.sprite.colour) if name == "stand" else look.colours[name]
    )


@lru_cache(maxsize=2048)
def _as_pixels(
    layers: tuple[Layer, ...], cell: Size, ground: str, look: Look
) -> list[Stroke] | None:
    """Two pixels to a character. None if any layer has no picture that fits."""
    room = Size(cell.width, 2 * cell.height)
    pixels, labels = np.full(room[::-1], "", dtype=object), []
    for layer in layers:
        art = None if look.coarse else _largest_picture(layer, room - (2 * abs(layer.shift), 0))
        if art is None:
            return None
        (height, width), colour = art.shape, _colour(layer, look)
        across, down = room.width - width, room.height - height
        x = (across + layer.shift * min(across, width // 2)) // 2
        y = (down - layer.shift * min(down, height // 2) + 1) // 2
        palette = {"#": colour, "$": colour, "s": look.stand(layer.sprite.colour)} | look.pixels
        palette["d"] = blend(colour, BLACK, 0.35)
        for sign in set(art.flat) - {"."}:
            pixels[y : y + height, x : x + width][art == sign] = palette[sign]
        if len(spots := np.argwhere(art == "$")):
            row, column = spots.mean(axis=0)
            label, ink = layer.sprite.label, Ink(legible_on(colour), colour, bold=True)
            labels.append((int(x + column + 1 - len(label) / 2), int((y + row) / 2), label, ink))
    strokes = []
    for y, pairs in enumerate(zip(pixels[0::2].tolist(), pixels[1::2].tolist(), strict=True)):
        x = 0
        for (upper, lower), run in groupby(zip(*pairs, strict=True)):
            length = len(list(run))
            if upper or lower:
                sign = " " if upper == lower else "▀"
                strokes.append((x, y, sign * length, Ink(upper or ground, lower or ground)))
            x += length
    return strokes + labels


def _largest_picture(layer: Layer, room: Size) -> Any:
    """As an array of palette signs, magnified if the room allows; None if none fits."""
    pictures = [
        np.rot90(np.array([list(row) for row in rows.split()]), layer.turns)
        .repeat(n, 0)
        .repeat(n, 1)
        for rows in _sprites()[layer.sprite.name].get("pixels", ())
        for n in ((1, 2) if len(rows.split()) > 6 else (1,))
    ]
    fitting = [
        art for art in pictures if art.shape[0] <= room.height and art.shape[1] <= room.width
    ]
    return max(fitting, key=np.size, default=None)


@lru_cache(maxsize=2048)
def _as_text(layer: Layer, cell: Size, look: Look) -> list[Stroke]:
    sprite, colour = _sprites()[layer.sprite.name], _colour(layer, look)
    if "pattern" in sprite and (cell.width > 2 or "text" not in sprite):
        rows = zip(range(cell.height), cycle(sprite["pattern"]))
        return [(0, y, (row * cell.width)[: cell.width], Ink(colour)) for y, row in rows]
    # Two that share a cell have a line each, or else half of the width.
    stacked = cell.height > 1
    width = max(1, cell.width // 2) if layer.shift and not stacked else cell.width
    height = cell.height // 2 if layer.shift and stacked else cell.height
    arts = [art.replace("$", layer.sprite.label).split("\n") for art in sprite.get("text", [""])]
    usable = [art for art in arts if not look.ascii_only or "".join(art).isascii()] or arts
    fitting = (art for art in usable if len(art) <= height and len(art[0]) <= width)
    art = next(fitting, [usable[-1][0][:1]])
    left, top = (width - len(art[0]) + 1) // 2, (height - len(art)) // 2
    left += (cell.width - width) * (layer.shift > 0)
    top += (cell.height - height) * (layer.shift < 0)
    plain = Ink(colour, bold=not sprite.get("paving"))
    filled = Ink(legible_on(colour), colour, bold=True) if sprite.get("filled") else plain
    return [
        (left + x, top + y, sign, filled if sign.isascii() else plain)
        for y, row in enumerate(art)
        for x, sign in enumerate(row)
        if sign != " " or (len(art) == 1 and filled is not plain)
    ]
