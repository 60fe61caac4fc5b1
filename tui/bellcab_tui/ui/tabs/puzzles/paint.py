"""A `paint` level."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from textual.binding import BindingType

from bellcab.game.puzzles.paint import PaintPuzzle
from bellcab.mdp.arrays import Floats
from bellcab.showing.numbers import count
from bellcab.worlds.notation.toml import WAYS
from bellcab_tui.ui.drawing.board import Picked
from bellcab_tui.ui.keys import arrows, key
from bellcab_tui.ui.tabs.puzzles.level import IN_ANY_LEVEL, RUN, UNDO, LevelTab
from bellcab_tui.ui.tabs.tab import Hint
from bellcab_tui.ui.widgets.level import LevelView, slices_of
from bellcab_tui.ui.widgets.score import Worths
from bellcab_tui.wording.narration import Status
from bellcab_tui.wording.puzzles import after_run, odds


class PaintTab(LevelTab[PaintPuzzle]):
    TITLE = "Paint"
    BINDINGS: ClassVar[list[BindingType]] = [
        *arrows("arrow", "Paint an arrow, and move"),
        *(
            key(f"shift+{name}", f"look{way}", f"Move {name} without painting")
            for name, way in WAYS.items()
        ),
        key("enter", "pen", "Lift or lower the pen; after a win, the next level"),
        key("p", "paint_key('p')", "Paint a pick-up"),
        key("d", "paint_key('d')", "Paint a drop-off"),
        key("x delete backspace", "clear", "Put the cell back as it was at first"),
        key("tab", "next_map", "The next map, in a Taxi level"),
        RUN,
        UNDO,
        key("c", "copy", "Copy a finished daily's line"),
        *IN_ANY_LEVEL,
    ]

    pen_down = True
    _dragged: int | None = None  # the state that the mouse was last over, with its button down

    def entered(self) -> None:
        super().entered()
        self.pen_down = self.puzzle.arrows_used(self.puzzle.obvious) > 0  # else it is to be mended

    def view(self, view: LevelView) -> LevelView:
        puzzle, playthrough = self.puzzle, self.playthrough
        before = playthrough.attempt.last_run or puzzle.first_answer
        fresh = frozenset(np.flatnonzero(np.not_equal(playthrough.answer, before)).tolist())
        detail = "" if playthrough.over else "pen down" if self.pen_down else "pen up"
        if puzzle.most_arrows and detail:
            left = puzzle.most_arrows - puzzle.arrows_used(playthrough.answer)
            detail += f" · {count(left, 'arrow')} left"
        whose = "to the best driver" if self.puzzle.fog else "in your last run"
        labels = dict.fromkeys(np.flatnonzero(puzzle.locked).tolist(), "lock") | {**view.labels}
        return replace(
            view,
            title=("Map", detail),
            arrows=playthrough.answer,
            fresh=fresh,
            values=self._values,
            labels=labels,
            fog=self._foggy,
            note="" if self._values is None else f"each cell's worth {whose}",
        )

    def rules(self) -> str:
        return odds(self.puzzle.world, self.puzzle.gamma, "tiles" * self._foggy)

    def worths(self) -> Worths:
        playthrough = self.playthrough
        if self._foggy:
            return Worths("In fog", words="The numbers are exact. Which neighbour is worth most?")
        if playthrough.trial is None:
            words = "In a cell with no arrow, a cab acts at random. After a run you will see here "
            return Worths("This cell", words=words + "what each arrow is worth.")
        words = "…if cabs took it once, and then drove as in your last run."
        worths = self.worths_after_run(playthrough.answer[playthrough.cursor], words)
        return worths._replace(clickable=True)

    def status(self) -> Status:
        attempt = self.playthrough.attempt
        if attempt.answer == attempt.last_run:
            advice = "Look for better arrows" + "; enter lifts the pen" * self.pen_down + "."
            return after_run(attempt, advice)
        if self.pen_down:
            return Status("Pen down", ": an arrow key paints and moves. Space sends out the cabs.")
        return Status("Pen up", ": arrow keys move, and enter lowers the pen. Space runs the cabs.")

    def own_hints(self) -> list[Hint]:
        acts = [(a.key, a.name.partition("-")[0]) for a in self.puzzle.world.actions if a.key]
        pen = ("enter", "pen")
        moving = ("down", "paint" if self.pen_down else "move")
        return [moving, pen, ("space", "run"), *acts, *[("tab", "map")] * bool(acts), ("u", "undo")]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "copy" or bool(self.playthrough.over and self.puzzle.level.day)

    def on_mouse_down(self) -> None:
        self._dragged = None

    def on_picked(self, event: Picked) -> None:
        """A click moves the cursor; a drag paints, cell by cell."""
        layout, last = self.puzzle.layout, self._dragged
        there = layout.locate(event.state)
        while (
            last is not None
            and (here := layout.locate(last)).slice == there.slice
            and here != there
        ):
            down, right = there.row - here.row, there.column - here.column
            way = (int(np.sign(down)), 0) if abs(down) > abs(right) else (0, int(np.sign(right)))
            self.playthrough.cursor = last
            self.action_paint_here(self._heading_for(way))
            self.move_cursor(*way)
            last = self.playthrough.cursor
        self._dragged = self.playthrough.cursor = event.state

    def action_arrow(self, down: int, right: int) -> None:
        if (
            self.pen_down
            and not self.playthrough.over
            and self.puzzle.paintable[self.playthrough.cursor]
        ):
            self._paint_and_follow(self._heading_for((down, right)))
        else:
            self.move_cursor(down, right)

    def action_look(self, down: int, right: int) -> None:
        self.move_cursor(down, right)

    def action_paint_key(self, key: str) -> None:
        for number, action in enumerate(self.puzzle.world.actions):
            if action.key == key and not self.playthrough.over:
                self._paint_and_follow(number)

    def action_paint_here(self, action: int) -> bool:
        playthrough = self.playthrough
        return self.change(
            partial(self.puzzle.painted, playthrough.answer, playthrough.cursor, action)
        )

    def action_clear(self) -> None:
        self.action_paint_here(self.puzzle.first_answer[self.playthrough.cursor])

    async def action_pen(self) -> None:
        self.pen_down = not self.pen_down
        if self.playthrough.over:
            await self.action_next_level()

    def action_next_map(self) -> None:
        layout = self.puzzle.layout
        here, slices = layout.locate(self.playthrough.cursor), slices_of(layout, self.puzzle.played)
        after = next((each for each in slices if each > here.slice), slices[0])
        self.playthrough.cursor = layout.state_at(here._replace(slice=after))

    def action_hint(self) -> None:
        if self.playthrough.over:
            return
        self.playthrough.take_hint()
        self.hinted = self.puzzle.hint(self.playthrough.answer)
        if self.hinted is None:
            self.news = Status("Hint", ": nothing is lost anywhere. Run it.", "accent")
        else:
            self.playthrough.cursor = self.hinted
            best = self.puzzle.world.actions[
                self.puzzle.problem.optimum.policy.array[self.hinted]
            ].name
            words = f": you lose the most here. Once the rest is right, {best} is best."
            self.news = Status("Hint", words, "accent")

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.playthrough.share_line)
        self.news = Status("Copied", ", if your terminal allows it. It is printed when you quit.")

    @property
    def _foggy(self) -> bool:
        return self.puzzle.fog and not self.playthrough.over

    @property
    def _values(self) -> Floats | None:
        if self.puzzle.fog:
            return self.puzzle.problem.optimum.values
        return self.playthrough.trial.values if self.playthrough.trial else None

    def _heading_for(self, way: tuple[int, int]) -> int:
        return [action.heading for action in self.puzzle.world.actions].index(way)

    def _paint_and_follow(self, action: int) -> None:
        """The cursor goes where the cab is meant to, and on through any jump."""
        puzzle, state = self.puzzle, self.playthrough.cursor
        if not self.action_paint_here(action) and not puzzle.locked[state]:
            return
        for _ in puzzle.played:
            _, after, _, done = puzzle.world.meant(state, action)
            if puzzle.played[after] or puzzle.layout.n_slices == 1:  # no map follows a delivery
                state = after
            if done or puzzle.paintable[state] or not puzzle.played[state]:
                break
        self.playthrough.cursor = state
