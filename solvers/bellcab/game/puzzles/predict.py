"""`predict`: the player works out one hidden value, or the best action."""

import math
from functools import cached_property

from msgspec import structs

from bellcab.game.puzzles.level import Level
from bellcab.game.puzzles.puzzle import Puzzle, Trial, cannot_be_won
from bellcab.game.questions import Ask, Question
from bellcab.game.saved import Answer, Attempt
from bellcab.parsing import parse
from bellcab.solving.explain import explain_backup
from bellcab.solving.snapshot import Snapshot, exact_snapshot

WRONG, RIGHT = (0,), (1,)


class PredictPuzzle(Puzzle):
    """It asks about V* in the level's `state`. An answer is WRONG or RIGHT: see `Question`."""

    ONE_START = True
    first_answer, choices = WRONG, 2

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.ask: Ask = parse("ask", level.terms.get("ask", "value"), Ask)

    @cached_property
    def snapshot(self) -> Snapshot:
        return exact_snapshot(self.problem.optimum)

    @cached_property
    def question(self) -> Question:
        now = self.snapshot
        return Question(self.ask, explain_backup(self.problem, now, self.state, now.values))

    def trial(self, answer: Answer) -> Trial:
        return Trial.of_optimum(100 * (answer == RIGHT), self.world, self.problem.optimum)

    def after_run(self, attempt: Attempt, trial: Trial) -> Attempt:
        """Each wrong guess counts."""
        return super().after_run(structs.replace(attempt, last_run=None), trial)

    @property
    def par(self) -> int:
        backup = self.question.backup
        if not math.isfinite(backup.value):
            raise cannot_be_won(f"the value of state {self.state} is infinite: lower gamma")
        if self.ask == "action" and backup.best.all():
            raise cannot_be_won(f"all actions tie in state {self.state}: ask about another")
        return 1
