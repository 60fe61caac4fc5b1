"""Lakes: rows of S, F, H and G."""

import re

from bellcab.errors import InputError, quote
from bellcab.worlds.world import check_size, check_width


def read_lake(lines: list[str]) -> list[str]:
    """Rows of S, F, H and G: bare, pasted from Python, or saved from a spreadsheet."""
    text = "\n".join(lines)
    if opening := re.search(r"\[\s*\[?\s*b?[\"']|\(\s*[\"']", text):
        lines = _pasted_rows(text[opening.start() :])
    typed = [re.findall(r"[^\s,;/\"']+", line) for line in lines]
    while len(typed) > 1 and _is_title(typed[0], typed[-1]):
        del typed[0]
    if len(typed) == 1 and all(len(word) > 1 for word in typed[0]):
        typed = [[word] for word in typed[0]]  # SFFF/FHFH/...
    rows = ["".join(words).upper() for words in typed if words]
    check_size(sum(map(len, rows)), "this lake")
    for number, row in enumerate(rows, 1):
        if stray := re.search(r"[^SFHG]", row):
            raise InputError(
                f"{quote(stray[0])} at row {number}, column {stray.start() + 1} "
                "is not a lake letter: use S, F, H or G"
            )
        check_width(number, row, rows[0])
    if not any("S" in row for row in rows):
        raise InputError("the lake has no S: mark where to start")
    return rows


def _pasted_rows(text: str) -> list[str]:
    """A list of strings has a row in each string; a list of lists has one in each list."""
    text = re.sub(r"#.*|\bdtype=.*", "", text)
    strings = re.compile(r"[\"']([^\"'\n]*)[\"']")
    if re.search(r"[^\s,b()\[\]]", strings.sub("", text)):
        raise InputError("a pasted lake must hold quoted rows and nothing else: check the quotes")
    if text.count("[") > 1:
        return [row for part in text.split("]") if (row := "".join(strings.findall(part)))]
    return strings.findall(text)


def _is_title(words: list[str], last_row: list[str]) -> bool:
    """A line of prose, and not a row with a slip of the finger in it."""
    text, width = "".join(words), len("".join(last_row))
    if 2 * sum(map(text.upper().count, "SFHG")) > len(text):
        return False
    return len(text) != width or not (text.isupper() or text.islower())
