"""Matching what was handed in with a world."""

from collections.abc import Mapping
from typing import Any

from bellcab import parsing
from bellcab.checking.fitting import KINDS, fit
from bellcab.checking.grading import grade
from bellcab.checking.report import Report
from bellcab.errors import InputError
from bellcab.tables.reading import Submission
from bellcab.worlds.catalog import load_world
from bellcab.worlds.world import World


def world_for(
    submission: Submission, name: str | None, options: Mapping[str, Any], seed: int | None
) -> World:
    """The world that the user names, or else the one that the file does, or else Taxi."""
    if name is not None:
        # The file's seed is part of which city it means.
        seed = submission.seed if seed is None and name == submission.world else seed
        return load_world(name, options, seed, may_import=True)
    if submission.world is None:
        return load_world("taxi", options, seed)
    seed = submission.seed if seed is None else seed
    try:
        return load_world(submission.world, {**submission.options, **options}, seed)
    except InputError as error:
        raise InputError(f"the world that the file names cannot be used: {error}") from None


def check_submission(
    submission: Submission, world: World, gamma: float | None = None, kind: str | None = None
) -> Report:
    gamma = submission.gamma if gamma is None else parsing.number(0, 1)("gamma", gamma)
    kind = kind and parsing.choice(*KINDS)("kind", kind)
    table = fit(submission, world, kind)
    if unused := [key for key in submission.options if key not in world.options]:
        saved = ", ".join(f"{key}={parsing.as_text(submission.options[key])}" for key in unused)
        note = f"The file was made with {saved}: leave WORLD out to grade it so."
        table = table._replace(notes=(*table.notes, note))
    return grade(table, world, gamma)
