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
        yield Horizontal(self.board, Vertical(self.inspector, classes="side"))

    def entered(self) -> None:
        super().entered()
        self.answering, self._wrong = (
            Answering(self.puzzle.world, self.puzzle.ask, self.puzzle.state),
            "",
        )

    def takes(self, key: events.Key) -> bool:
        self.news = None
        return not self.playthrough.over and self.answering.take(key.key, key.character or "")

    def view(self, view: LevelView) -> LevelView:
        puzzle, over = self.puzzle, self.playthrough.over
        hidden = None if over else puzzle.ask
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

    def status(self) -> Status:
        return prompt(self.answering, self.puzzle.question, self._wrong)

    def own_hints(self) -> list[Hint]:
        return [("enter", "answer")]

    async def action_answer(self) -> None:
        if self.playthrough.over:
            await self.action_next_level()
        elif (guess := self.answering.guess()) is not None:
            self.playthrough.change(RIGHT if self.puzzle.question.is_right(guess) else WRONG)
            self.playthrough.judge()
            self._wrong, self.answering = (
                self.answering.text,
                Answering(self.puzzle.world, self.puzzle.ask, self.puzzle.state),
            )

    def action_hint(self) -> None:
        if not self.playthrough.over:
            self.playthrough.take_hint()
            backup, actions = self.puzzle.question.backup, self.puzzle.world.actions
            best, worst = (actions[int(a)].name for a in (backup.q.argmax(), backup.q.argmin()))
            words = (
                f": the best move is {best}."
                if self.puzzle.ask == "value"
                else f": it is not {worst}."
            )
            self.news = Status("Hint", words, "accent")
