"""The functions for notebooks and autograders."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import gymnasium
import numpy as np

from bellcab.checking.mistakes import Finding
from bellcab.checking.report import Report
from bellcab.checking.submissions import Grader, given_policy, world_for
from bellcab.checking.terms import Assignment
from bellcab.errors import InputError, quote
from bellcab.files.reading import as_submission, read_submission
from bellcab.files.saving import save_tables
from bellcab.parsing import Whole, parse
from bellcab.runs.scenario import problem_for
from bellcab.runs.solution import Solution, solve_world
from bellcab.solving.settings import SolverSettings
from bellcab.solving.snapshot import Snapshot, Step
from bellcab.worlds.catalog import load_env, load_table, load_world
from bellcab.worlds.kinds.arrays import ArrayLayout, read_arrays
from bellcab.worlds.kinds.table import is_table, python_world, table_world
from bellcab.worlds.notation.maps import map_text
from bellcab.worlds.spec import WorldSpec
from bellcab.worlds.world import World

WorldLike: TypeAlias = (
    World | gymnasium.Env[Any, Any] | str | os.PathLike[str] | list[Any] | Mapping[Any, Any]
)

__all__ = ["Finding", "InputError", "Report", "Snapshot", "Solution", "Step", "World"]
__all__ += ["check", "evaluate", "from_arrays", "load", "run", "save", "solve"]


def load(world: WorldLike = "taxi", /, *, seed: int | None = None, **options: Any) -> World:
    """A world from a name, a map (a path, its text or its rows), an environment, or a `P` table.

    `options` are those of `--set`; `seed` picks a generated city.
    """
    if isinstance(world, World | gymnasium.Env):
        if options:
            raise InputError("options go with a name or a map: give them to gym.make instead")
        return world if isinstance(world, World) else load_env(world)
    if is_table(world):
        return load_table(python_world(world), options)
    spec = WorldSpec(_name_of(world), options, parse("seed", seed, Whole | None))
    return load_world(spec, may_import=True)


def from_arrays(P: Any, R: Any, /, *, layout: str | None = None, **options: Any) -> World:
    """A world from P, as (A, S, S), a list of A sparse matrices or (S, A, S); and R, as (S, A),
    (S,) or the shape of P, with −inf for a missing action.

    `layout` is "ass" or "sas", for a P that could be either. `options` are those of a table.
    """
    model = read_arrays(P, R, parse("layout", layout, ArrayLayout | None))
    return load_table(table_world("arrays", model), options)


def solve(world: WorldLike = "taxi", /, **settings: Any) -> Solution:
    """Solve to the end. `settings` are the command line's, such as `gamma=0.9, method="vi"`."""
    chosen = _parsed(settings, watched=False)
    return solve_world(load(world, seed=chosen.seed), chosen)


def run(world: WorldLike = "taxi", /, **settings: Any) -> Iterator[Snapshot]:
    """Every snapshot of a run, from its first values on. The method is `pi` unless given.

    A learner has one at the end of each episode.
    """
    chosen = _parsed(settings, watched=True)
    world = load(world, seed=chosen.seed)
    return (now.but(world=world) for now in problem_for(world, chosen).run())


def evaluate(world: WorldLike, policy: Any, /, **settings: Any) -> Solution:
    """A policy's values. It is "uniform", a file, or an action or probabilities a state."""
    chosen = _parsed(settings, watched=False)
    world = load(world, seed=chosen.seed)
    return solve_world(world, chosen, given_policy("uniform" if policy is None else policy, world))


def check(
    table: Any,
    world: WorldLike | None = None,
    /,
    *,
    gamma: float | None = None,
    kind: str | None = None,
    policy: Any = None,
    theta: float | None = None,
    sweeps: int | None = None,
    min_return: float | None = None,
    epsilon: float | None = None,
) -> Report:
    """Grade values, a Q-table or a policy: an array, a dictionary of states, or a file's path.

    The last five are an assignment's terms, as on the command line.
    """
    is_path = isinstance(table, str | os.PathLike)
    submission = read_submission(Path(table)) if is_path else as_submission(table)
    if isinstance(world, World | gymnasium.Env) or is_table(world):
        assert world is not None
        chosen = load(world)
    else:
        chosen = world_for(submission, None if world is None else _name_of(world), {}, None)
    terms = {"theta": theta, "sweeps": sweeps, "min_return": min_return, "epsilon": epsilon}
    asked = Assignment.parse(terms, given_policy(policy, chosen))
    return Grader(chosen, gamma, asked).grade(submission, kind)


def save(solution: Solution, path: str | os.PathLike[str]) -> None:
    """Write the values, Q and policy as `.npz`, `.csv` or `.json`."""
    world = solution.world
    save_tables(Path(path), world, problem_for(world, solution.settings), solution.snapshot)


def _name_of(world: object) -> str:
    """A world as the command line would be given it."""
    if isinstance(world, str | os.PathLike):
        return os.fsdecode(world)
    if isinstance(world, list | tuple | np.ndarray):
        return map_text(world)
    if isinstance(world, gymnasium.vector.VectorEnv):
        raise InputError("this is a vector of environments: give one, from gymnasium.make")
    if hasattr(world, "unwrapped"):
        raise InputError("this environment is not Gymnasium's: make it with gymnasium, not gym")
    raise InputError(
        f"a world is a name, a map, a P table or an environment, not a {type(world).__name__}"
    )


def _parsed(settings: dict[str, Any], watched: bool) -> SolverSettings:
    known = SolverSettings.__struct_fields__
    if (name := min(settings.keys() - known, default=None)) is not None:
        raise InputError(
            f"{quote(name)} is not a setting: use {', '.join(known)}, "
            "and give a world's options to bellcab.load"
        )
    return SolverSettings.parse(settings, watched)
