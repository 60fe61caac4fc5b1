"""Models in files that are not text: an `.npz` is read, and any other is named for what it is."""

import io
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from bellcab.errors import InputError, quote

LARGEST = 2_000_000_000  # bytes, unpacked
FORMATS = "a world is a map as text or TOML, a P table as JSON, or P and R in an .npz"
_OTHERS = ".npy .mat .pkl .pickle .pt .h5 .hdf5 .xlsx .ods .gz .mdp .pomdp .prism .nm .jani .rddl"
_OTHERS += " .pddl .yaml .yml .xml .py .ipynb .parquet .rds"


def is_archive(name: Path, data: bytes) -> bool:
    """Whether to read it with `read_archive`. A file in a format that is not read is refused."""
    if name.suffix.lower() in _OTHERS.split() or data.startswith(
        (b"\x93NUMPY", b"MATLAB", b"\x80")
    ):
        raise InputError(f"{name.name} is in a format that is not read: {FORMATS}")
    return data.startswith(b"PK") and b"\0" in data[:100]


def read_archive(data: bytes) -> dict[str, Any]:
    """Its arrays by their names in lower case, with `p` and `r` among them."""
    try:
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist()) > LARGEST:
            raise InputError(f"the arrays are too large: the limit is {LARGEST / 1e9:g} GB")
        archive = np.load(io.BytesIO(data), allow_pickle=False)
        names = {name.lower(): name for name in archive}
        if not {"p", "r"} <= names.keys():
            found = quote(", ".join(archive))
            raise InputError(f"it holds {found}, not P and R: save with np.savez(file, P=P, R=R)")
        return {key: archive[names[key]] for key in ("p", "r", "gamma") if key in names}
    except InputError:
        raise
    except Exception as error:  # zip, zlib and numpy each have their own
        hint = "save dense arrays of numbers" if "pickle" in str(error) else "it is damaged"
        raise InputError(f"cannot read the .npz: {hint}") from None
