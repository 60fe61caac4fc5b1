"""Where the panels go, for any size of terminal and shape of world."""

from typing import NamedTuple

from textual.geometry import Region

from bellcab.worlds.layout import Layout
from bellcab_tui.panels.board import lines_for

SMALLEST = (40, 12)
FRAME = 2
LOWER_HEIGHT = 10  # the inspector's heading, six actions and a sum, framed
SIDE_BY_SIDE = 72  # the width at which two lower panels fit


class Boards(NamedTuple):
    map: Region
    values: Region
    policy: Region


def split_rows(area: Region, layout: Layout | None) -> tuple[Region, Region]:
    """The boards' part, and the part below it, which is empty if there is no room."""
    if area.height < 14:
        return area, Region(area.x, area.bottom, area.width, 0)
    lower = max(min(LOWER_HEIGHT, area.height - 7), area.height * 18 // 39)
    height = area.height - lower
    if layout and _stacks(layout, area.width):
        wanted = 2 * (layout.rows + FRAME)
        height = wanted if height < wanted <= area.height - 8 else height
    elif layout:
        # Give the boards no line that they cannot use, unless they would have to scroll.
        sizes = [lines_for(layout.rows, pitch) + FRAME for pitch in (5, 4, 3, 2, 1)]
        height = next((size for size in sizes if size <= height), height)
    return area.split_horizontal(height)


def three_boards(area: Region, layout: Layout) -> Boards:
    if _stacks(layout, area.width) and area.height >= 2 * (layout.rows + FRAME):
        upper, values = area.split_horizontal(area.height // 2)
        map_, policy = upper.split_vertical(area.width // 2)
        return Boards(map_, values, policy)
    side = area.width * 11 // 40
    for pitch in (10, 8, 6, 4, 3, 2):
        wanted = layout.columns * pitch + FRAME
        values = layout.columns * max(pitch + 1, 7 if pitch > 3 else 5) + 1
        if 2 * wanted + values <= area.width:
            side = max(wanted, min(side, (area.width - values) // 2))
            break
    map_, rest = area.split_vertical(side)
    return Boards(map_, *rest.split_vertical(-side))


def _stacks(layout: Layout, width: int) -> bool:
    """A long, low world such as the cliff fits only with Values on a row of its own."""
    fits_beside = layout.columns * 13 + 3 * FRAME <= width
    return not fits_beside and layout.rows * 2 < layout.columns and layout.columns * 6 < width


def two_panels(area: Region) -> tuple[Region, Region | None]:
    if area.width < SIDE_BY_SIDE:
        return area, None
    right = max(39, min(area.width * 9 // 20, 66))
    return area.split_vertical(-right)


def map_beside_panels(area: Region, layout: Layout | None) -> tuple[Region, Region, Region | None]:
    """With no other board to show, the map gets all the room that it can use."""
    if area.width < SIDE_BY_SIDE or (layout and layout.rows * 2 < layout.columns):
        lower_height = min(max(LOWER_HEIGHT, area.height // 2), area.height - 7)
        map_, lower = area.split_horizontal(area.height - lower_height * (lower_height >= 5))
        return map_, *two_panels(lower)
    map_, side = area.split_vertical(-max(38, area.width * 2 // 5))
    return map_, *side.split_horizontal(max(side.height - LOWER_HEIGHT, side.height // 2))
