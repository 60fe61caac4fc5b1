"""From a file to the tables in it, and whatever it says of its world."""

import ast
import io
import json
import math
import re
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

import numpy as np

from bellcab import parsing
from bellcab.errors import InputError
from bellcab.tables.pickles import unpickle
from bellcab.tables.saving import FORMAT, LABELS
from bellcab.tables.sheets import printed_array, read_sheet, refuse_elided
from bellcab.text import decode, filled_lines, read_bytes, split_cells

LARGEST_FILE = 512_000_000  # bytes; the tables of the largest world, as CSV, fit

NAMES = {
    "values": ("values", "value", "v", "v_table", "value_table", "value_function"),
    "q": ("q", "qtable", "q_table", "q_values"),
    "policy": ("policy", "pi", "actions"),
}


class Submission(NamedTuple):
    """What someone handed in. A table is an array, nested lists, a dictionary or a `Sheet`."""

    tables: dict[str | None, Any]  # by kind; None if the file does not say which it is
    world: str | None = None
    options: Mapping[str, Any] = {}
    gamma: float | None = None
    seed: int | None = None


def read_submission(path: Path) -> Submission:
    data = read_bytes(path, LARGEST_FILE)
    if data.startswith(b"version https://git-lfs"):
        raise InputError(f"{path.name} is a Git LFS pointer, not the table: run `git lfs pull`")
    if data.startswith(b"\x93NUMPY"):
        return as_submission(_npy(data))
    if data.startswith(b"PK"):
        return as_submission(_npz(data))
    if data.startswith(b"\x80") or path.suffix.lower() in (".pkl", ".pickle"):
        return as_submission(unpickle(data))
    return as_submission(_text(decode(data).replace("−", "-").replace("\xa0", " ")))


def as_submission(content: Any) -> Submission:
    """A table, or a dictionary that holds tables by name."""
    if not isinstance(content, Mapping) or not any(_is_name(key) for key in content):
        return Submission({None: content})
    named = {str(key).lower(): value for key, value in content.items()}
    if str(named.get("format", FORMAT)) != str(FORMAT) and "world" in named:
        raise InputError("this file was saved by a newer bellcab: upgrade to read it")
    tables: dict[str | None, Any] = {
        kind: named[name] for kind, names in NAMES.items() for name in names if name in named
    }
    if not tables:
        arrays = [value for value in named.values() if isinstance(value, np.ndarray | list)]
        if len(arrays) != 1:
            held = ", ".join(list(named)[:8])
            raise InputError(f"name the table values, q or policy: the file holds {held!r}")
        tables = {None: arrays[0]}

    def given(key: str, parse: parsing.Parser) -> Any:
        raw = named.get(key)
        return None if raw is None or str(raw) == "" else parse(f"the file's {key}", raw)

    world = named.get("world", named.get("env_id"))
    options: dict[str, Any] = dict(parse_qsl(str(named.get("options", ""))))
    if "frozenlake" in str(world).lower():  # as the Hugging Face course records it
        for theirs, ours in (("slippery", "is_slippery"), ("map_name", "map_name")):
            if named.get(theirs) is not None:
                options[ours] = named[theirs]
    return Submission(
        tables,
        None if world is None else str(world) or None,
        options,
        given("gamma", parsing.number(0, 1)),
        given("seed", parsing.whole(0)),
    )


def _is_name(key: Any) -> bool:
    return isinstance(key, str) and bool(re.match(r"[^\W\d]", key))


def _npy(data: bytes) -> Any:
    stream = io.BytesIO(data)
    try:
        first = np.lib.format.read_magic(stream) == (1, 0)
        read = np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0
        shape, fortran, dtype = read(stream)
        if not dtype.hasobject:
            # Not np.load, which would allocate whatever size a damaged header claims.
            array = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
            array = array.reshape(shape, order="F" if fortran else "C")
            return array if shape else array.item()
    except Exception:  # numpy parses the header as Python, and lets its errors through
        raise InputError("the .npy data is damaged or cut short: save it again") from None
    return unpickle(data[stream.tell() :])


def _npz(data: bytes) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [item for item in archive.infolist() if item.filename.endswith(".npy")]
            if sum(item.file_size for item in members) > LARGEST_FILE:
                raise InputError(f"it unpacks too large: the limit is {LARGEST_FILE / 1e6:g} MB")
            if not members:
                raise InputError("this is a zip file but not an .npz: save a spreadsheet as CSV")
            return {item.filename[:-4]: _npy(archive.read(item)) for item in members}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise InputError("the .npz file is damaged or cut short: save it again") from None


def _text(text: str) -> Any:
    if "..." in text or "…" in text:
        # Dots in a title are only dots.
        refuse_elided("\n".join(re.findall(r"^[^A-Za-z\n]*$", text, re.MULTILINE)))
    if "{" in text[:2000] and "}" in text:
        return _dictionary(text[text.index("{") : text.rindex("}") + 1])
    if opening := re.search(r"\[[\s\[]*(array\(|np\.|[-+.\d]|nan|inf)", text[:2000]):
        if "]" not in text[opening.start() :]:
            raise InputError("a [ is never closed: the printed array is cut short")
        if not re.search(r"\n[\s,;\"]*[-+.\d]", text[text.rindex("]") :]):  # else it was a title
            return printed_array(text[opening.start() :])
    return _saved_csv(text) or read_sheet(text)


def _dictionary(text: str) -> Any:
    """JSON, or a dictionary as Python prints it."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        problem = str(error)
    try:
        if len(text) < 4_000_000:  # Python's parser takes a hundred times its input in memory
            return ast.literal_eval(re.sub(r"\b(np\.\w+|array)\(", "(", text))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        pass
    raise InputError(f"this is not valid JSON: {problem}")


def _saved_csv(text: str) -> dict[str, Any] | None:
    """A CSV of ours: its last columns name the world, the same on every row."""
    head = filled_lines(text[:20_000])[:10]
    top = next((n for n, line in enumerate(head) if all(x in line.lower() for x in LABELS)), None)
    if top is None or top + 1 == len(head):
        return None
    header, first = split_cells(head[top : top + 2])
    header = [name.lower() for name in header]
    tail = len(header) - header.index(LABELS[0]) if LABELS[0] in header else 0
    if not tail or header[:3] != ["state", "value", "action"]:
        return None
    labels = dict(zip(header[-tail:], first[len(header) - tail :], strict=False))
    columns = len(header) - tail
    try:  # as we wrote it, which numpy reads five times as fast as a table of unknown habits
        rows = text[text.index(head[top]) :].splitlines()[1:]
        numbers = np.loadtxt(rows, delimiter=",", usecols=range(columns), ndmin=2, comments=None)
    except ValueError:
        numbers = read_sheet(text, columns).numbers
    numbers = numbers[np.argsort(numbers[:, 0], kind="stable")]
    labels["gamma"] = labels.get("gamma", "").replace(",", ".")
    return labels | {"values": numbers[:, 1], "policy": numbers[:, 2], "q": numbers[:, 3:]}
