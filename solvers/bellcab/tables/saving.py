"""Writing values, Q and policy, with the world and γ that they belong to."""

import csv
import io
import itertools
import json
import os
import re
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlencode

import numpy as np

from bellcab.arrays import Floats, Ints
from bellcab.bellman import action_values, greedy
from bellcab.errors import InputError, quote
from bellcab.parsing import as_text
from bellcab.problem import Problem
from bellcab.progress import tick
from bellcab.records import plain
from bellcab.snapshot import Snapshot
from bellcab.worlds.world import World

FORMAT = 1
LABELS = ("gamma", "world", "options", "seed", "format")
NOTHING = "none"
SUFFIXES = (".npz", ".csv", ".json")
CHUNK = 20_000  # rows between chances to cancel

Labels = dict[str, Any]
Writer = Callable[[IO[bytes], World, Floats, Floats, Ints, Labels], None]


def save_tables(path: Path, world: World, problem: Problem, snapshot: Snapshot) -> None:
    write = _WRITERS[check_target(path, SUFFIXES)]
    policy = snapshot.policy
    q = action_values(problem.model, snapshot.values, problem.gamma).T
    if policy.ndim == 2:  # still random: save what an improvement would choose
        policy = greedy(q.T)
    # A file's absolute path works from any folder, and no spreadsheet takes it for a formula.
    name = os.path.abspath(world.name) if os.path.isfile(world.name) else world.name  # noqa: PTH100, PTH113
    options = urlencode({key: as_text(value) for key, value in world.options.items()})
    seed = "" if world.seed is None else str(world.seed)
    labels = dict(zip(LABELS, (problem.gamma, name, options, seed, FORMAT), strict=True))
    write_atomically(
        path, lambda file: write(file, world, snapshot.values, q, policy.astype(int), labels)
    )


def save_as_new(folder: Path, world: World, problem: Problem, snapshot: Snapshot) -> Path:
    """Save under a name that no file has."""
    stem = re.sub(r"\W+", "-", Path(world.name).stem[:40]).strip("-") or "world"
    for attempt in itertools.count(1):
        path = folder / f"{stem}-sweep-{snapshot.sweeps}{f'-{attempt}' * (attempt > 1)}.npz"
        try:
            path.touch(exist_ok=False)  # claims the name
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        try:
            save_tables(path, world, problem, snapshot)
        except BaseException:
            path.unlink()
            raise
        break
    return path


def check_target(path: Path, suffixes: tuple[str, ...]) -> str:
    """Refuse a hopeless path before the work is done. Returns its suffix."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"cannot save as {quote(path.name)}: end it in {' or '.join(suffixes)}")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir can raise)
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    return path.suffix.lower()


def write_atomically(path: Path, write: Callable[[IO[bytes]], object]) -> None:
    """The file is either as it was or complete, whatever happens on the way."""
    draft = path.with_name(f".bellcab-{secrets.token_hex(4)}.part")
    try:
        try:
            with draft.open("xb") as file:
                write(file)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _npz(file: IO[bytes], _: World, values: Floats, q: Floats, policy: Ints, more: Labels) -> None:
    np.savez(file, values=values, q=q, policy=policy, **more)


def _json(file: IO[bytes], _: World, values: Floats, q: Floats, policy: Ints, more: Labels) -> None:
    tables = {"values": plain(values), "q": plain(q), "policy": plain(policy)}
    file.write(json.dumps(more | tables).encode())


def _csv(
    file: IO[bytes], world: World, values: Floats, q: Floats, policy: Ints, more: Labels
) -> None:
    names = [f"q_{re.sub(r'[ -]', '_', action.name)}" for action in world.actions]
    if "\n" in more["world"] or len(more["options"]) > 2000:
        more = more | {"world": "", "options": ""}  # a whole map, which no row should repeat
    tail = io.StringIO()
    # No cell is empty, or saving again with spaces between the cells would shift the rest.
    texts = (re.sub(r"^(?=[=+\-@\t\r])", "'", str(label) or NOTHING) for label in more.values())
    csv.writer(tail, lineterminator="\n").writerow(texts)
    file.write(",".join(["state", "value", "action", *names, *more]).encode() + b"\n")
    for first in range(0, len(values), CHUNK):
        tick(f"saving row {first:,}")
        rows = slice(first, first + CHUNK)
        columns = [np.arange(len(values))[rows], values[rows], policy[rows], *q[rows].T]
        cells = zip(*(map(repr, column.tolist()) for column in columns), strict=True)
        file.write(f",{tail.getvalue()}".join([*map(",".join, cells), ""]).encode())


_WRITERS: dict[str, Writer] = dict(zip(SUFFIXES, (_npz, _csv, _json), strict=True))
