"""A `design` level."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from bellcab.game.puzzles.design import BRUSHES, DesignPuzzle, edits_in
from bellcab.runs.scenario import Scenario
from bellcab.showing.numbers import count
from bellcab_tui.ui.drawing.board import Picked
from bellcab_tui.ui.keys import arrows, key
from bellcab_tui.ui.tabs.puzzles.level import IN_ANY_LEVEL, RUN, UNDO, LevelTab
from bellcab_tui.ui.tabs.tab import Hint
from bellcab_tui.ui.widgets.brushes import KEYS
from bellcab_tui.ui.widgets.level import LevelView
from bellcab_tui.ui.widgets.score import Worths
from bellcab_tui.wording.narration import Status
from bellcab_tui.wording.puzzles import after_run, odds


class DesignTab(LevelTab[DesignPuzzle]):
    TITLE = "Design"
    UNIT = "edit"
    BINDINGS: ClassVar[list[BindingType]] = [
        *arrows("move", "Move the cursor"),
        key(
            "enter",
            "edit_or_go_on",
            "Lay or lift the last brush; after a win, the next level",
        ),
        *(key(KEYS[b], f"edit({b!r})", f"Use the {b} brush") for b in BRUSHES),
        RUN,
        UNDO,
        *IN_ANY_LEVEL,
    ]

    brush = 0
    _clicked = False

    def entered(self) -> None:
        super().entered()
        self.brush = 0

    def view(self, view: LevelView) -> LevelView:
        puzzle, playthrough, trial = self.puzzle, self.playthrough, self.playthrough.trial
        world, left = (
            puzzle.edited(playthrough.answer),
            puzzle.budget - edits_in(playthrough.answer),
        )
        labels = dict.fromkeys(puzzle.visit, "flag") | {**view.labels}
        played = ~world.model.terminal
        title = ("Map", "" if playthrough.over else f"{count(left, 'edit')} left")
        view = replace(view, world=world, played=played, title=title, labels=labels)
        if trial is None or playthrough.answer != playthrough.attempt.last_run:
            return replace(view, traffic=None)
        arrows, note = tuple(trial.policy.array.tolist()), "the agent's own arrows and values"
        return replace(view, arrows=arrows, values=trial.values, note=note)

    def rules(self) -> str:
        """With those of the tiles that can be laid."""
        puzzle, answer = self.puzzle, list(self.puzzle.first_answer)
        free = (state for state in range(len(answer)) if puzzle.brushes_for(state))
        for brush, state in zip(range(len(puzzle.brushes)), free, strict=False):
            answer[state] = brush
        return odds(puzzle.edited(tuple(answer)), puzzle.gamma)

    def terms(self) -> tuple[str, ...]:
        return "it does as asked", "with par edits", "and no hint"

    def worths(self) -> Worths:
        playthrough = self.playthrough
        if playthrough.trial is None or playthrough.answer != playthrough.attempt.last_run:
            words = "It always finds the policy that earns the most. Runs are free: space shows it."
            return Worths("The agent", words=words)
        return self.worths_after_run(int(playthrough.trial.policy.array[playthrough.cursor]), "")

    def status(self) -> Status:
        attempt, trial = self.playthrough.attempt, self.playthrough.trial
        if trial is None or attempt.answer != attempt.last_run:
            brush = self.puzzle.brushes[self.brush]
            return Status("Build", f": enter lays {brush} here, or lifts it. Space runs the agent.")
        if trial.score:
            return after_run(attempt, f"It works. {count(self.puzzle.par, 'edit')} would do.")
        return after_run(attempt, f"The agent {self.puzzle.fault(trial)}.")

    def own_hints(self) -> list[Hint]:
        brushes = self.puzzle.brushes
        others = [(KEYS[brush], brush) for brush in brushes if len(brushes) > 1]
        return [
            ("down", "move"),
            ("enter", brushes[self.brush]),
            *others,
            ("space", "run"),
            ("u", "undo"),
        ]

    def as_scenario(self) -> Scenario:
        scenario = self.puzzle.level.scenario
        return Scenario(
            self.puzzle.edited(self.playthrough.answer).spec, scenario.settings, scenario.moment
        )

    def on_mouse_down(self) -> None:
        self._clicked = False

    def on_picked(self, event: Picked) -> None:
        if not self._clicked:  # not a drag
            self._clicked, self.playthrough.cursor = True, event.state
            self.action_edit(self.puzzle.brushes[self.brush])

    def action_move(self, down: int, right: int) -> None:
        self.move_cursor(down, right)

    def action_edit(self, brush: str) -> None:
        puzzle, playthrough = self.puzzle, self.playthrough
        if brush not in puzzle.brushes:
            self.news = Status(
                "Not changed", f": you have only {', '.join(puzzle.brushes)}.", "bad"
            )
            return
        self.brush = puzzle.brushes.index(brush)
        self.change(partial(puzzle.toggled, playthrough.answer, playthrough.cursor, self.brush))

    async def action_edit_or_go_on(self) -> None:
        if self.playthrough.over:
            await self.action_next_level()
        else:
            self.action_edit(self.puzzle.brushes[self.brush])

    def action_hint(self) -> None:
        if self.playthrough.over:
            return
        self.playthrough.take_hint()
        self.hinted = self.puzzle.hint(self.playthrough.answer)
        if self.hinted is None:
            self.news = Status(
                "Hint", f": {count(self.puzzle.par, 'edit')} of yours will do.", "accent"
            )
        else:
            self.playthrough.cursor, brush = self.hinted, self.puzzle.solution[self.hinted]
            self.news = Status("Hint", f": try {self.puzzle.brushes[brush]} here.", "accent")
