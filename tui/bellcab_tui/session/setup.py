"""A world and a problem, loaded and checked: all that a session starts from."""

from typing import NamedTuple

from bellcab.checking.report import Report
from bellcab.solving.problem import Problem
from bellcab.solving.settings import Settings
from bellcab.worlds.catalog import load_world
from bellcab.worlds.world import World


class Setup(NamedTuple):
    world: World
    problem: Problem
    report: Report | None = None  # of the table that `--load` gave

    @classmethod
    def of(cls, settings: Settings, may_import: bool, known: World | None = None) -> "Setup":
        """`known` is used again if it is the world that the settings ask for."""
        same = known and (known.name, known.spec.options) == (settings.world, settings.options)
        if known and known.generated and (known.spec.seed or 0) != (settings.seed or 0):
            same = False
        if known is None or not same:
            known = load_world(settings.world, settings.options, settings.seed, may_import)
        return cls(known, known.problem(settings))
