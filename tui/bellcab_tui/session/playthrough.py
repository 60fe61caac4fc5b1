"""One level, while it is being played. Levels are small, so nothing here needs a worker."""

from msgspec import structs

from bellcab.game.puzzles.daily import share_line
from bellcab.game.puzzles.fleet import fleet_of
from bellcab.game.puzzles.puzzle import Puzzle, Trial
from bellcab.game.saved import Answer, Attempt, Record
from bellcab_tui.session.progress_store import ProgressStore
from bellcab_tui.session.traffic import FRAME, Traffic
from bellcab_tui.session.worker import Alarm, Host


class Playthrough:
    def __init__(self, host: Host, store: ProgressStore, puzzle: Puzzle) -> None:
        self.host, self.store, self.puzzle, level = host, store, puzzle, puzzle.level
        self.attempt = self._saved_attempt()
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

    @property
    def share_line(self) -> str:
        """Of a daily that is over; otherwise empty."""
        day, saved = self.puzzle.level.day, self._saved_attempt()
        return share_line(day, saved) if day and self.puzzle.is_over(saved) else ""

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
        """Runs and hints stay spent until the level is over."""
        if self.over:
            self.practice = bool(self.puzzle.level.day)
            self.trial, self.traffic, self._before = None, None, []
            self._keep(self.puzzle.attempt())
        self.change(self.puzzle.first_answer)
        self.cursor = self.puzzle.state

    def judge(self, answer: Answer | None = None) -> Trial:
        if self.puzzle.level.day and not self.practice:  # another copy may have used some runs
            self.store.refresh()
            saved = self._saved_attempt()
            if len(saved.scores) > len(self.attempt.scores):
                self.attempt = structs.replace(saved, answer=self.answer)
        self.trial = trial = self.puzzle.trial(answer or self.answer)
        self._keep(self.puzzle.after_run(self.attempt, trial))
        return trial

    def run(self, answer: Answer | None = None) -> None:
        """Judge the answer, and send out the cabs. After the end, another may be tried for free."""
        self._show(Traffic(fleet_of(self.judge(answer), self.puzzle.start)))

    def skip(self) -> None:
        if self.traffic:
            self._show(Traffic(self.traffic.fleet, self.traffic.last_frame))

    def _saved_attempt(self) -> Attempt:
        puzzle = self.puzzle
        return puzzle.attempt(self.store.record_of(puzzle.name, puzzle.level.day).attempt)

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
            self.store.keep_record(self.puzzle.name, level.day, record)
