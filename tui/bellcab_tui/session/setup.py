"""A world and a problem, loaded and checked: all that a session starts from."""

from typing import NamedTuple

from bellcab.checking.report import Report
from bellcab.problem import Problem
from bellcab.settings import Settings
from bellcab.worlds.catalog import load_world
from bellcab.worlds.world import World


class Setup(NamedTuple):
    world: World
    problem: Problem
    report: Report | None = None  # of the table that `--load` gave

    @classmethod
    def of(cls, settings: Settings, may_import: bool, known: World | None = None) -> "Setup":
        """`known` is used again if it is the world that the settings ask for."""
        asked = (settings.world, dict(settings.options), settings.seed)
        if known is None or asked != (known.name, known.options, known.seed):
            known = load_world(*asked, may_import=may_import)
        return cls(known, known.problem(settings))
