"""Matching what was handed in with a world."""

from collections.abc import Mapping
from typing import Any

from bellcab import parsing
from bellcab.checking.fitting import KINDS, fit
from bellcab.checking.report import Report, grade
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
    return grade(fit(submission, world, kind), world, gamma)
