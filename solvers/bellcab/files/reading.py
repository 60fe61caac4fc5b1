"""From a file to the tables in it, and whatever it says of its world."""

import io
import math
import re
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import parse_qsl

import numpy as np

from bellcab.errors import InputError
from bellcab.files.arrows import Arrows, read_arrows
from bellcab.files.headings import NAMES, split_by_heading
from bellcab.files.labels import FORMAT, labels_in_csv
from bellcab.files.outputs import labelled_tables
from bellcab.files.pickles import unpickle
from bellcab.files.printed import (
    from_matlab,
    printed_array,
    printed_dictionary,
    refuse_elided,
    without_state_names,
)
from bellcab.files.sheets import Sheet, read_sheet
from bellcab.parsing import Number, Share, Whole, parse
from bellcab.text import check_bulk, decode, read_bytes
from bellcab.worlds.spec import WorldSpec
from bellcab.worlds.world import MOST_STATES

LARGEST_FILE = 512_000_000  # bytes; the tables of the largest world, as CSV, fit

_PLAIN = str.maketrans(
    {"−": "-", "\xa0": " "}
    | {chr(code): "-" for code in range(0x2500, 0x2580)}
    | dict.fromkeys("│┃║", "|")
)
MOST_NUMBERS = 16 * MOST_STATES  # in one file: for each state its Q, value, action and labels
MOST_ROWS = 6 * MOST_STATES  # a row for each state and action
MOST_LISTS = 5 * MOST_STATES // 2


class Submission(NamedTuple):
    """What someone handed in. A table is an array, nested lists, a dictionary or a `Sheet`."""

    tables: dict[str | None, Any]  # by kind; None if the file does not say which it is
    world: WorldSpec | None = None
    gamma: float | None = None
    fingerprint: str | None = None  # of the world that was solved


def read_submission(path: Path) -> Submission:
    data = read_bytes(path, LARGEST_FILE)
    if data.startswith(b"version https://git-lfs"):
        raise InputError(f"{path.name} is a Git LFS pointer, not the table: run `git lfs pull`")
    if (other := _other_format(path, data)) is not None:
        raise InputError(f"{path.name} is {other}")
    if data.startswith(b"\x93NUMPY"):
        return as_submission(_npy(io.BytesIO(data)))
    if data.startswith(b"PK"):
        return as_submission(_npz(data))
    if data.startswith(b"\x80") or path.suffix.lower() in (".pkl", ".pickle"):
        return as_submission(unpickle(data))
    check_bulk(data, MOST_NUMBERS, MOST_ROWS, MOST_LISTS)
    return as_submission(_output(decode(data).translate(_PLAIN)))


def _other_format(path: Path, data: bytes) -> str | None:
    """What the file is and what to hand in instead, if it is of a kind that is not read."""
    head, suffix, save = data[:2000], path.suffix.lower(), "save the table with np.save"
    if suffix == ".ipynb" or (head.lstrip().startswith(b"{") and b'"cell_type"' in head):
        return f"a notebook, which is not run: {save}, or paste a cell's output into a text file"
    if head.startswith(b"MATLAB") or suffix == ".mat":
        return "a MATLAB file: save the table with writematrix"
    if suffix in (".pt", ".pth") or (head.startswith(b"PK") and b"/data.pkl" in head[:300]):
        return f"a PyTorch file: {save}, after .numpy()"
    if head.startswith((b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"7z\xbc", b"Rar!", b"\x28\xb5\x2f\xfd")):
        return "compressed: unpack it first"
    if suffix == ".py":
        return f"a program, which is not run: {save}"
    return (
        "a PDF or a picture: " + save
        if head.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8"))
        else None
    )


def _output(text: str) -> Any:
    """One table, or several that a program printed under labels."""
    labelled = labelled_tables(text)
    if len(labelled) < 2:
        try:
            return _text(text)
        except InputError:
            if not labelled:
                raise
    return {kind: body if kind == "gamma" else _text(body) for kind, body in labelled.items()}


def as_submission(content: Any) -> Submission:
    """A table, or a dictionary that holds tables by name."""
    content = _from_pandas(content)
    if isinstance(content, Mapping) and set(content) == {"arr_0", "arr_1"}:  # np.savez(f, V, pi)
        content = [content["arr_0"], content["arr_1"]]
    if isinstance(content, Arrows):
        return Submission({"policy": content})
    for pair in (content, content[::-1]) if isinstance(content, list | tuple) else ():
        if _is_values_and_policy(pair):
            return Submission({"values": pair[0], "policy": pair[1]})
    if not isinstance(content, Mapping) or not any(_is_name(key) for key in content):
        return Submission({None: content})
    named = {str(key).lower(): value for key, value in content.items()}
    if "world" in named and parse("format", named.get("format") or FORMAT, Number) > FORMAT:
        raise InputError("this file was saved by a newer bellcab: upgrade to read it")
    tables: dict[str | None, Any] = {
        kind: _only_table(named[name])
        for kind, names in NAMES.items()
        for name in names
        if name in named
    }
    if not tables:
        arrays = [
            value for value in named.values() if isinstance(value, np.ndarray | list | Sheet | dict)
        ]
        if len(arrays) != 1:
            held = ", ".join(list(named)[:8])
            raise InputError(f"name the table values, q or policy: the file holds {held!r}")
        tables = {None: arrays[0]}

    def given(key: str, kind: Any) -> Any:
        raw = named.get(key)
        return None if raw is None or str(raw) == "" else parse(f"the file's {key}", raw, kind)

    world = named.get("world", named.get("env_id"))
    options: dict[str, Any] = dict(parse_qsl(str(named.get("options", ""))))
    if "frozenlake" in str(world).lower():  # as the Hugging Face course records it
        for theirs, ours in (("slippery", "is_slippery"), ("map_name", "map_name")):
            if named.get(theirs) is not None:
                options[ours] = named[theirs]
    seed, text = given("seed", Whole), _text_or_none(named.get("map"))
    return Submission(
        tables,
        WorldSpec(str(world), options, seed, text) if world is not None and str(world) else None,
        given("gamma", Share),
        _text_or_none(named.get("fingerprint")),
    )


