"""Single values as people type them, or as Python and TOML hand them over.

A kind of value is a type that msgspec checks; its description completes "gamma must be …".
"""

import re
from contextlib import suppress
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
from msgspec import Meta

from bellcab.errors import InputError, quote

LARGEST = 1e100  # sums of rewards up to this cannot overflow

Number = Annotated[float, Meta(ge=-LARGEST, le=LARGEST, description="a number, such as -0.5")]
Share = Annotated[float, Meta(ge=0, le=1, description="a number from 0 to 1")]
Positive = Annotated[float, Meta(gt=0, le=LARGEST, description="above 0, such as 1e-5")]
Whole = Annotated[int, Meta(ge=0, description="a whole number of 0 or more")]
Count = Annotated[int, Meta(ge=1, description="a whole number of 1 or more")]
Flag = Annotated[bool, Meta(description="true or false")]

_WORDS = {"yes": "true", "on": "true", "no": "false", "off": "false"}


def whole_between(low: int, high: int) -> Any:
    return Annotated[
        int, Meta(ge=low, le=high, description=f"a whole number from {low} to {high:,}")
    ]


def parse(name: str, raw: Any, kind: Any) -> Any:
    """The value as this kind, such as `Share` or `Count | None`. `name` is for the message."""
    if type(None) in get_args(kind):
        return None if raw is None else parse(name, raw, get_args(kind)[0])
    text = re.sub(r"^(-?0),", r"\1.", str(raw).strip().lower().replace("−", "-"))  # 0,9
    top, slash, bottom = text.partition("/")
    with suppress(ValueError, ZeroDivisionError, msgspec.ValidationError):
        if float in get_args(kind):
            return msgspec.convert(float(top) / float(bottom if slash else 1), kind)
        if int in get_args(kind):
            return msgspec.convert(int(text) if text.isdecimal() else text, kind)
        return msgspec.convert(_WORDS.get(text, text), kind, strict=False)
    *words, last = get_args(kind)
    wanted = f"{', '.join(words)} or {last}" if get_origin(kind) is Literal else last.description
    raise InputError(f"{name} must be {wanted}, not {quote(raw)}")


def parse_fields(struct: type[msgspec.Struct], given: dict[str, Any]) -> dict[str, Any]:
    """Those of the given values that are fields of this struct, each parsed as its type."""
    return {
        field.name: parse(field.name.replace("_", "-"), given[field.name], field.type)
        for field in msgspec.structs.fields(struct)
        if field.name in given
    }


def as_text(value: Any) -> str:
    """The way to type this value after `--set KEY=`."""
    if isinstance(value, list | tuple):
        return ",".join(map(as_text, value))
    return str(value).lower() if isinstance(value, bool) or value is None else str(value)


def assignments(items: list[str]) -> dict[str, str]:
    """`KEY=VALUE` items as a dictionary."""
    pairs = {}
    for item in items:
        key, equals, value = item.partition("=")
        if not (key.strip() and equals):
            raise InputError(f"write an option as KEY=VALUE (is_rainy=true), not {quote(item)}")
        pairs[key.strip()] = value.strip()
    return pairs
