"""Single values as people type them, or as Python and TOML hand them over."""

import math
import re
from collections.abc import Callable
from typing import Any, TypeAlias

from bellcab.errors import InputError, quote

# Takes the name to use in a message and the raw value; returns the checked value.
Parser: TypeAlias = Callable[[str, Any], Any]

LARGEST = 1e100  # sums of rewards up to this cannot overflow


def number(low: float = -LARGEST, high: float = LARGEST) -> Parser:
    def parse(name: str, raw: Any) -> float:
        text = re.sub(r"^(-?0),", r"\1.", str(raw).strip().replace("−", "-"))  # 0,9
        try:
            top, slash, bottom = text.partition("/")
            value = float(top) / float(bottom) if slash else float(top)
        except (ValueError, ZeroDivisionError):
            value = math.nan
        if not low <= value <= high:
            bounds = f" from {low:g} to {high:g}" if high < LARGEST else ", such as -0.5"
            raise InputError(f"{name} must be a number{bounds}, not {quote(raw)}")
        return value

    return parse


def positive(name: str, raw: Any) -> float:
    try:
        return float(number(math.ulp(0))(name, raw))
    except InputError:
        raise InputError(f"{name} must be above 0, such as 1e-5, not {quote(raw)}") from None


def whole(low: int, high: int | None = None) -> Parser:
    def parse(name: str, raw: Any) -> int:
        text = str(raw).strip()
        fits = (
            text.isdecimal()
            and len(text) < 40
            and low <= int(text) <= (math.inf if high is None else high)
        )
        if not fits:
            bounds = f"from {low} to {high:,}" if high is not None else f"of {low} or more"
            raise InputError(f"{name} must be a whole number {bounds}, not {quote(raw)}")
        return int(text)

    return parse


def flag(name: str, raw: Any) -> bool:
    return bool(choice("true", "false")(name, _YES_NO.get(str(raw).strip().lower(), raw)) == "true")


def choice(*words: str) -> Parser:
    def parse(name: str, raw: Any) -> str:
        word = str(raw).strip().lower()
        if word not in words:
            listed = f"{', '.join(words[:-1])} or {words[-1]}"
            raise InputError(f"{name} must be {listed}, not {quote(raw)}")
        return word

    return parse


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


_YES_NO = {"1": "true", "yes": "true", "on": "true", "0": "false", "no": "false", "off": "false"}
