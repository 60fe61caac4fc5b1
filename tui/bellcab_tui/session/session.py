"""One world under one set of settings. Changing either makes a new session."""

from bellcab.game.match import Score
from bellcab_tui.session.grading import Grader
from bellcab_tui.session.playing import Playing
from bellcab_tui.session.racing import Racing
from bellcab_tui.session.setup import Setup
from bellcab_tui.session.solving import Solving
from bellcab_tui.session.watching import Watching
from bellcab_tui.session.worker import Host


class Session:
    def __init__(self, host: Host, setup: Setup, score: Score) -> None:
        self.world, self.problem, self.report = world, problem, report = setup
        self.settings = problem.settings
        start = report.snapshot() if report else problem.start()
        self.grader = Grader(host, world)
        self.solving = Solving(host, problem, self.grader, start)
        self.playing = Playing(host, world, problem, score)
        self.watching = Watching(host, world, problem, self.grader, start if report else None)
        self.racing = Racing(host, problem)
        self._parts = (self.solving, self.playing, self.watching, self.racing)

    def close(self) -> None:
        self.grader.worker.retire()
        for part in self._parts:
            part.close()
