"""Matching what was handed in with a world."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from bellcab.checking.diagnosis import BugMatcher
from bellcab.checking.grading import check_bounded, grade
from bellcab.checking.interpreting import KINDS, Table, interpret
from bellcab.checking.policies import possible
from bellcab.checking.report import Report, WrongValue
from bellcab.checking.terms import Assignment
from bellcab.errors import InputError, quote
from bellcab.files.reading import Submission, as_submission, read_submission
from bellcab.mdp.arrays import Mask
from bellcab.mdp.bellman import action_values
from bellcab.mdp.policy import Policy, as_policy, uniform_policy
from bellcab.mdp.soft import soft_q, softened
from bellcab.parsing import Share, as_text, parse
from bellcab.worlds.catalog import load_world
from bellcab.worlds.identity import fingerprint
from bellcab.worlds.spec import WorldSpec
from bellcab.worlds.world import World


def world_for(
    submission: Submission, name: str | None, options: Mapping[str, Any], seed: int | None
) -> World:
    """The world that the user names, or else the one that the file does, or else Taxi."""
    spec = submission.world
    if name is not None or spec is None:
        if seed is None and spec and spec.name.lower() == str(name).lower():
            seed = spec.seed  # it is part of which city the file means
        return load_world(
            WorldSpec("taxi" if name is None else name, options, seed), may_import=True
        )
    as_saved = not options and seed is None
    spec = replace(
        spec, options={**spec.options, **options}, seed=spec.seed if seed is None else seed
    )
    try:
        world = load_world(spec)
    except InputError as error:
        raise InputError(f"the world that the file names cannot be used: {error}") from None
    if as_saved and submission.fingerprint and submission.fingerprint != fingerprint(world):
        raise InputError(
            f"the file was saved for a world that differs from {quote(spec.name)} as it is here: "
            "give the world to grade it against"
        )
    return world


class Grader:
    """For one world, γ and assignment. The world is solved once, however many tables there are."""

    def __init__(self, world: World, gamma: float | None, asked: Assignment) -> None:
        self.world, self.gamma, self.asked = world, parse("gamma", gamma, Share | None), asked
        self._judged = world  # as the table is held to it
        if asked.epsilon:
            self._judged = replace(world, model=softened(world.model, asked.epsilon), options={})
        self._matcher = BugMatcher(self._judged.model)
        if self.gamma == 1:  # the teacher's mistake, and not each student's
            check_bounded(self._matcher.optimum_of(self._judged.model, 1.0), asked)

    def grade(self, submission: Submission, kind: str | None = None) -> Report:
        kind = kind and parse("kind", kind, Literal[*KINDS])
        table = given = interpret(submission, self.world, kind)
        notes, model = [*table.notes, *_other_world(submission, self.world)], self.world.model
        if epsilon := self.asked.epsilon:
            notes.append(f"Graded as an ε-soft policy, at ε = {epsilon:g}.")
            if table.kind == "q":
                table = table._replace(numbers=soft_q(model, table.numbers.T, epsilon).T)
            elif table.numbers.ndim == 2:  # the ε-greedy policy itself
                _check_exploring(table, model.available.T, epsilon)
                table = table._replace(numbers=table.numbers.argmax(axis=1).astype(float))
        table = table._replace(notes=tuple(notes))
        report = grade(table, self._judged, self._matcher, self.gamma, submission.gamma, self.asked)
        if not (epsilon and table.kind == "q"):
            return report
        values = self._matcher.optimum_of(self._judged.model, report.gamma).values
        q, own = action_values(model, values, report.gamma), given.numbers
        errors = (
            WrongValue(s, a, float(own[s, a]), float(q[a, s])) for s, a, *_ in report.largest_errors
        )
        return replace(report, largest_errors=tuple(errors))


def given_policy(policy: Any, world: World) -> Policy | None:
    """From "uniform", a file's path, or a table of actions, probabilities or Q."""
    if policy is None or (isinstance(policy, str) and policy.lower() in ("uniform", "random")):
        return None if policy is None else uniform_policy(world.model)
    is_path = isinstance(policy, str | os.PathLike)
    submission = read_submission(Path(policy)) if is_path else as_submission(policy)
    table = interpret(submission, world, "policy" if "policy" in submission.tables else None)
    if table.kind == "values":
        table = interpret(submission, world, "policy")
    q = np.where(world.model.available.T, table.numbers, -np.inf) if table.kind == "q" else None
    found = as_policy(table.numbers if q is None else q.argmax(axis=1))
    return possible(found, world.model, table.played)


def _check_exploring(table: Table, available: Mask, epsilon: float) -> None:
    least = table.numbers.min(axis=1, where=available, initial=1) * available.sum(axis=1)
    theirs = float(np.median(least[table.played]))
    if 0 < theirs < 1 and abs(theirs - epsilon) > 0.1 * epsilon + 0.02:
        raise InputError(f"these probabilities are for epsilon {theirs:.2g}, not {epsilon:g}")


def _other_world(submission: Submission, world: World) -> list[str]:
    """A note, if the file was made for another world than the one that it is graded on."""
    if submission.world is None:
        return []
    saved = submission.world.options
    unused = [
        f"{key}={as_text(value)[:40]}"
        for key, value in saved.items()
        if key not in world.spec.options
    ]
    if not (submission.fingerprint != fingerprint(world) if submission.fingerprint else unused):
        return []
    made = f"with {', '.join(unused)}" if unused else "for another world, or an earlier map"
    return [f"The file was made {made}: leave WORLD out to grade it so."]
