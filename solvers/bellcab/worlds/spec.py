"""A world as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class WorldSpec:
    """All that `catalog.build` needs to make a world."""

    name: str = "taxi"  # a built-in world, a Gymnasium id, or what the map is called
    options: Mapping[str, Any] = field(default_factory=dict)  # those of `--set`
    seed: int | None = None  # picks a generated map
    map: str | None = field(default=None, repr=False)  # the text of a map, or of a JSON table
