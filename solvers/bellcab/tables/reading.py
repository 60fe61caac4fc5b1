"""From a file to the tables in it, and whatever it says of its world."""

import io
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
from bellcab.tables.printed import (
    printed_array,
    printed_dictionary,
    refuse_elided,
    without_state_names,
)
from bellcab.tables.saving import FORMAT, LABELS, NOTHING
from bellcab.tables.sheets import Sheet, read_sheet
from bellcab.text import decode, read_bytes

LARGEST_FILE = 512_000_000  # bytes; the tables of the largest world, as CSV, fit

NAMES = {
    "values": ("values", "value", "v", "v_table", "value_table", "value_function"),
    "q": ("q", "qtable", "q_table", "q_values"),
    "policy": ("policy", "pi", "action", "actions"),
}
_SINGLE = NAMES["values"] + NAMES["policy"]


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
    if _is_values_and_policy(content):
        return Submission({"values": content[0], "policy": content[1]})
    if not isinstance(content, Mapping) or not any(_is_name(key) for key in content):
        return Submission({None: content})
    named = {str(key).lower(): value for key, value in content.items()}
    if "world" in named and parsing.number()("format", named.get("format") or FORMAT) > FORMAT:
        raise InputError("this file was saved by a newer bellcab: upgrade to read it")
    tables: dict[str | None, Any] = {
        kind: named[name] for kind, names in NAMES.items() for name in names if name in named
    }
    if not tables:
        arrays = [value for value in named.values() if isinstance(value, np.ndarray | list | Sheet)]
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


def _is_values_and_policy(content: Any) -> bool:
    """The pair that policy iteration returns in most people's code."""
    pair = isinstance(content, list | tuple) and len(content) == 2
    if not (pair and all(isinstance(each, np.ndarray) and each.size > 2 for each in content)):
        return False
    values, policy = content
    return bool(
        values.dtype.kind == "f" and (policy.dtype.kind in "iu" or policy.ndim > values.ndim)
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
    refuse_elided(text)
    text = without_state_names(text)
    if "{" in text[:2000] and "}" in text:
        return printed_dictionary(text[text.index("{") : text.rindex("}") + 1])
    opening = re.search(r"\[[\s\[]*(array\(|np\.|[-+.\d]|nan|inf)", text[:2000])
    # If rows of numbers follow the last bracket, that was in a title.
    if opening and not ("]" in text and re.search(r"\n[\s,;\"]*[-+.\d]", text[text.rindex("]") :])):
        return printed_array(text[opening.start() :])
    return _by_heading(read_sheet(text))


def _by_heading(sheet: Sheet) -> Any:
    """Split a sheet whose columns are named for what they hold, as those that bellcab saves are."""
    header = sheet.header
    if header[-3:-1] == ["state", "action"] and len(np.unique(sheet.numbers[:, -3])) < len(
        sheet.numbers
    ):
        return {
            f"{s:.10g} {a:.10g}": q for s, a, q in sheet.numbers[:, -3:].tolist()
        }  # a row a pair
    index = [n for n, name in enumerate(header) if name in ("", "s", "state", "index")][-1:]

    def part(columns: list[int]) -> Sheet:
        columns = index + columns
        return Sheet(sheet.numbers[:, columns], [header[n] for n in columns], {})

    tables = {
        kind: part([header.index(name)])
        for kind in ("values", "policy")
        for name in NAMES[kind]
        if name in header
    }
    rest = [n for n, name in enumerate(header) if name and n not in index and name not in _SINGLE]
    if tables:  # beside those, only columns that say so are Q: others may be a row and a column
        rest = [n for n in rest if header[n].startswith("q")]
    if len(rest) > 1 and (index or tables):
        tables["q" if tables else "table"] = part(rest)
    if not tables:
        if index and not rest:
            raise InputError("the file has a column of states, but no numbers beside it")
        return sheet
    labels = {
        name: sheet.labels[name] for name in LABELS if sheet.labels.get(name, NOTHING) != NOTHING
    }
    return labels | {"gamma": labels.get("gamma", "").replace(",", ".")} | tables
