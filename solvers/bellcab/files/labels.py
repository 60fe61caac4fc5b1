"""What a saved file says about its tables: their γ and their world.

In a CSV each label is a column. A short one stands in every row. A long one is cut into numbered
pieces, one a row, so that no cell is too long for a spreadsheet and sorting the rows does no harm.
"""

import math
import re
from typing import Any
from urllib.parse import quote, unquote, urlencode

from bellcab.parsing import as_text
from bellcab.worlds.identity import fingerprint, portable_spec
from bellcab.worlds.world import World

FORMAT = 2
LABELS = ("gamma", "world", "options", "seed", "format", "fingerprint", "map")
NOTHING = "none"  # no cell is empty, or saving again with spaces between them would shift the rest
SHORT, PIECE = 200, 2000  # characters

Labels = dict[str, Any]


def labels_of(world: World, gamma: float) -> Labels:
    spec = portable_spec(world)
    options = urlencode({key: as_text(value) for key, value in spec.options.items()})
    seed = "" if spec.seed is None else str(spec.seed)
    labels = (gamma, spec.name, options, seed, FORMAT, fingerprint(world), spec.map or "")
    return dict(zip(LABELS, labels, strict=True))


def label_rows(labels: Labels, most: int) -> list[str]:
    """The labels' part of the first few rows, then that of all others. There are `most` rows."""
    columns = []
    for name, label in labels.items():
        # Percent signs leave no separator in a cell, and nothing that starts a formula.
        text = str(label) if name == "options" else quote(str(label), safe=":")
        text = re.sub(r"^-", "%2D", text)
        if len(text) <= SHORT and name != "map":
            columns.append([text or NOTHING])
        else:
            size = max(PIECE, math.ceil(len(text) / most))
            pieces = [text[start : start + size] for start in range(0, len(text), size)]
            columns.append([*(f"{name}.{n}:{piece}" for n, piece in enumerate(pieces)), NOTHING])
    rows = range(max(map(len, columns)))
    return [",".join(column[min(n, len(column) - 1)] for column in columns) for n in rows]


def labels_in_csv(first_row: dict[str, str], text: str) -> Labels:
    """The labels, given the cells of any one row and the whole file."""
    labels = {name: first_row[name] for name in LABELS if first_row.get(name, NOTHING) != NOTHING}
    labels["gamma"] = labels.get("gamma", "").replace(",", ".")
    if "fingerprint" not in labels:  # format 1
        return labels
    for name in ("options", "map"):
        if pieces := dict(re.findall(rf"{name}\.(\d{{1,9}}):([\w%.~+&=:-]+)", text)):
            labels[name] = "".join(pieces[number] for number in sorted(pieces, key=int))
    return {name: text if name == "options" else unquote(text) for name, text in labels.items()}
