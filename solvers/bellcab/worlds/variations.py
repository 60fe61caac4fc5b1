"""A world with another map or other options, and which of its states are the same as before."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from bellcab.mdp.arrays import Ints
from bellcab.worlds.catalog import build
from bellcab.worlds.drafts import COLUMN, ROW, Draft, draft_of
from bellcab.worlds.notation.toml import WorldFile, write_world_file
from bellcab.worlds.spec import WorldSpec
from bellcab.worlds.world import World

EDITED = " (edited)"
_CHOOSE_THE_MAP = ("map_name", "desc")


def world_text(draft: Draft, options: Mapping[str, Any], gamma: float) -> str:
    """The TOML file of a world with this map."""
    kept = {name: value for name, value in options.items() if name not in _CHOOSE_THE_MAP}
    return write_world_file(WorldFile(draft.drawn(), draft.rules, gamma, kept, draft.changes))


def with_map(world: World, draft: Draft, options: Mapping[str, Any]) -> World:
    """The world's rules, γ and options, on another map and with these options changed."""
    name = Path(world.spec.name).stem.removesuffix(EDITED) + EDITED
    return build(WorldSpec(name, options, map=world_text(draft, world.options, world.gamma)))


def with_options(world: World, options: Mapping[str, Any]) -> World:
    if not options:
        return world
    spec = replace(world.spec, options={**world.spec.options, **options})
    if world.gymnasium_spec and (draft := draft_of(world)):
        # Our rules give Gymnasium's model, in a tenth of the time that it takes to list its `P`.
        text = world_text(draft, world.options, world.gamma)
        made = build(WorldSpec(world.gymnasium_spec.id, options, map=text))
        return replace(made, spec=spec, name=world.name, options={**world.options, **made.options})
    return replace(build(spec, may_import=world.from_code), name=world.name, path=world.path)


def former_states(old: World, old_map: Draft | None, new: World, new_map: Draft | None) -> Ints:
    """For each state of the new world, the same state in the old one, or −1; shape (S,)."""
    if not (old_map and new_map and old.layout and new.layout):
        return np.arange(new.model.n_states)
    (old_rows, rows), (old_columns, columns) = (
        np.intersect1d(old_map.ids[axis], new_map.ids[axis], return_indices=True)[1:]
        for axis in (ROW, COLUMN)
    )
    # Stands are numbered in reading order, so a slice is known by its name and not its number.
    slices = {old.layout.slice_name(n): n for n in range(old.layout.n_slices)}
    former = np.full(new.model.n_states, -1)
    for n in range(new.layout.n_slices):
        if (was := slices.get(new.layout.slice_name(n))) is not None:
            former[new.layout.states(n, rows, columns)] = old.layout.states(
                was, old_rows, old_columns
            )
    return former
