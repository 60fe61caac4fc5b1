"""One level, while it is being played. Levels are small, so nothing here needs a worker."""

from msgspec import structs

from bellcab.game.puzzles.fleet import fleet_of
from bellcab.game.puzzles.puzzle import Puzzle, Trial
from bellcab.game.saved import Answer, Attempt, Record
from bellcab_tui.session.keeper import Keeper
from bellcab_tui.session.traffic import FRAME, Traffic
from bellcab_tui.session.worker import Alarm, Host


class Sitting:
    def __init__(self, host: Host, keeper: Keeper, puzzle: Puzzle) -> None:
        self.host, self.keeper, self.puzzle, level = host, keeper, puzzle, puzzle.level
        self.attempt = puzzle.attempt(keeper.record_of(puzzle.name, level.day).attempt)
        if self.attempt.won and not level.day:
            self.attempt = puzzle.attempt()
        last_run = self.attempt.last_run
        self.trial: Trial | None = None if last_run is None else puzzle.trial(last_run)
        self.traffic: Traffic | None = None
        self.cursor = puzzle.state
        self.practice = False  # a daily, played again after its end
        self._before: list[tuple[Answer, int]] = []  # with the cursor, for undoing
        self._timer: Alarm | None = None

    @property
    def answer(self) -> Answer:
        return self.attempt.answer

    @property
    def moving(self) -> bool:
        return self.traffic is not None and self.traffic.moving

    @property
    def over(self) -> bool:
        """Won, or out of runs; and the cabs have stopped."""
        return self.puzzle.is_over(self.attempt) and not self.moving

    def change(self, answer: Answer) -> None:
        if answer != self.answer:
            self._before.append((self.answer, self.cursor))
            self._keep(structs.replace(self.attempt, answer=answer))

    def undo(self) -> bool:
        if not self._before:
            return False
        answer, self.cursor = self._before.pop()
        self._keep(structs.replace(self.attempt, answer=answer))
        return True

    def take_hint(self) -> None:
        self._keep(structs.replace(self.attempt, hinted=True))

    def start_again(self) -> None:
        """A daily keeps the runs that it has used, until it is over."""
        self.practice |= self.over and bool(self.puzzle.level.day)
        self.change(self.puzzle.first_answer)
        self.cursor = self.puzzle.state
        if self.practice or not self.puzzle.level.day:
            self.trial = self.traffic = None
            self._keep(self.puzzle.attempt())

    def judge(self, answer: Answer | None = None) -> Trial:
        self.trial = trial = self.puzzle.trial(answer or self.answer)
        self._keep(self.puzzle.after_run(self.attempt, trial))
        return trial

    def run(self, answer: Answer | None = None) -> None:
        """Judge the answer, and send out the cabs. After the end, another may be tried for free."""
        self._show(Traffic(fleet_of(self.judge(answer), self.puzzle.start)))

    def skip(self) -> None:
        if self.traffic:
            self._show(Traffic(self.traffic.fleet, self.traffic.last_frame))

    def _show(self, traffic: Traffic) -> None:
        def advance() -> None:
            if self.traffic is traffic:
                self._show(Traffic(traffic.fleet, traffic.frame + 1))

        if self._timer:
            self._timer.cancel()
        self.traffic = traffic
        self._timer = self.host.later(FRAME, advance) if traffic.moving else None
        self.host.repaint()

    def _keep(self, attempt: Attempt) -> None:
        changed, self.attempt, level = attempt != self.attempt, attempt, self.puzzle.level
        if changed and not self.practice:
            record = Record(self.puzzle.stars(attempt), max(attempt.scores, default=None), attempt)
            self.keeper.keep_record(self.puzzle.name, level.day, record)