def _text_or_none(raw: Any) -> str | None:
    return raw if isinstance(raw, str) and raw else None


def _is_values_and_policy(content: Any) -> bool:
    """The pair that policy iteration returns in most people's code."""
    pair = isinstance(content, list | tuple) and len(content) == 2
    if not (pair and all(isinstance(each, np.ndarray) and each.size > 2 for each in content)):
        return False
    values, policy = (np.nan_to_num(each) for each in content)
    whole = policy.dtype.kind in "iuf" and bool(np.all((policy % 1 == 0) & (policy >= 0)))
    is_values = values.dtype.kind == "f" and not (
        policy.dtype.kind == "f" and values.ndim > policy.ndim
    )
    return is_values and (
        policy.ndim > values.ndim
        or (whole and (policy.dtype.kind != "f" or bool((values % 1).any() or values.min() < 0)))
    )


def _is_name(key: Any) -> bool:
    return isinstance(key, str) and bool(re.match(r"[^\W\d]", key))


def _npy(stream: IO[bytes]) -> Any:
    """The header is read first, so that an array past the limit is never unpacked."""
    try:
        first = np.lib.format.read_magic(stream) == (1, 0)
        read = np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0
        shape, fortran, dtype = read(stream)
        if (count := math.prod(shape)) > MOST_NUMBERS:
            raise InputError(f"an array has {count:,} numbers, and the limit is {MOST_NUMBERS:,}")
        if not dtype.hasobject:
            # Not np.load, which would allocate whatever size a damaged header claims.
            array = np.frombuffer(stream.read(), dtype, count)
            array = array.reshape(shape, order="F" if fortran else "C")
            return array if shape else array.item()
    except InputError:
        raise
    except Exception:  # numpy parses the header as Python, and lets its errors through
        raise InputError("the .npy data is damaged or cut short: save it again") from None
    return unpickle(stream.read())


def _npz(data: bytes) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [item for item in archive.infolist() if item.filename.endswith(".npy")]
            if sum(item.file_size for item in members) > LARGEST_FILE:
                raise InputError(f"it unpacks too large: the limit is {LARGEST_FILE / 1e6:g} MB")
            if not members:
                raise InputError(
                    "this is a zip file but not an .npz: unpack it, or save a spreadsheet as CSV"
                )
            return {item.filename[:-4]: _npy(archive.open(item)) for item in members}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise InputError("the .npz file is damaged or cut short: save it again") from None


def _text(text: str) -> Any:
    refuse_elided(text)
    if (sheet := from_matlab(text)) is not None:
        return sheet
    if (arrows := read_arrows(text)) is not None:
        return arrows
    text = without_state_names(text)
    if "{" in text[:2000] and "}" in text:
        return printed_dictionary(text[text.index("{") : text.rindex("}") + 1])
    opening = re.search(r"\[[\s\[]*(array\(|np\.|[-+.\d]|nan|inf)", text[:2000])
    # If rows of numbers follow the last bracket, that was in a title.
    if opening and not ("]" in text and re.search(r"\n[\s,;\"]*[-+.\d]", text[text.rindex("]") :])):
        return printed_array(text[opening.start() :])
    sheet = read_sheet(text)
    tables = split_by_heading(sheet)
    return sheet if tables is None else labels_in_csv(sheet.labels, text) | tables


def _from_pandas(table: Any) -> Any:
    """A DataFrame or Series with its labels, read as its CSV would be. Anything else, as it is."""
    if not (hasattr(table, "to_csv") and len(table)):
        return table
    if (
        table.ndim == 2
        and isinstance(table.index[0], str)
        and not isinstance(table.columns[0], str)
    ):
        table = table if len(table) > len(table.columns) else table.T  # a row for each action
    by_tuples = isinstance(table.index[0], tuple) and not all(table.index.names)
    if table.ndim == 1 and (by_tuples or np.ndim(table.iloc[0])):
        return table.to_dict()
    return _text(table.to_csv(na_rep="nan"))


def _only_table(table: Any) -> Any:
    """A table that was handed in under a name, which says what it is."""
    read = _from_pandas(table)
    return read if read is table else next(iter(as_submission(read).tables.values()))
