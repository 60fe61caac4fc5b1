"""Exact dynamic programming for tabular worlds.

To read it beside the textbook, start at `bellcab.steps`.
"""

from bellcab.api import check, load, run, save, solve
from bellcab.checking.diagnosis import Finding
from bellcab.checking.report import Report
from bellcab.errors import InputError
from bellcab.solving.snapshot import Snapshot, Step
from bellcab.worlds.world import World

__all__ = [
    "Finding",
    "InputError",
    "Report",
    "Snapshot",
    "Solution",
    "Step",
    "World",
    "check",
    "load",
    "run",
    "save",
    "solve",
]
