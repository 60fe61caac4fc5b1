"""A rectangle of characters to draw in.

Boards and charts are drawn here and handed to Textual line by line. A widget for each cell would
take many frames to restyle at every sweep.
"""

import textwrap
from collections.abc import Callable
from itertools import groupby
from operator import ne
from typing import TypeAlias

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from bellcab.showing.tables import printable
from bellcab_tui.ui.drawing.look import Ink, Look

PLAIN = Ink()
Span: TypeAlias = str | tuple[str, Ink]
Hotspot: TypeAlias = Callable[[int, int], Message]  # given the place within its region


class Pressed(Message):
    """Something that stands for an action was clicked."""

    def __init__(self, action: str) -> None:
        super().__init__()
        self.action = action


def width_of(*spans: Span) -> int:
    return sum(cell_len(span if isinstance(span, str) else span[0]) for span in spans)


class Canvas:
    """What falls outside is cut off."""

    def __init__(self, width: int, height: int, look: Look) -> None:
        self.look, self.width, self.height = look, width, height
        self.heading: tuple[Span, ...] = ()  # these two go in the panel's border
        self.note: tuple[Span, ...] = ()
        self._characters = [[" "] * width for _ in range(height)]
        self._inks = [[PLAIN] * width for _ in range(height)]
        self._hotspots: list[tuple[Region, Hotspot]] = []

    @property
    def area(self) -> Region:
        return Region(0, 0, self.width, self.height)

    def put(self, x: int, y: int, text: str, ink: Ink = PLAIN) -> int:
        """Returns the column after the text."""
        text = printable(text)
        cells = text if text.isascii() or cell_len(text) == len(text) else _cells(text)
        end = x + len(cells)
        if not 0 <= y < self.height:
            return end
        if x < 0 or end > self.width:
            cut = max(0, self.width - x)
            halved = cut < len(cells) and not cells[cut]
            cells = [*cells[: cut - 1], " "][:cut] if halved else cells[max(0, -x) : cut]
            x = max(x, 0)
        self._characters[y][x : x + len(cells)] = cells
        self._inks[y][x : x + len(cells)] = [ink] * len(cells)
        return end

    def line(self, x: int, y: int, *spans: Span) -> int:
        for span in spans:
            x = self.put(x, y, span) if isinstance(span, str) else self.put(x, y, *span)
        return x

    def right(self, y: int, *spans: Span) -> None:
        self.line(self.width - 1 - width_of(*spans), y, *spans)

    def centre(self, region: Region, y: int, text: str, ink: Ink) -> None:
        """Across the region, on its line y, and on whatever colour is there."""
        self.over(region.x + (region.width - len(text) + 1) // 2, region.y + y, text, ink)

    def paragraph(self, y: int, text: str, ink: Ink = PLAIN) -> int:
        """Returns the line after it."""
        for line in textwrap.wrap(text, max(2, self.width - 2)):
            self.put(1, y, line, ink)
            y += 1
        return y

    def fill(self, region: Region, ink: Ink, character: str = " ") -> None:
        x, top, width, height = region.intersection(self.area)
        characters, inks = [character] * width, [ink] * width
        for y in range(top, top + height):
            self._characters[y][x : x + width], self._inks[y][x : x + width] = characters, inks

    def mosaic(self, x: int, y: int, text: str, inks: list[Ink]) -> None:
        """Narrow characters, each in its own ink."""
        if x >= 0 and 0 <= y < self.height:
            span = slice(x, min(x + len(text), self.width))
            room = max(0, self.width - x)
            self._characters[y][span], self._inks[y][span] = text[:room], inks[:room]

    def ink_at(self, x: int, y: int) -> Ink:
        return self._inks[y][x] if 0 <= x < self.width and 0 <= y < self.height else PLAIN

    def character_at(self, x: int, y: int) -> str:
        return self._characters[y][x][:1] or " " if self.area.contains(x, y) else " "

    def over(self, x: int, y: int, text: str, ink: Ink) -> None:
        """Draw on the colour that is where the text starts."""
        self.put(x, y, text, ink if ink.ground else ink.on(self.ink_at(x, y).ground))

    def reverse(self, x: int, y: int) -> None:
        if self.area.contains(x, y):
            self._inks[y][x] = self._inks[y][x]._replace(reverse=True, bold=True)

    def title(self, name: str, detail: str = "") -> None:
        if len(detail) > (room := self.width - len(name) - 7):
            detail = detail[: room - 1] + "…" if room > 4 else ""
        self.heading = ((name, self.look.strong), (f" · {detail}" * bool(detail), self.look.muted))

    def footnote(self, *wordings: Span | list[Span]) -> None:
        """The first of these that fits in the bottom border."""
        notes = (tuple(each) if isinstance(each, list) else (each,) for each in wordings)
        self.note = next((note for note in notes if 0 < width_of(*note) <= self.width - 4), ())

    def on_press(self, region: Region, hotspot: Hotspot) -> None:
        self._hotspots.append((region, hotspot))

    def button(self, x: int, y: int, action: str, *spans: Span) -> int:
        end = self.line(x, y, *spans)
        self.on_press(Region(x, y, end - x, 1), lambda *place: Pressed(action))
        return end

    def message_at(self, x: int, y: int) -> Message | None:
        for region, hotspot in reversed(self._hotspots):
            if region.contains(x, y):
                return hotspot(x - region.x, y - region.y)
        return None

    def changes(self, other: "Canvas") -> list[Region]:
        """For each line that differs from that of a canvas of the same size, the part that does."""
        regions = []
        for y in range(self.height):
            ours, theirs = ((c._characters[y], c._inks[y]) for c in (self, other))
            if ours != theirs:
                differs = list(map(ne, zip(*ours, strict=True), zip(*theirs, strict=True)))
                left = max(0, differs.index(True) - 1)  # it may be the half of a wide character
                regions.append(Region(left, y, self.width - differs[::-1].index(True) - left, 1))
        return regions

    def strip(self, y: int) -> Strip:
        """Blanks join the text beside them, since each change of ink costs forty bytes to send."""
        characters, runs, x = self._characters[y], list[tuple[str, Ink]](), 0
        for ink, run in groupby(self._inks[y]):
            text = "".join(characters[x : (x := x + len(list(run)))])
            if (
                runs
                and runs[-1][1].has_blanks_like(ink)
                and (text.isspace() or runs[-1][0].isspace())
            ):
                before, its_ink = runs.pop()
                text, ink = before + text, its_ink if text.isspace() else ink
            runs.append((text, ink))
        return Strip([Segment(text, self.look.style(ink)) for text, ink in runs], len(characters))


def _cells(text: str) -> list[str]:
    """A wide character is followed by an empty cell; a combining one joins the cell before."""
    cells: list[str] = []
    for character in text:
        if width := cell_len(character):
            cells += [character, ""][:width]
        elif cells:
            cells[-1] += character
    return cells
