"""Matching what was handed in with a world."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from bellcab.checking.grading import grade
from bellcab.checking.interpreting import KINDS, Table, interpret
from bellcab.checking.report import Report, WrongValue
from bellcab.errors import InputError, quote
from bellcab.exact.optimum import optimum_of
from bellcab.files.reading import Submission
from bellcab.mdp.bellman import action_values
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


def check_submission(
    submission: Submission,
    world: World,
    gamma: float | None = None,
    kind: str | None = None,
    epsilon: float | None = None,
) -> Report:
    gamma = parse("gamma", gamma, Share | None)
    table = interpret(submission, world, kind and parse("kind", kind, Literal[*KINDS]))
    table = table._replace(notes=(*table.notes, *_other_world(submission, world)))
    if epsilon := parse("epsilon", epsilon, Share | None):
        return _grade_as_soft(table, world, gamma, submission.gamma, epsilon)
    return grade(table, world, gamma, submission.gamma)


def _grade_as_soft(
    table: Table, world: World, gamma: float | None, files_gamma: float | None, epsilon: float
) -> Report:
    """Against the best ε-soft policy, which is what SARSA tends to."""
    model, numbers = world.model, table.numbers
    if table.kind == "q":
        table = table._replace(numbers=soft_q(model, numbers.T, epsilon).T)
    elif numbers.ndim == 2:  # the ε-greedy policy itself
        table = table._replace(numbers=numbers.argmax(axis=1).astype(float))
    table = table._replace(notes=(*table.notes, f"Graded as an ε-soft policy, at ε = {epsilon:g}."))
    report = grade(
        table, replace(world, model=softened(model, epsilon), options={}), gamma, files_gamma
    )
    if table.kind != "q" or not report.largest_errors:
        return report
    q = action_values(model, optimum_of(report.world.model, report.gamma).values, report.gamma)
    errors = (
        WrongValue(s, a, float(numbers[s, a]), float(q[a, s])) for s, a, *_ in report.largest_errors
    )
    return replace(report, largest_errors=tuple(errors))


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
