"""From the arguments that were given to what they stand for."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from bellcab.errors import InputError
from bellcab.mdp.policy import Policy
from bellcab.parsing import assignments
from bellcab.runs.scenario import Scenario
from bellcab.worlds.catalog import NAMED
from bellcab.worlds.world import World

if TYPE_CHECKING:
    from bellcab.checking.report import Report
    from bellcab.checking.submissions import Grader

Given = dict[str, Any]


def graded(file: str, given: Given) -> "Report":
    # Only a table to check needs these, and the app launches sooner without them.
    from bellcab.checking.submissions import world_for
    from bellcab.files.reading import read_submission

    name, spec = given.get("world"), scenario_of(given, watched=False).world
    if file in NAMED and name and not Path(file).exists():
        raise InputError(f"the file comes first: bellcab check {name} {file}")
    submission = read_submission(Path(file))
    world = world_for(submission, name, spec.options, spec.seed)
    terms = {} if "load" in given else given  # in the app, θ is for going on from it
    return grader_for(world, given.get("gamma"), terms).grade(submission, given.get("kind"))


def grader_for(world: World, gamma: float | None, terms: Given) -> "Grader":
    from bellcab.checking.submissions import Grader
    from bellcab.checking.terms import Assignment

    return Grader(world, gamma, Assignment.parse(terms, policy_in(terms, world)))


def policy_in(given: Given, world: World) -> Policy | None:
    if "policy" not in given:
        return None
    from bellcab.checking.submissions import given_policy

    return given_policy(given["policy"], world)


def scenario_of(given: Given, watched: bool = True) -> Scenario:
    return Scenario.parse(given | {"options": assignments(given.get("set", []))}, watched)
