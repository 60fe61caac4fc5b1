"""A rectangle of characters to draw in."""

import textwrap
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TypeAlias

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from bellcab_tui.panels.look import Ink, Look
from bellcab_tui.plain import printable

PLAIN = Ink()
Span: TypeAlias = str | tuple[str, Ink]
OnClick: TypeAlias = Callable[[int, int], object]  # given the place within the region


def width_of(*spans: Span) -> int:
    return sum(cell_len(span if isinstance(span, str) else span[0]) for span in spans)


class Canvas:
    """Coordinates are those inside the frame, if there is one. What falls outside is cut off."""

    def __init__(self, width: int, height: int, look: Look, framed: bool = False) -> None:
        self.look = look
        self._characters = [[" "] * width for _ in range(height)]
        self._inks = [[PLAIN] * width for _ in range(height)]
        self._hotspots: list[tuple[Region, OnClick]] = []
        self._margin, self.width, self.height = 0, width, height
        if framed and min(width, height) > 2:
            self.put(0, 0, f"╭{'─' * (width - 2)}╮", look.frame)
            self.put(0, height - 1, f"╰{'─' * (width - 2)}╯", look.frame)
            for characters, inks in zip(self._characters[1:-1], self._inks[1:-1], strict=True):
                characters[0] = characters[-1] = "│"
                inks[0] = inks[-1] = look.frame
            self._margin, self.width, self.height = 1, width - 2, height - 2

    def put(self, x: int, y: int, text: str, ink: Ink = PLAIN) -> int:
        """Returns the column after the text."""
        return self._put(x, y, text, ink) if 0 <= y < self.height else x + cell_len(text)

    def line(self, x: int, y: int, *spans: Span) -> int:
        for span in spans:
            x = self.put(x, y, span) if isinstance(span, str) else self.put(x, y, *span)
        return x

    def right(self, y: int, *spans: Span) -> None:
        self.line(self.width - 1 - width_of(*spans), y, *spans)

    def centre(self, y: int, text: str, ink: Ink = PLAIN) -> None:
        self.put(max(0, (self.width - cell_len(text)) // 2), y, text, ink)

    def paragraph(self, y: int, text: str, ink: Ink = PLAIN) -> int:
        """Returns the line after it."""
        for line in wrap(text, self.width - 2):
            self.put(1, y, line, ink)
            y += 1
        return y

    def fill(self, region: Region, character: str, ink: Ink) -> None:
        for y in range(region.y, region.bottom):
            self.put(region.x, y, character * region.width, ink)

    def mosaic(self, x: int, y: int, text: str, inks: list[Ink]) -> None:
        """Narrow characters, each in its own ink."""
        if x >= 0 and 0 <= y < self.height:
            self.put(x, y, text)
            inks = inks[: max(0, self.width - x)]
            self._inks[y + self._margin][x + self._margin : x + self._margin + len(inks)] = inks

    def ground_at(self, x: int, y: int) -> str | None:
        if 0 <= x < self.width and 0 <= y < self.height:
            return self._inks[y + self._margin][x + self._margin].ground
        return None

    def over(self, x: int, y: int, character: str, ink: Ink) -> None:
        """Draw on whatever colour is there."""
        self.put(x, y, character, ink._replace(ground=self.ground_at(x, y)))

    def title(self, name: str, detail: str = "") -> None:
        spans: list[Span] = [(f" {name} ", self.look.strong)]
        if len(detail) > (room := self.width - len(name) - 6):
            detail = "…" + detail[1 - room :] if room > 4 else ""
        self._on_frame(1, -1, [*spans, (f"· {detail} ", self.look.muted)] if detail else spans)

    def footnote(self, *spans: Span) -> None:
        """On the bottom of the frame, if it fits."""
        if 0 < width_of(*spans) <= self.width - 2:
            x = max(0, self.width - width_of(*spans) - 3)
            self._on_frame(x, self.height, [" ", *spans, " "])

    def edge(self, x: int, y: int, sign: str) -> None:
        """A sign on the frame itself."""
        if self._margin:
            self._characters[y + 1][x + 1], self._inks[y + 1][x + 1] = sign, self.look.key

    def on_click(self, region: Region, callback: OnClick) -> None:
        self._hotspots.append((region, callback))

    def button(self, x: int, y: int, action: Callable[[], object], *spans: Span) -> int:
        end = self.line(x, y, *spans)
        self.on_click(Region(x, y, end - x, 1), lambda *place: action())
        return end

    def click(self, x: int, y: int) -> object:
        x, y = x - self._margin, y - self._margin
        for region, callback in reversed(self._hotspots):
            if region.contains(x, y):
                return callback(x - region.x, y - region.y)
        return None

    def changed_lines(self, other: "Canvas") -> list[int]:
        """Against a canvas of the same size."""
        ours, theirs = (zip(c._characters, c._inks, strict=True) for c in (self, other))
        return [y for y, (a, b) in enumerate(zip(ours, theirs, strict=True)) if a != b]

    def strip(self, y: int) -> Strip:
        characters, segments, x = self._characters[y], [], 0
        for ink, run in groupby(self._inks[y]):
            end = x + len(list(run))
            segments.append(Segment("".join(characters[x:end]), self.look.style(ink)))
            x = end
        return Strip(segments, len(characters))

    def _on_frame(self, x: int, y: int, spans: Iterable[Span]) -> None:
        for span in spans if self._margin else ():
            x = self._put(x, y, *((span, PLAIN) if isinstance(span, str) else span))

    def _put(self, x: int, y: int, text: str, ink: Ink) -> int:
        text = printable(text)
        cells = text if text.isascii() or cell_len(text) == len(text) else _cells(text)
        end = x + len(cells)
        if x < 0 or end > self.width:
            cut = max(0, self.width - x)
            halved = cut < len(cells) and not cells[cut]
            cells = [*cells[: cut - 1], " "][:cut] if halved else cells[max(0, -x) : cut]
            x = max(x, 0)
        span = slice(x + self._margin, x + self._margin + len(cells))
        self._characters[y + self._margin][span] = cells
        self._inks[y + self._margin][span] = [ink] * len(cells)
        return end


def _cells(text: str) -> list[str]:
    """A wide character is followed by an empty cell; a combining one joins the cell before."""
    cells: list[str] = []
    for character in text:
        if width := cell_len(character):
            cells += [character, ""][:width]
        elif cells:
            cells[-1] += character
    return cells


def wrap(text: str, width: int) -> list[str]:
    """Lines of at most `width` columns, allowing for wide characters."""
    padded = (
        "".join(c + "\0" * (cell_len(c) - 1) for c in text) if cell_len(text) > len(text) else text
    )
    return [line.replace("\0", "") for line in textwrap.wrap(padded, max(2, width))]
