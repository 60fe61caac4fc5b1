"""A `dial` level."""

from dataclasses import replace
from typing import ClassVar

from msgspec import structs
from textual.app import ComposeResult
from textual.binding import BindingType

from bellcab.game.puzzles.dial import NOTCHES, DialPuzzle
from bellcab.runs.scenario import Scenario
from bellcab.showing.numbers import brief
from bellcab_tui.session.session import Session
from bellcab_tui.ui.keys import key
from bellcab_tui.ui.tabs.puzzles.level import IN_ANY_LEVEL, RUN, LevelTab
from bellcab_tui.ui.tabs.tab import Hint
from bellcab_tui.ui.widgets.controls import Scrubbed
from bellcab_tui.ui.widgets.level import LevelView
from bellcab_tui.ui.widgets.mark import MarkPanel, Marks
from bellcab_tui.ui.widgets.score import Worths
from bellcab_tui.wording.narration import Status
from bellcab_tui.wording.puzzles import after_run, odds

NAMES = {"gamma": "γ", "step_reward": "step reward"}


class DialTab(LevelTab[DialPuzzle]):
    TITLE = "Dial"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right l )", "move_mark(1)", "Move the mark up a notch"),
        key("left h (", "move_mark(-1)", "Move the mark down a notch"),
        key("up k shift+right", "move_mark(10)", "Move the mark up ten notches"),
        key("down j shift+left", "move_mark(-10)", "Move the mark down ten notches"),
        RUN,
        key("enter", "run_or_go_on", "Send out the cabs; after a win, the next level"),
        *IN_ANY_LEVEL,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.dial = MarkPanel()
        self._tried: dict[int, str] = {}
        self._turned_to: int | None = None  # after a win, the dial turns freely

    @property
    def mark(self) -> int:
        return self.playthrough.answer[0] if self._turned_to is None else self._turned_to

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self.dial

    def entered(self) -> None:
        super().entered()
        self._tried, self._turned_to = {}, None

    def view(self, view: LevelView) -> LevelView:
        puzzle, trial, attempt = self.puzzle, self.playthrough.trial, self.playthrough.attempt
        found = (puzzle.breakpoint, brief(puzzle.reading(puzzle.breakpoint)))
        self.dial.shown = Marks(
            self._reading(self.mark),
            (brief(puzzle.range.low), brief(puzzle.range.high)),
            self.mark,
            tuple(self._tried.items()),
            puzzle.hint() if attempt.hinted else None,
            found if self.playthrough.over else None,
        )
        if trial is None or attempt.last_run is None:
            return view
        at = attempt.last_run[0] if self._turned_to is None else self._turned_to
        title = ("Map", f"the agent at {self._reading(at)}")
        arrows = tuple(trial.policy.array.tolist())
        return replace(view, world=trial.world, title=title, arrows=arrows, values=trial.values)

    def rules(self) -> str:
        return odds(self.puzzle.world, self.puzzle.gamma, self.puzzle.range.name)

    def terms(self) -> tuple[str, ...]:
        return "within 5 notches", "within 1 notch", super().terms()[2]

    def worths(self) -> Worths:
        if self.playthrough.trial is None:
            words = "Run it, and see how close the choice is at the marked cell."
            return Worths("The choice", words=words)
        return self.worths_after_run(self._choice(), "It changes its mind where the best two meet.")

    def status(self) -> Status:
        attempt = self.playthrough.attempt
        if attempt.answer != attempt.last_run:
            return Status("Move your mark", ": left and right by a notch, up and down by ten.")
        side = "higher up" if self.mark < self.puzzle.breakpoint else "lower down"
        did = self.puzzle.world.actions[self._choice()].name
        return after_run(attempt, f"Here the agent goes {did}: it changes its mind {side}.")

    def own_hints(self) -> list[Hint]:
        return [("down", "move the mark"), ("space", "run")]

    def hints(self) -> list[Hint]:
        return [("down", "turn the dial")] * self.playthrough.over + super().hints()

    def as_scenario(self) -> Scenario:
        (world, gamma), scenario = self.puzzle.at(self.mark), self.puzzle.level.scenario
        return Scenario(
            world.spec, structs.replace(scenario.settings, gamma=gamma), scenario.moment
        )

    def on_scrubbed(self, event: Scrubbed) -> None:
        self.action_move_mark(event.index - self.mark)

    def action_move_mark(self, notches: int) -> None:
        playthrough, mark = self.playthrough, min(max(self.mark + notches, 0), NOTCHES)
        if playthrough.over:
            self._turned_to, playthrough.traffic, playthrough.trial = (
                mark,
                None,
                self.puzzle.trial((mark,)),
            )
        else:
            playthrough.change((mark,))

    def action_run(self) -> None:
        self.playthrough.run((self.mark,))
        self._tried[self.mark] = self.puzzle.world.actions[self._choice()].sign

    async def action_run_or_go_on(self) -> None:
        if self.playthrough.over:
            await self.action_next_level()
        else:
            self.action_run()

    def action_hint(self) -> None:
        if not self.playthrough.over:
            self.playthrough.take_hint()
            low, high = (brief(self.puzzle.reading(end)) for end in self.puzzle.hint())
            self.news = Status("Hint", f": it is between {low} and {high}.", "accent")

    def _choice(self) -> int:
        assert self.playthrough.trial
        return int(self.playthrough.trial.policy.array[self.puzzle.state])

    def _reading(self, notch: int) -> str:
        name = self.puzzle.range.name
        return f"{NAMES.get(name, name)} = {brief(self.puzzle.reading(notch))}"
