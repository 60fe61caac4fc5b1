"""The commands that open the app. They stand apart so that it need not wait for the others."""

import gc
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from bellcab.errors import InputError
from bellcab.game.lessons import Lesson, load_lesson, shipped_lessons
from bellcab.progress import listening
from bellcab.runs.scenario import Scenario
from bellcab_tui.cli.given import Given, graded, policy_in, scenario_of
from bellcab_tui.cli.output import Output
from bellcab_tui.session.setup import Setup

if TYPE_CHECKING:
    from bellcab.game.puzzles.puzzle import Puzzle


def lesson(given: Given, output: Output) -> int:
    if "lesson" not in given:
        from bellcab.game.saved import load_progress
        from bellcab_tui.cli.summaries import lessons

        output.say(*lessons(shipped_lessons(), load_progress()[0].lessons))
        return 0
    chosen, setup = load_lesson(given["lesson"]), None
    # Every stop is tried now, and the first last, so that none fails in front of a class.
    for number, stop in reversed(list(enumerate(chosen.stops, 1))):
        try:
            setup = Setup.of(stop.scenario, may_import=False, known=setup and setup.world)
        except InputError as error:
            raise InputError(f"stop {number} of the lesson: {error}") from None
    assert setup
    return launch_app(setup, output, chosen)


def open_app(given: Given, output: Output) -> int:
    with listening(output.progress):
        if "load" in given and "policy" in given:
            raise InputError("--load goes on from your table: leave it out, or --policy")
        if "load" in given:
            if Scenario.parse(given).settings.learns:
                raise InputError("a learner starts from zeros: leave out --load, or its options")
            report = graded(given["load"], given)
            world = replace(report.world, notes=report.notes)
            found = {"world": world.name, "options": world.spec.options, "seed": world.spec.seed}
            scenario = Scenario.parse(given | found | {"gamma": report.gamma})
            setup = Setup.of(scenario, may_import=False, known=world)._replace(report=report)
        elif "kind" in given:
            raise InputError("--kind says what the table of --load is: give --load FILE too")
        else:
            setup = Setup.of(scenario_of(given), may_import=True)
        setup = setup._replace(problem=setup.problem.following(policy_in(given, setup.world)))
    return launch_app(setup, output)


def launch_app(
    setup: Setup, output: Output, lesson: Lesson | None = None, puzzle: "Puzzle | None" = None
) -> int:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout and sys.stdout.isatty()):
        raise InputError("the app needs a terminal: without one, use `bellcab solve`")
    gc.disable()  # until the app is imported: see `launch`
    from bellcab_tui.ui.launch import launch

    output.clear_progress()
    launch(setup, lesson, output.ascii_only, puzzle)
