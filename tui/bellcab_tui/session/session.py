"""One world under one set of settings. Changing either makes a new session."""

from bellcab.game.match import Score
from bellcab_tui.session.forecasts import Grader
from bellcab_tui.session.playing import Playing
from bellcab_tui.session.racing import Racing
from bellcab_tui.session.seeds import Draw
from bellcab_tui.session.setup import Setup
from bellcab_tui.session.solving import Solving
from bellcab_tui.session.watching import Watching
from bellcab_tui.session.worker import Host


class Session:
    def __init__(self, host: Host, setup: Setup, score: Score) -> None:
        self.world, self.problem, self.moment, self.report = world, problem, moment, report = setup
        self.scenario = setup.scenario
        self.settings = problem.settings
        start = report.snapshot() if report else problem.method.start(problem)
        draw = Draw.first(problem.settings.seed, moment.state)
        self.grader = Grader(host, world)
        self.solving = Solving(host, problem, self.grader, start)
        self.playing = Playing(host, world, problem, draw, score)
        self.watching = Watching(host, world, problem, draw, self.grader, start if report else None)
        self.racing = Racing(host, problem)
        self._parts = (self.solving, self.playing, self.watching, self.racing)

    def close(self) -> None:
        self.grader.worker.retire()
        for part in self._parts:
            part.close()
