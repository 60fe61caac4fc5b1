"""The optimal policies over a range of γ or of an option: what `solve --vary` prints."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.exact.breakpoints import stretches
from bellcab.mdp.arrays import Ints, Mask
from bellcab.parsing import Number, parse
from bellcab.runs.dials import optimum_with
from bellcab.worlds.world import World

SAMPLES = 200
PRECISION = 2e-6
APART = 1e-5  # changes that are closer than this are one
MOST_STATES = 20_000  # each breakpoint takes a dozen exact solutions, and a large world has many


class Range(NamedTuple):
    name: str
    low: float
    high: float

    @classmethod
    def parse(cls, text: str) -> "Range":
        """From `NAME=FROM:TO`, with the ends in either order."""
        name, _, ends = text.partition("=")
        if ends.count(":") != 1:
            raise InputError(f"write vary as NAME=FROM:TO (gamma=0.5:1), not {quote(text)}")
        low, high = sorted(parse("each end of vary", end, Number) for end in ends.split(":"))
        if low == high:
            raise InputError(f"vary needs two different ends, not {quote(ends)}")
        return cls(name.strip().lower().replace("-", "_").replace("γ", "gamma"), low, high)


class Stretch(NamedTuple):
    """Between two breakpoints."""

    low: float
    high: float
    policy: Ints  # (S,)
    changed: Mask  # (S,): where the policy of the stretch before is no longer optimal
    unbounded: bool  # some value is +∞


class Variation(NamedTuple):
    world: World
    gamma: float
    varied: Range
    stretches: list[Stretch]

    @property
    def breakpoints(self) -> list[float]:
        return [stretch.low for stretch in self.stretches[1:]]

    def to_dict(self) -> dict[str, Any]:
        name, low, high = self.varied
        return {
            "world": self.world.name,
            "gamma": None if name == "gamma" else self.gamma,
            **{"vary": name, "from": low, "to": high, "breakpoints": self.breakpoints},
            "policies": [stretch.policy.tolist() for stretch in self.stretches],
        }


def vary(world: World, gamma: float, varied: Range) -> Variation:
    name, low, high = varied
    if (n := world.model.n_states) > MOST_STATES:
        raise InputError(f"vary is for worlds of up to {MOST_STATES:,} states, and this has {n:,}")
    optimum_at = partial(optimum_with, world, gamma, name)
    optimum_at(high)  # an end that is out of range is refused at once
    samples = np.linspace(low, high, SAMPLES + 1)
    if name == "gamma":  # the horizon is 1 / (1 − γ), so much happens just below 1
        samples = np.union1d(samples, (1 - np.geomspace(1e-5, 0.1, 60)).clip(low, high))
    found: list[Stretch] = []
    states = np.arange(n)
    for end, best in stretches(optimum_at, samples.tolist(), PRECISION):
        start, end = found[-1].high if found else low, round(end, 6) + 0.0
        if end - start < APART and (found or end < high - APART):
            continue
        optimum = optimum_at((start + end) / 2)
        policy, finite = optimum.policy.array, best.any(axis=0)
        policy = np.where(best[policy, states] | ~finite, policy, best.argmax(axis=0))
        changed = finite & ~best[found[-1].policy if found else policy, states]
        found.append(Stretch(start, end, policy, changed, bool(np.isposinf(optimum.values).any())))
    found[-1] = found[-1]._replace(high=high)
    return Variation(world, gamma, varied, found)
