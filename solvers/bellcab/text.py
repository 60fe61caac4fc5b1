"""Reading people's files as lines and cells."""

import csv
import re
from pathlib import Path

from bellcab.errors import InputError


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size <= limit:
            with path.open("rb") as file:
                data = file.read(limit + 1)  # a pipe has no size
            if len(data) <= limit:
                return data
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    raise InputError(f"{path.name} is too large: the limit is {limit / 1e6:g} MB")


def decode(data: bytes) -> str:
    # Only titles can hold anything but ASCII, so a wrong guess at their letters does no harm.
    text = data.decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError("this is not UTF-8 text: save it as plain text or CSV, in UTF-8")
    return text


def filled_lines(text: str) -> list[str]:
    """The lines that hold more than separators. Nor do Excel's `sep=;` or a code fence count."""
    return [
        line
        for line in text.splitlines()
        if re.search(r"[^\s,;\"]", line) and not re.fullmatch(r'"?sep=."?|```\w*', line)
    ]


def split_cells(lines: list[str], separators: str = ";\t|,") -> list[list[str]]:
    """Split at the first of these separators that the last line has, or else at spaces.

    Columns that are empty all the way down, at either edge, are dropped.
    """
    unquoted = re.sub(r'"[^"]*"', "", lines[-1]).strip(" ")
    separator = next((each for each in separators if each in unquoted), None)
    if separator is None:
        return [[cell.strip('"') for cell in line.split()] for line in lines]
    try:
        parsed = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"cannot split the rows into cells: {error}") from None
    rows = [[cell.strip() for cell in row] for row in parsed]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    while any(rows) and not any(row[0] for row in rows if row):
        rows = [row[1:] for row in rows]
    return rows
