"""A world, a way to solve it and a moment to show: what a command or a lesson asks for."""

import shlex
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from bellcab.mdp.soft import softened
from bellcab.parsing import Whole, as_text, parse_fields
from bellcab.solving.problem import Problem
from bellcab.solving.settings import SolverSettings
from bellcab.worlds.spec import WorldSpec
from bellcab.worlds.world import World

_MOMENT = Meta(
    pattern=r"^(i?\d{1,18}|end)$", description="a sweep (203), an improvement (i4) or end"
)


class Moment(Struct, frozen=True):
    at: Annotated[str, _MOMENT] | None = None
    state: Whole | None = None  # under the cursor, and the first episode's start


class Scenario(Struct, frozen=True):
    world: WorldSpec = WorldSpec()
    settings: SolverSettings = SolverSettings()
    moment: Moment = Moment()

    @classmethod
    def parse(cls, given: dict[str, Any], watched: bool = True) -> "Scenario":
        """From `world`, `options` and the fields of the other two, as people give them."""
        settings = SolverSettings.parse(given, watched)
        world = WorldSpec(str(given.get("world", "taxi")), given.get("options", {}), settings.seed)
        return cls(world, settings, Moment(**parse_fields(Moment, given)))

    def command_line(self) -> str:
        """The command that opens the app on this scenario."""
        words = ["bellcab", self.world.name]
        for key, value in self.world.options.items():
            words += ["--set", f"{key}={as_text(value)}"]
        for part in (self.settings, self.moment):
            for each in msgspec.structs.fields(part):
                if (value := getattr(part, each.name)) != each.default:
                    option = "--" + each.name.replace("_", "-")
                    words += [option] if value is True else [option, str(value)]
        return shlex.join(words)


def problem_for(world: World, settings: SolverSettings) -> Problem:
    model, gamma = world.model, world.gamma if settings.gamma is None else settings.gamma
    if settings.epsilons and not settings.learns:
        model = softened(model, settings.epsilons[0])
    return Problem(model, gamma, settings, world.observations, world.episode_limit)
