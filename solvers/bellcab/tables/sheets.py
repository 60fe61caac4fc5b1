"""Tables saved as text: spreadsheet exports, and what numpy prints."""

import re
from typing import Any, NamedTuple

import numpy as np

from bellcab.arrays import Floats
from bellcab.errors import InputError, quote
from bellcab.text import filled_lines, split_cells

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(inf(inity)?|nan)", re.IGNORECASE)
LABEL = re.compile(r"[^\W\d]+[ _]?(\d+):?|(\d+):")  # "s12", "State 12", "12:"
ELIDED = "rows were left out ('...') when the table was printed: save it with np.save instead"


class Sheet(NamedTuple):
    """Rows of numbers, which may still include a numbered header and an index column."""

    numbers: Floats
    header: list[str]  # the line of words just above them, if any
    # Whether rows such as `3,25` were read as two numbers, though they could be one.
    commas: Floats | None = None


def refuse_elided(text: str) -> None:
    if re.search(r"(^|[\s,\[])(\.\.\.|…)([\s,\]]|$)", text):
        raise InputError(ELIDED)


def printed_array(text: str) -> Any:
    """Nested brackets as nested lists, with or without commas, line breaks and `array(`."""
    text = text[text.index("[") : text.rindex("]") + 1]
    text = re.sub(r"dtype=[\w.]+|(np\.)?(array|float\d+|int\d+)\(|\)", " ", text)
    stack: list[list[Any]] = [[]]
    for token in re.findall(r"[\[\]]|[^\s,;\"\[\]]+", text):
        if token == "[":
            stack[-1].append(inner := list[Any]())
            stack.append(inner)
        elif token == "]" and len(stack) > 1:
            stack.pop()
        elif NUMBER.fullmatch(token):
            stack[-1].append(float(token))
        else:
            raise InputError(f"{quote(token)} in the printed array is not a number")
    if len(stack) > 1:
        raise InputError("a [ is never closed: the printed array is cut short")
    return stack[0][0] if len(stack[0]) == 1 else stack[0]


def read_sheet(text: str, columns: int | None = None) -> Sheet:
    """With `columns`, those further right are not read."""
    lines = [line for line in filled_lines(text) if not re.fullmatch(r"[\s|:+=-]+", line)]
    while lines and re.search(r"^\s*#|dtype: |rows x \d+ columns", lines[-1]):
        lines.pop()  # what pandas prints under a table
    if not lines:
        raise InputError("the file holds no numbers")
    # "0,5 1,5" has decimal commas; "0.5, 1.5" and "0,5,1,5" have commas between cells.
    spaced = re.fullmatch(r"\s*[-+]?\d+(,\d+)?( +[-+]?\d+(,\d+)?)+\s*", lines[-1])
    rows = split_cells(lines, "" if spaced else ";\t|,")
    if columns:
        rows = [row[:columns] for row in rows]
    top = next((n for n, row in enumerate(rows) if _is_data(row)), None)
    if top is None:
        raise InputError("the file holds no rows of numbers")
    body = rows[top:]
    width = len(body[-1])
    while len(body) > 1 and len(body[0]) != width and _counts(body[0]):
        del body[0]  # a numbered header that has nothing over the index column
    if len(body) > 1 and not body[0][0] and _counts(body[0][1:]):
        del body[0]
    numbers = _numbers(body)
    header = next((row for row in reversed(rows[:top]) if len(row) >= width - 1), [])
    single = [line.strip() for line in lines[top:]]
    commas = None
    if any("," in line for line in single) and all(map(_DECIMAL_COMMA.fullmatch, single)):
        commas = np.array([line.replace(",", ".") for line in single], dtype=float)
    if numbers is None:
        if commas is None:
            raise _complaint(body)
        return Sheet(commas[:, None], header)
    return Sheet(numbers, header, commas)


_DECIMAL_COMMA = re.compile(r"[-+]?\d+(,\d+([eE][-+]?\d+)?)?")


def _cell(text: str) -> str:
    """Without a decimal comma, or the word before a state's number."""
    if label := LABEL.fullmatch(text):
        return label[1] or label[2]
    return text.replace(",", ".")


def _is_data(row: list[str]) -> bool:
    cells = [cell.replace(",", ".") for cell in row if cell]
    if len(cells) > 1 and LABEL.fullmatch(cells[0]):
        del cells[0]
    numeric = [bool(NUMBER.fullmatch(cell)) for cell in cells]
    # A word over the index column, as in "state,0,1,2,3", makes a header.
    return bool(cells) and numeric[0] and 2 * sum(numeric) >= len(cells)


def _counts(cells: list[str]) -> bool:
    return any(cells == [str(first + n) for n in range(len(cells))] for first in (0, 1))


def _numbers(rows: list[list[str]]) -> Floats | None:
    try:
        return np.array(rows, dtype=float)
    except ValueError:
        try:
            cells = [[_cell(row[0]), *(c.replace(",", ".") for c in row[1:])] for row in rows]
            return np.array(cells, dtype=float)
        except (ValueError, IndexError):
            return None


def _complaint(rows: list[list[str]]) -> InputError:
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row, 1):
            if not NUMBER.fullmatch(_cell(cell) if column == 1 else cell.replace(",", ".")):
                what = f"{quote(cell)} is not a number" if cell else "the cell is empty"
                return InputError(f"row {number} of the numbers, column {column}: {what}")
        if len(row) != len(rows[0]):
            return InputError(
                f"row {number} of the numbers has {len(row)} cells, row 1 has {len(rows[0])}"
            )
    return InputError("the numbers do not form a table")
