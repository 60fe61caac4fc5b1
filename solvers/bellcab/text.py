"""Reading people's files as lines and cells."""

import csv
import re
import tomllib
from pathlib import Path
from typing import Any

from bellcab.errors import InputError

_CELLS = bytes(32 if chr(byte) in " \t\r\n,;|[]{}" else 120 for byte in range(256))


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if (size := path.stat().st_size) <= limit:
            with path.open("rb") as file:
                # A pipe has no size, and `read` reserves all that it is asked for.
                parts = [file.read(size)]
                while sum(map(len, parts)) <= limit and (more := file.read(2**20)):
                    parts.append(more)
            if sum(map(len, parts)) <= limit:
                return b"".join(parts)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    raise InputError(f"{path.name} is too large: the limit is {limit / 1e6:g} MB")


def check_bulk(data: bytes, most_cells: int, most_lines: int, most_lists: int) -> None:
    """Refuse text that would take far more memory, once parsed, than any real table."""
    if len(data) < min(most_lines, most_lists):
        return
    counts = dict.fromkeys(("cells", "lines", "lists"), 0)
    for start in range(0, len(data), 2**22):
        part = data[start : start + 2**22]
        counts["cells"] += part.translate(_CELLS).count(b" x")
        counts["lines"] += max(part.count(b"\n"), part.count(b"\r"))
        counts["lists"] += part.count(b"[") + part.count(b"{")
        for (what, count), most in zip(
            counts.items(), (most_cells, most_lines, most_lists), strict=True
        ):
            if count > most:
                raise InputError(f"the file holds too many {what}: the limit is {most:,}")


def decode(data: bytes) -> str:
    # Only titles can hold anything but ASCII, so a wrong guess at their letters does no harm.
    text = data.decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError("this is not UTF-8 text: save it as plain text or CSV, in UTF-8")
    return text


def read_toml(text: str, what: str) -> dict[str, Any]:
    if re.search(r"\b(0x[\da-fA-F_]{400}|0?[ob]?\d[\d_]{400})", text):  # too long to print
        raise InputError(f"a number in {what} has hundreds of digits")
    lines = (re.sub(r"^```\w*$", "", line) for line in text.replace("\xa0", " ").splitlines())
    try:
        return tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{what} is not valid TOML: {error}") from None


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
