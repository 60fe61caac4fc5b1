"""Rows of text, lined up in columns."""

import unicodedata
from collections.abc import Sequence


def table_lines(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """A line a row. `sides` has a < or a > for each column."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(text: str, width: int, side: str) -> str:
        gap = " " * (width - _width(text))
        return text + gap if side == "<" else gap + text

    return ["  ".join(map(padded, row, widths, sides)).rstrip() for row in rows]


def printable(text: str) -> str:
    """Someone's text, without the control characters that a terminal would obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(c) in "WF" for c in text)
