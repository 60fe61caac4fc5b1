"""Results as plain data that JSON can hold."""

import math
from typing import Any

import numpy as np


def as_record(source: object, names: str) -> dict[str, Any]:
    return {name: plain(getattr(source, name)) for name in names.split()}


def plain(value: Any) -> Any:
    """Lists for arrays, and None for an infinite number."""
    if isinstance(value, np.ndarray):
        finite = np.isfinite(value)
        return (value if finite.all() else np.where(finite, value, np.array(None))).tolist()
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return list(value) if isinstance(value, tuple) else value
