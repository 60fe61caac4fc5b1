"""The numbers that can be varied: γ, and a world's numeric options."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.exact.optimum import Optimum, optimum_of
from bellcab.parsing import Share, parse
from bellcab.worlds.kinds import lake, taxi
from bellcab.worlds.variations import with_options
from bellcab.worlds.world import World

_NEEDS = {option.name: option.needs for option in (*taxi.OPTIONS, *lake.OPTIONS) if option.needs}


def _hundredths(*ranges: range) -> tuple[float, ...]:
    return tuple(n / 100 for each in ranges for n in each)


class Dial(NamedTuple):
    label: str
    name: str  # gamma, or an option
    notches: tuple[float, ...]  # ascending, and closest where a little makes most difference
    reversed: bool = False  # it shows the chance of a slip, and the option is that of none

    def reading(self, options: Mapping[str, Any], gamma: float) -> float:
        if self.name == "gamma":
            return gamma
        if not self.reversed:
            return float(options[self.name])
        return float(1 - options[self.name]) if options[_NEEDS[self.name]] else 0.0

    def setting(self, reading: float) -> dict[str, Any]:
        """The options that make an option's dial read so."""
        if not self.reversed:
            return {self.name: reading}
        rate = 1 / 3 if reading == 2 / 3 else round(1 - reading, 12)
        return {_NEEDS[self.name]: reading > 0, self.name: rate}

    def turned(self, reading: float, direction: int) -> float:
        """The next notch that way, if there is one."""
        beyond = [n for n in self.notches[::direction] if (n - reading) * direction > 1e-9]
        return beyond[0] if beyond else reading

    def position(self, reading: float) -> float:
        """From 0 to 1, with the notches evenly spaced."""
        return float(np.interp(reading, self.notches, np.linspace(0, 1, len(self.notches))))

    def reading_at(self, position: float) -> float:
        return float(np.interp(position, np.linspace(0, 1, len(self.notches)), self.notches))

    def notch_at(self, position: float) -> float:
        return self.notches[round(position * (len(self.notches) - 1))]


_CHANCES = tuple(sorted([*_hundredths(range(0, 101, 5)), 2 / 3]))
_STEPS = _hundredths(range(-200, -100, 20), range(-100, -10, 10), range(-10, 2), range(5, 11, 5))
DIALS = (
    Dial("γ", "gamma", (*_hundredths(range(0, 90, 5), range(90, 100)), 0.999, 1.0)),
    Dial("rain", "rainy_probability", _hundredths(range(0, 101, 5)), reversed=True),
    Dial("slip", "success_rate", _CHANCES, reversed=True),
    Dial("slip", "slip", _CHANCES),
    Dial("step", "step_reward", _STEPS),
    Dial("heads", "p_heads", _hundredths(range(5, 100, 5))),
    Dial("cost", "move_cost", _hundredths(range(0, 1001, 50))),
)


def dials_of(world: World) -> tuple[Dial, ...]:
    return tuple(dial for dial in DIALS if dial.name in ("gamma", *world.options))


def varied(world: World, gamma: float, name: str, value: float) -> tuple[World, float]:
    """The world and γ, with γ, a dial or an option changed. A flag that it needs is turned on."""
    if name in ("gamma", "γ"):
        return world, parse("gamma", value, Share)
    numeric = [key for key, now in world.options.items() if isinstance(now, float)]
    dials = {dial.label: dial for dial in dials_of(world)[1:]}
    if name in dials:
        reading = parse(name, value, Share) if dials[name].reversed else value
        return with_options(world, dials[name].setting(reading)), gamma
    if name not in numeric and not world.from_code:
        known = ", ".join(dict.fromkeys(["gamma", *numeric, *dials]))
        raise InputError(f"{quote(name)} is not a number of this world's to vary: it has {known}")
    flag = {_NEEDS[name]: True} if name in _NEEDS and name in numeric else {}
    return with_options(world, {name: value, **flag}), gamma


def optimum_with(world: World, gamma: float, name: str, value: float) -> Optimum:
    """The right answer, `varied` so."""
    world, gamma = varied(world, gamma, name, value)
    return optimum_of(world.model, gamma)
