"""Exact dynamic programming for tabular worlds.

To read it beside the textbook, start at `bellcab.dp.algorithms`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["Finding", "InputError", "Report", "Snapshot", "Solution", "Step", "World"]
__all__ += ["check", "evaluate", "from_arrays", "load", "run", "save", "solve"]

if TYPE_CHECKING:
    from bellcab.api import *
else:

    def __getattr__(name: str) -> Any:
        """The API is imported on first use, so that the app loads only the parts that it needs."""
        if name not in __all__:
            raise AttributeError(f"module 'bellcab' has no attribute {name!r}")
        return getattr(import_module("bellcab.api"), name)

    def __dir__() -> list[str]:
        return __all__
