"""A `predict` level."""

from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from bellcab.game.puzzles.predict import RIGHT, WRONG, PredictPuzzle
from bellcab_tui.session.answering import Answering
from bellcab_tui.session.session import Session
from bellcab_tui.ui.keys import key
from bellcab_tui.ui.tabs.puzzles.level import IN_ANY_LEVEL, LevelTab
from bellcab_tui.ui.tabs.tab import Hint
from bellcab_tui.ui.widgets.inspector import Inspector
from bellcab_tui.ui.widgets.level import LevelView
from bellcab_tui.ui.widgets.scene import Scene
from bellcab_tui.ui.widgets.score import Worths
from bellcab_tui.wording.narration import Status
from bellcab_tui.wording.questions import prompt


class PredictTab(LevelTab[PredictPuzzle]):
    TITLE = "Predict"
    UNIT = "guess"
    BINDINGS: ClassVar[list[BindingType]] = [
        key(
            "enter",
            "answer",
            "Give your answer; after a win, the next level",
        ),
        *IN_ANY_LEVEL,
    ]

    answering: Answering
    _wrong = ""  # the last guess

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.inspector = Inspector()

    def compose(self) -> ComposeResult:
        yield self.card
        side = Vertical(self.score, self.worth, self.inspector, classes="side")
        yield Horizontal(self.board, side)

    def entered(self) -> None:
        super().entered()
        self.answering, self._wrong = Answering(self.puzzle.world, self.puzzle.ask), ""

    def takes(self, key: events.Key) -> bool:
        return not self.sitting.over and self.answering.take(key.key, key.character or "")

    def view(self, view: LevelView) -> LevelView:
        puzzle, over = self.puzzle, self.sitting.over
        hidden = None if over else puzzle.ask
        self.set_class(over or self.sitting.attempt.hinted, "-backup")
        self.inspector.shown = Scene(
            puzzle.world, puzzle.problem, puzzle.snapshot, puzzle.state, hidden=hidden
        )
        return replace(
            view,
            played=~puzzle.world.model.terminal,
            arrows=tuple(puzzle.snapshot.policy.tolist()) if over else None,
            values=puzzle.snapshot.values,
            hidden=None if over else puzzle.state,
            note="each cell's worth to the best driver",
        )

    def terms(self) -> tuple[str, ...]:
        return "the right answer", "first guess, no hint"

    def worths(self) -> Worths:
        words = (
            "A cell is worth what its best move pays, plus what is left of the next cell's worth."
        )
        return Worths("How", words=words)

    def status(self) -> Status:
        return prompt(self.answering, self.puzzle.question, self._wrong)

    def own_hints(self) -> list[Hint]:
        return [("enter", "answer")]

    async def action_answer(self) -> None:
        if self.sitting.over:
            await self.action_next_level()
        elif (guess := self.answering.guess()) is not None:
            self.sitting.change(RIGHT if self.puzzle.question.is_right(guess) else WRONG)
            self.sitting.judge()
            self._wrong, self.answering = (
                self.answering.text,
                Answering(self.puzzle.world, self.puzzle.ask),
            )

    def action_hint(self) -> None:
        if not self.sitting.over:
            self.sitting.take_hint()
