"""Telling which world a saved table belongs to, on any machine and in any folder."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from bellcab.errors import InputError
from bellcab.worlds.catalog import build, built_in_name
from bellcab.worlds.kinds.table import as_json
from bellcab.worlds.notation.maps import LARGEST_MAP
from bellcab.worlds.spec import WorldSpec
from bellcab.worlds.world import World

MOST_OUTCOMES = 400_000  # of a table that is written out


def fingerprint(world: World) -> str:
    """A short text that is the same for equal models and time limits, however they were built."""
    model, digest = world.model, hashlib.sha256(str(world.time_limit).encode())
    moves = model.transitions
    for whole in (moves.indptr, moves.indices):
        digest.update(np.ascontiguousarray(whole, "<i4").data)
    for real in (moves.data, model.rewards, model.ending, model.winning, model.start):
        # The leading 20 bits or so, rounded: the order of a sum may change the last ones.
        bits = (real.ravel() + 0.0).view(np.uint64)
        digest.update(((bits + np.uint64(2**31)) >> np.uint64(32)).astype("<u4").data)
    return f"sha256-{digest.hexdigest()[:20]}"


def portable_spec(world: World) -> WorldSpec:
    """A spec that names no folder and needs no one's code.

    A world that is too large to write out keeps only its name, and its fingerprint tells it apart.
    """
    spec = world.spec
    if spec.map is not None:
        text = spec.map if len(spec.map) <= LARGEST_MAP else None
        return replace(spec, name=Path(spec.name).name, map=text)
    if not world.from_code:
        return spec
    with suppress(InputError):
        if built_in_name(spec.name) and fingerprint(build(spec)) == fingerprint(world):
            return spec
    text = as_json(world.model) if len(world.model.done) <= MOST_OUTCOMES else None
    return WorldSpec(world.title, {"max_episode_steps": world.time_limit}, map=text)
