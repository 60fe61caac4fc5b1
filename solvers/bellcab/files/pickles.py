"""Unpickling without running anything that a file names.

Not even numpy's own constructors are called: they trust their arguments. Every name is
answered by a stand-in here, which builds arrays of plain numbers and containers, and nothing else.
"""

import io
import math
import pickle
import re
from typing import Any

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.files.headings import NAMES


class _Dtype:
    def __init__(self, code: str, *flags: object) -> None:
        if not re.fullmatch(r"[biufUO]\d{0,4}", code):
            raise InputError(f"the pickle holds an array of {quote(code)}, not of numbers")
        self.code = code

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[1] in ("<", ">"):
            self.code = state[1] + self.code


class _Array:
    """Pickle makes an empty array first, and fills it afterwards."""

    def __init__(self, *placeholder: object) -> None:
        self.value: Any = None

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        _, shape, dtype, fortran, data = state
        if isinstance(data, list):  # of objects: a dictionary that was given to np.save, say
            for size in shape[:0:-1]:  # the items come flat, row by row
                data = [data[start : start + size] for start in range(0, len(data), size)]
            self.value = data if shape else data[0]
        else:
            self.value = _from_buffer(data, dtype, shape, "F" if fortran else "C")


def _from_buffer(data: Any, dtype: _Dtype, shape: Any, order: Any, *axes: Any) -> Any:
    data = data.encode("latin-1") if isinstance(data, str) else data
    array = np.frombuffer(data, np.dtype(dtype.code)).reshape(shape, order=order.replace("K", "C"))
    return array.transpose(*axes) if axes else array


_NUMPY = {
    "dtype": _Dtype,
    "ndarray": _Array,
    "_reconstruct": _Array,
    "_frombuffer": _from_buffer,
    "scalar": lambda dtype, data: _from_buffer(data, dtype, (), "C").item(),
}
_PLAIN: dict[tuple[str, str], Any] = {
    ("collections", "OrderedDict"): dict,
    ("collections", "defaultdict"): lambda *factory: {},
    ("_codecs", "encode"): lambda text, encoding: text.encode("latin-1"),
    # A defaultdict's factory, which is never called.
    **{
        (module, name): None
        for module in ("builtins", "__builtin__")
        for name in ("int", "long", "float", "list", "dict")
    },
}


class _Object:
    """Any other class or function. It keeps what it is given, and does nothing with it."""

    def __new__(cls, *arguments: object, **named: object) -> "_Object":
        made = super().__new__(cls)
        made.state, made.items = None, {}
        return made

    state: Any
    items: dict[Any, Any]  # it may stand for a kind of dictionary

    def __setstate__(self, state: Any) -> None:
        self.state = (
            state[0] or state[1]
            if isinstance(state, tuple) and len(state) == 2 and isinstance(state[1], dict)
            else state
        )

    def __setitem__(self, key: Any, value: Any) -> None:
        self.items[key] = value

    def __call__(self, *arguments: object) -> "_Object":
        return _Object()

    def extend(self, items: object) -> None:
        """A list of some kind, such as an agent's memory."""

    def tables(self) -> dict[Any, Any]:
        """Its own items; or those of its attributes that are named as tables are, and γ."""
        state = self.state if isinstance(self.state, dict) else {}
        named = {str(key).lower().strip("_"): value for key, value in state.items()}
        named = {
            key: value
            for key, value in named.items()
            if not isinstance(value, _Object | None) or (value and value.items)
        }
        found = {
            kind: named[name]
            for kind, names in NAMES.items()
            for name in names[::-1]
            if name in named
            and not name.startswith("action")
            and not isinstance(named[name], str | int | float)
        }
        gammas = [named[name] for name in ("gamma", "discount_factor", "discount") if name in named]
        return self.items or (found | dict(zip(["gamma"], gammas, strict=False)) if found else {})


class _Unpickler(pickle.Unpickler):
    named: list[str]  # what has been answered by an `_Object`

    def find_class(self, module: str, name: str) -> Any:
        if re.fullmatch(r"numpy(\._?core\.(multiarray|numeric))?", module) and name in _NUMPY:
            return _NUMPY[name]
        if (module, name) in _PLAIN:
            return _PLAIN[module, name]
        self.named.append(f"{module}.{name}")
        return _Object


def unpickle(data: bytes) -> Any:
    try:
        # Shared references can make a small pickle stand for an enormous table.
        reader = _Unpickler(io.BytesIO(data), encoding="latin-1")
        reader.named = []
        content = _unwrap(reader.load(), [8 * len(data)])
    except InputError:
        raise
    except Exception as error:  # a damaged pickle can raise anything
        raise InputError(f"the pickle is damaged ({type(error).__name__}): save it again") from None
    held = (
        content.values()
        if isinstance(content, dict)
        else content
        if isinstance(content, list)
        else [content]
    )
    if reader.named and all(each is None for each in held):
        raise InputError(
            f"the pickle names {quote(reader.named[0])}, which is not run, and holds no table: "
            "save a plain array or dictionary, as with np.save"
        )
    return content


def _unwrap(item: Any, allowance: list[int]) -> Any:
    item = item.value if isinstance(item, _Array) else item
    if isinstance(item, _Object):
        item = item.tables() or None
    item = None if item is _Object else item
    allowance[0] -= math.prod(item.shape) if isinstance(item, np.ndarray) else 1
    if allowance[0] < -100_000:
        raise InputError("the pickle repeats itself far beyond its size: save it with np.save")
    if isinstance(item, dict):
        return {key: _unwrap(value, allowance) for key, value in item.items()}
    if isinstance(item, list | tuple):
        return [_unwrap(each, allowance) for each in item]
    return item
