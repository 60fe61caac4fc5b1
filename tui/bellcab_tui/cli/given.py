"""From the arguments that were given to what they stand for."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from bellcab.errors import InputError
from bellcab.parsing import assignments
from bellcab.runs.scenario import Scenario
from bellcab.worlds.catalog import NAMED

if TYPE_CHECKING:
    from bellcab.checking.report import Report

Given = dict[str, Any]


def graded(file: str, given: Given) -> "Report":
    # Only a table to check needs these, and the app launches sooner without them.
    from bellcab.checking.submissions import check_submission, world_for
    from bellcab.files.reading import read_submission

    name, scenario = given.get("world"), scenario_of(given, watched="load" in given)
    if file in NAMED and name and not Path(file).exists():
        raise InputError(f"the file comes first: bellcab check {name} {file}")
    submission = read_submission(Path(file))
    world = world_for(submission, name, scenario.world.options, scenario.world.seed)
    return check_submission(
        submission,
        world,
        scenario.settings.gamma,
        given.get("kind"),
        None if "load" in given else given.get("epsilon"),
    )


def scenario_of(given: Given, watched: bool = True) -> Scenario:
    return Scenario.parse(given | {"options": assignments(given.get("set", []))}, watched)
