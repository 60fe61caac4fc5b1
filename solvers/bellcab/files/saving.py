"""Writing values, Q and policy, with the world and γ that they belong to."""

import itertools
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import IO

import numpy as np

from bellcab.files.labels import Labels, label_rows, labels_of
from bellcab.files.writing import check_target, write_as_new, write_atomically
from bellcab.mdp.arrays import Floats, Ints
from bellcab.mdp.bellman import greedy
from bellcab.mdp.policy import Stochastic
from bellcab.progress import tick
from bellcab.runs.records import plain
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot
from bellcab.worlds.world import World

SUFFIXES = (".npz", ".csv", ".json")
CHUNK = 20_000  # rows between chances to cancel

Writer = Callable[[IO[bytes], World, Floats, Floats, Ints, Labels], None]


def save_tables(path: Path, world: World, problem: Problem, snapshot: Snapshot) -> None:
    write = _WRITERS[check_target(path, SUFFIXES, world.path)]
    q = problem.q_of(snapshot).T
    # If it is still random, save what an improvement would choose.
    policy = (greedy(q.T) if isinstance(snapshot.pi, Stochastic) else snapshot.pi).array
    labels = labels_of(world, problem.gamma)
    write_atomically(
        path, lambda file: write(file, world, snapshot.values, q, policy.astype(int), labels)
    )


def save_as_new(folder: Path, world: World, problem: Problem, snapshot: Snapshot) -> Path:
    """Save under a name that no file has."""
    wanted = folder / f"{_stem(world)}-{snapshot.moment.replace(' ', '-')}.npz"
    return write_as_new(wanted, lambda path: save_tables(path, world, problem, snapshot))


def save_map_as_new(folder: Path, world: World, text: str, ending: str = "edited") -> Path:
    """Save a TOML file that is made from this world, under a name that no file has."""
    stem = re.sub(r"(-edited(-\d+)?)+$", "", _stem(world))
    return write_as_new(
        folder / f"{stem}-{ending}.toml",
        lambda path: write_atomically(path, lambda file: file.write(text.encode())),
    )


def _stem(world: World) -> str:
    return re.sub(r"\W+", "-", Path(world.spec.name or world.title).stem[:40]).strip("-") or "world"


def _npz(file: IO[bytes], _: World, values: Floats, q: Floats, policy: Ints, more: Labels) -> None:
    np.savez(file, values=values, q=q, policy=policy, **more)


def _json(file: IO[bytes], _: World, values: Floats, q: Floats, policy: Ints, more: Labels) -> None:
    tables = {"values": plain(values), "q": plain(q), "policy": plain(policy)}
    file.write(json.dumps(more | tables).encode())


def _csv(
    file: IO[bytes], world: World, values: Floats, q: Floats, policy: Ints, more: Labels
) -> None:
    names = [f"q_{re.sub(r'[^0-9A-Za-z]', '_', action.name)}" for action in world.actions]
    *firsts, other = label_rows(more, len(values))
    tails = itertools.chain(firsts, itertools.repeat(other))
    file.write(",".join(["state", "value", "action", *names, *more]).encode() + b"\n")
    for first in range(0, len(values), CHUNK):
        tick(f"saving row {first:,}")
        rows = slice(first, first + CHUNK)
        columns = [np.arange(len(values))[rows], values[rows], policy[rows], *q[rows].T]
        cells = zip(*(map(repr, column.tolist()) for column in columns), tails, strict=False)
        file.write("\n".join([*map(",".join, cells), ""]).encode())


_WRITERS: dict[str, Writer] = dict(zip(SUFFIXES, (_npz, _csv, _json), strict=True))
