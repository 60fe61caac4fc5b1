"""Tables in rows and columns: CSV, spreadsheet exports, and what pandas prints."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.files.labels import LABELS
from bellcab.mdp.arrays import Floats
from bellcab.progress import tick
from bellcab.text import filled_lines, split_cells

NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|[-+]?(inf(inity)?|nan)", re.I | re.A)
STATE_NAME = re.compile(r"[^\W\d]+[ _]?(\d+):?|(\d+):")  # "s12", "State 12", "12:"
DECIMAL_COMMA = re.compile(r"[-+]?\d+(,\d+([eE][-+]?\d+)?)?")
# What people write for a wall or a hole.
GAP = re.compile(r"|none|null|n/?a|#+|wall|hole|goal|[xhg*.–—_-]+", re.I)
LONGEST_NUMBER = 400  # digits; the largest float, written out, has 309
HEAD = 40  # lines in which the numbers must begin
_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
CHUNK = 20_000  # lines between chances to cancel


class Sheet(NamedTuple):
    """Rows of numbers, which may still include a numbered header and an index column."""

    numbers: Floats
    header: list[str]  # a lower-case name for each column, or none at all
    labels: dict[str, str]  # the first cell of each column that is not part of the table
    commas: Floats | None = None  # rows such as `3,25`, read as one number and not as two
    keys: dict[str, Floats] = {}  # noqa: RUF012 (columns that say which state a row is for)


def read_sheet(text: str) -> Sheet:
    if b"0" * LONGEST_NUMBER in text.encode(errors="replace").translate(_DIGITS):
        raise InputError(f"a number in the file has more than {LONGEST_NUMBER} digits")
    lines = [line for line in filled_lines(text) if line.strip(" \t|:+=-")]
    while lines and re.search(r"^\s*#|dtype: |rows x \d+ columns", lines[-1]):
        lines.pop()  # what pandas prints under a table
    if not lines:
        raise InputError("the file holds no numbers")
    # "0,5 1,5" has decimal commas; "0.5, 1.5" and "0,5,1,5" have commas between cells.
    spaced = re.fullmatch(r"\s*[-+]?\d+(,\d+)?( +[-+]?\d+(,\d+)?)+\s*", lines[-1])

    def cells(some: list[str]) -> list[list[str]]:
        """The last line goes with any others, so that all are split alike."""
        return split_cells([*some, lines[-1]], "" if spaced else ";\t|,")[:-1]

    *head, last = cells([*lines[:HEAD], lines[-1]])
    top = next((n for n, row in enumerate(head) if _is_data(row, last)), None)
    if top is None:
        raise InputError("the file holds no rows of numbers")
    header = _header(head[:top], last)
    first = [*head[top], *[""] * len(header)]
    aside = [
        n
        for n, name in enumerate(header)
        if (name in LABELS and "state" in header)
        or (name and not any(_number(row[n : n + 1]) for row in (first, last)))
    ]
    if "format" in header and len(head[top]) != len(header):
        raise InputError("the rows do not have a cell under each heading: save it with commas")
    labels = {header[n]: first[n] for n in aside}
    names = [name for n, name in enumerate(header) if n not in aside]

    body, commas = lines[top:], None
    if all(DECIMAL_COMMA.fullmatch(line.strip()) for line in body) and "," in "".join(body):
        commas = np.array([line.replace(",", ".") for line in body], dtype=float)
        if not all("," in line for line in body):
            return Sheet(commas[:, None], [], {})
    chunks: list[Floats] = []
    for start in range(0, len(body), CHUNK):
        tick(f"reading row {start:,}")
        some = body[start : start + CHUNK]
        if "format" in labels:  # as bellcab saved it, numpy reads it three times as fast
            with suppress(ValueError):
                kept = [n for n in range(len(header)) if n not in aside]
                chunks.append(np.loadtxt(some, delimiter=",", comments=None, usecols=kept, ndmin=2))
                continue
        rows = cells(some)
        for n in reversed(aside):
            for row in rows:
                del row[n : n + 1]
        chunks.append(_numbers(rows, start, chunks[0].shape[1] if chunks else len(rows[0])))
    numbers = np.concatenate(chunks)
    return Sheet(numbers, names if len(names) == numbers.shape[1] else [], labels, commas)


def _number(cells: list[str]) -> str:
    """The first cell as Python writes numbers, without the word before a state's; or nothing."""
    text = "".join(cells[:1]).replace(",", ".")
    named = STATE_NAME.fullmatch(text)
    return text if NUMBER.fullmatch(text) else (named[1] or named[2]) if named else ""


def _is_data(row: list[str], last: list[str]) -> bool:
    """Whether it is mostly numbers, like the last row, and does not just number the columns."""
    # Columns may be numbered, and have one more beside them that is named: `,0,1,2,3,best`.
    words = [n for n, cell in enumerate(row) if n and not (_number([cell]) or GAP.fullmatch(cell))]
    numbered = [cell for cell in row if cell.isdecimal()]
    counting = len(numbered) > 1 and numbered == [str(n) for n in range(len(numbered))]
    if words and counting and len(numbered) + len(words) >= len(row) - 1 and "." in "".join(last):
        return False
    for skipped in (0, 1):
        counts = [[str(n + base) for n in range(len(row) - skipped)] for base in (0, 1)]
        heads = not _number(row) if skipped else len(row) < len(last)
        if heads and len(row) > skipped and sorted(row[skipped:], key=_natural) in counts:
            return False
    ours, theirs = (
        sum(bool(NUMBER.fullmatch(c.replace(",", "."))) for c in r) for r in (row, last)
    )
    if len(row) == len(last):
        return 2 * ours > theirs or (2 * ours == theirs and bool(NUMBER.fullmatch(row[0])))
    return 2 * ours > len(row)


def _natural(text: str) -> tuple[int, str]:
    return len(text), text


def _header(rows: list[list[str]], last: list[str]) -> list[str]:
    """The line above the numbers, or the one above that, if a row of units stands between."""
    above = [[name.lower() for name in row] for row in rows[:-3:-1]]
    names = above[0] if above else []
    if len(above) == 2 and "state" not in names and len(above[1]) >= len(last) - 1:
        # Units repeat one another, or stand in brackets.
        units = len(set(names)) < len(names) or all(re.match(r"[(\[]|-?$", n) for n in names)
        names = above[1] if units or "state" in above[1] else names
    if names and len(names) == len(last) - 1:
        # pandas prints nothing over the index column, which may since have been moved to the end.
        return (
            [*names, ""] if last[-1].isdecimal() and re.search(r"[.,]", last[0]) else ["", *names]
        )
    return names if len(names) == len(last) or "state" in names[: len(names) - 1] else []


def _numbers(rows: list[list[str]], rows_before: int, width: int) -> Floats:
    try:
        return np.array(rows, dtype=float).reshape(len(rows), width)
    except ValueError:
        pass  # decimal commas, named states, or something that deserves a message
    for number, row in enumerate(rows, rows_before + 1):
        for column, cell in enumerate(row):
            row[column] = cell.replace(",", ".") if column else _number(row)
            if GAP.fullmatch(cell):
                row[column] = "nan"
            elif not NUMBER.fullmatch(row[column]):
                place = f"row {number} of the numbers, column {column + 1}"
                raise InputError(f"{place}: {quote(cell)} is not a number")
        if len(row) != width:
            raise InputError(f"row {number} of the numbers has {len(row)} cells, row 1 has {width}")
    return np.array(rows, dtype=float)
