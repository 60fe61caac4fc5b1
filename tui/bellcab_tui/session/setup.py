"""A scenario, loaded and checked: all that a session starts from."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from bellcab.errors import InputError
from bellcab.runs.scenario import Moment, Scenario, problem_for
from bellcab.solving.problem import Problem
from bellcab.worlds.catalog import load_world
from bellcab.worlds.spec import WorldSpec
from bellcab.worlds.world import World

if TYPE_CHECKING:
    from bellcab.checking.report import Report


class Setup(NamedTuple):
    world: World
    problem: Problem
    moment: Moment = Moment()
    report: "Report | None" = None  # of the table that `--load` gave

    @classmethod
    def of(cls, scenario: Scenario, may_import: bool, known: World | None = None) -> "Setup":
        """`known` is used again if it is the world that the scenario asks for."""
        spec = scenario.world
        if known and known.name == spec.name and spec.map is None and not known.path:
            spec = replace(spec, map=known.spec.map)  # an edited map or a level's: no file has it
        world = known if known and known.fits(spec) else load_world(spec, may_import)
        state, last = scenario.moment.state, world.model.n_states - 1
        if state is not None and state > last:
            raise InputError(f"there is no state {state}: they go from 0 to {last}")
        return cls(world, problem_for(world, scenario.settings), scenario.moment)

    @property
    def scenario(self) -> Scenario:
        settings = self.problem.settings
        spec = WorldSpec(self.world.name, self.world.spec.options, settings.seed)
        return Scenario(spec, settings, self.moment)
