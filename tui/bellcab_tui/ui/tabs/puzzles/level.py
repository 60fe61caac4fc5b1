"""What the four kinds of level share: the card, the board, the score, and running the cabs."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from bellcab.errors import InputError
from bellcab.game.puzzles.level import campaign
from bellcab.game.puzzles.paint import DAILY_RUNS
from bellcab.game.puzzles.puzzle import Puzzle
from bellcab.game.saved import Answer
from bellcab.runs.scenario import Scenario
from bellcab.showing.numbers import count
from bellcab.worlds.layout import Place
from bellcab_tui.session.playthrough import Playthrough
from bellcab_tui.session.session import Session
from bellcab_tui.ui.keys import key
from bellcab_tui.ui.tabs.puzzles.puzzles import NO_WORLD, puzzle_at
from bellcab_tui.ui.tabs.tab import BaseTab, Hint
from bellcab_tui.ui.widgets.campaign import Card, LevelCard
from bellcab_tui.ui.widgets.level import LevelBoard, LevelView
from bellcab_tui.ui.widgets.score import CABS, ScorePanel, Standing, WorthPanel, Worths
from bellcab_tui.wording.narration import Status
from bellcab_tui.wording.puzzles import odds, result, stars

if TYPE_CHECKING:
    from bellcab_tui.ui.app import BellcabApp

P = TypeVar("P", bound=Puzzle)
RUN = key("space", "run", "Send out the cabs; any key skips them")
UNDO = key("u", "undo", "Undo")
IN_ANY_LEVEL = [
    key("t", "hint", "Take a hint, which costs the third star"),
    key("r", "start_again", "Start the level again"),
    key("n", "next_level", "The next level"),
    key("s", "solve", "Open this map in Solve"),
    key("escape", "screen.show_tab('puzzles')", "Back to the list of levels"),
]


class LevelTab(BaseTab, Generic[P]):
    PART_OF = "puzzles"
    TAKES_OVER = NO_WORLD
    UNIT = "run"  # what par counts

    app: "BellcabApp"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.card, self.board = LevelCard(), LevelBoard()
        self.score, self.worth = ScorePanel(), WorthPanel()
        self.news: Status | None = None  # until the next key
        self.hinted: int | None = None  # the state that a hint points at

    @property
    def playthrough(self) -> Playthrough:
        assert self.app.playthrough
        return self.app.playthrough

    @property
    def puzzle(self) -> P:
        return cast(P, self.playthrough.puzzle)

    @property
    def heading(self) -> tuple[str, bool]:
        return self.puzzle.level.chapter or "Puzzles", False

    def compose(self) -> ComposeResult:
        yield self.card
        yield Horizontal(self.board, Vertical(self.score, self.worth, classes="side"))

    # What each kind says for itself.

    def view(self, view: LevelView) -> LevelView:
        """The board, given the bare one."""
        raise NotImplementedError

    def status(self) -> Status:
        """While the level is neither running nor over."""
        raise NotImplementedError

    def own_hints(self) -> list[Hint]:
        raise NotImplementedError

    def worths(self) -> Worths | None:
        return None

    def terms(self) -> tuple[str, ...]:
        """For each star."""
        first = [f"score {self.puzzle.first_star}"] * (self.puzzle.first_star < 100)
        return *first, "score 100", "in par, no hint"

    def rules(self) -> str:
        return odds(self.puzzle.world, self.puzzle.gamma)

    def as_scenario(self) -> Scenario:
        return self.puzzle.level.scenario

    # What they share.

    def entered(self) -> None:
        self.news = self.hinted = None

    def left(self) -> None:
        self.playthrough.skip()

    def takes(self, key: events.Key) -> bool:
        moving, self.news = self.playthrough.moving, None
        self.playthrough.skip()
        return moving and key.key not in ("q", "ctrl+c", "ctrl+z")

    def on_mouse_down(self) -> None:
        self.news = None
        self.playthrough.skip()

    def catch_up(self) -> Status:
        playthrough, puzzle = self.playthrough, self.puzzle
        labels = {} if self.hinted is None else {self.hinted: "hint"}
        bare = LevelView(
            puzzle.world, puzzle.played, playthrough.cursor, ("Map", ""), labels=labels
        )
        view = self.view(replace(bare, traffic=playthrough.traffic))
        if playthrough.moving:
            view = replace(view, cursor=False, values=view.values if view.fog else None, note="")
        self.board.shown, self.card.card, self.score.shown = view, self._card(), self._standing()
        self.worth.shown = CABS if playthrough.moving else self.worths()
        if playthrough.moving:
            return Status("A hundred cabs are out", ", in the true proportions. Any key skips.")
        if self.news:
            return self.news
        return result(puzzle, playthrough.attempt, self.UNIT) if playthrough.over else self.status()

    def hints(self) -> list[Hint]:
        if self.playthrough.over:
            return [("enter", "next"), ("s", "Solve"), ("r", "again"), ("escape", "levels")]
        return [*self.own_hints(), ("escape", "levels"), ("t", "hint"), ("r", "again")]

    def change(self, make: Callable[[], Answer]) -> bool:
        """Change the answer, unless the level is over or does not allow it, which is then said."""
        try:
            if not self.playthrough.over:
                self.playthrough.change(make())
        except InputError as error:
            self.news = Status("Not changed", f": {error}.", "bad")
        return self.news is None

    def move_cursor(self, down: int, right: int) -> None:
        layout = self.puzzle.layout
        slice_, row, column = layout.locate(self.playthrough.cursor)
        if 0 <= row + down < layout.rows and 0 <= column + right < layout.columns:
            self.playthrough.cursor = layout.state_at(Place(slice_, row + down, column + right))

    def worths_after_run(self, chosen: int, words: str) -> Worths:
        """For the cursor's cell."""
        trial, state = self.playthrough.trial, self.playthrough.cursor
        assert trial
        if trial.world.model.terminal[state] or not self.puzzle.played[state]:
            return Worths(
                "This cell", words="No cab ever has a choice to make here, so it needs no arrow."
            )
        q = trial.q[:, state]
        return Worths("Each arrow's worth", trial.world.actions, tuple(q.tolist()), chosen, words)

    def action_run(self) -> None:
        self.hinted = None
        self.playthrough.run()
        if not self.puzzle.played[
            self.playthrough.cursor
        ]:  # such as the exit: there is nothing to see
            self.playthrough.cursor = self.puzzle.state

    def action_undo(self) -> None:
        if not (self.playthrough.over or self.playthrough.undo()):
            self.news = Status("Not changed", ": there is nothing to undo.", "bad")

    def action_start_again(self) -> None:
        self.playthrough.start_again()
        self.entered()

    async def action_next_level(self) -> None:
        if number := self._number():
            await self.app.play(puzzle_at(number))
        else:
            await self.app.main.action_show_tab("puzzles")

    def action_solve(self) -> None:
        def opened() -> None:
            self.app.call_next(self.app.main.action_show_tab, "solve")

        if self.puzzle.level.day and not (self.playthrough.over or self.playthrough.practice):
            self.news = Status("Not yet", ": Solve would give the daily away.", "bad")
            return
        if not self.playthrough.over:  # Solve has the answer
            self.playthrough.take_hint()
        self.app.open(self.as_scenario(), may_import=False, opened=opened)

    def _number(self) -> int:
        """In the campaign, from 1; or 0."""
        return next(
            (n for n, name in enumerate(campaign(), 1) if name == self.puzzle.level.name), 0
        )

    def _card(self) -> Card:
        playthrough, level, number = self.playthrough, self.puzzle.level, self._number()
        title = f"{number} · " * bool(number) + level.title + " · practice" * playthrough.practice
        if not playthrough.over:
            return Card(title, level.brief, self.rules())
        onward = ("enter", "next level" if number else "the levels", "next_level")
        links = [onward, ("s", "this map in Solve", "solve"), ("r", "play again", "start_again")]
        idea = level.idea or "Nothing does better than your answer."
        if level.day and not playthrough.practice:
            line = playthrough.share_line
            idea, links = f"{line}   {idea}", [("c", "copy the line", "copy"), *links]
        return Card(
            f"{stars(self.puzzle.stars(playthrough.attempt))} {title}", idea, "", tuple(links), True
        )

    def _standing(self) -> Standing:
        playthrough, puzzle = self.playthrough, self.puzzle
        scores = playthrough.attempt.scores
        runs = f"Run {len(scores)}" + f" of {DAILY_RUNS}" * bool(puzzle.level.day)
        par = (
            f"par {puzzle.par}"
            if scores and self.UNIT == "run"
            else f"par {count(puzzle.par, self.UNIT)}"
        )
        title, earned = (runs if scores else "Stars", par), puzzle.stars(playthrough.attempt)
        return Standing(
            title, scores, earned, self.terms(), playthrough.traffic, playthrough.attempt.hinted
        )
