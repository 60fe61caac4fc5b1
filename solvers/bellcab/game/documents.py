"""What lesson files and level files share."""

import os
from collections.abc import Collection, Mapping
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar

from bellcab.errors import InputError, quote
from bellcab.runs.scenario import Scenario
from bellcab.text import decode, read_bytes

LARGEST_FILE = 1_000_000  # bytes
T = TypeVar("T")


def shipped_texts(folder: str) -> dict[str, str]:
    """The assets' `NUMBER-NAME.toml` files by name, in order."""
    found = (resources.files("bellcab_assets") / folder).iterdir()
    files = sorted(found, key=lambda file: int(file.name.partition("-")[0]))
    return {f.name.partition("-")[2].removesuffix(".toml"): f.read_text("utf-8") for f in files}


def text_of_file(name: str) -> str | None:
    """None if there is no such file."""
    if not os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        return None
    return decode(read_bytes(Path(name), LARGEST_FILE))


def by_name_or_number(shipped: Mapping[str, T], wanted: str) -> T | None:
    wanted = "-".join(wanted.lower().replace("_", " ").split())
    named = enumerate(shipped.items(), 1)
    return next((each for number, (name, each) in named if wanted in (name, str(number))), None)


def lowered(table: dict[str, Any]) -> dict[str, Any]:
    return {key.lower().replace("-", "_"): value for key, value in table.items()}


def check_keys(table: dict[str, Any], known: Collection[str], what: str) -> None:
    if (unknown := min(table.keys() - known, default=None)) is not None:
        raise InputError(f"{quote(unknown)} is not {what}: use {', '.join(sorted(known))}")


def scenario_of(table: dict[str, Any], folder: Path | None) -> Scenario:
    """From `world`, `set` and the settings. The world may be a file in the folder."""
    options = table.get("set", {})
    if not isinstance(options, dict):
        raise InputError("write the world's options as set = { is_rainy = true }")
    if folder and os.path.isfile(beside := folder / str(table.get("world", ""))):  # noqa: PTH113
        table = table | {"world": beside}
    return Scenario.parse(table | {"options": options})
