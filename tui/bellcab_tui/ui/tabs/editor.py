"""The editor: paint the map while it is being solved."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from bellcab.errors import InputError
from bellcab.worlds.drafts import COLUMN, ROW, Cell, Draft, TileDraft
from bellcab.worlds.layout import Place
from bellcab_tui.session.session import Session
from bellcab_tui.session.solving import Frame
from bellcab_tui.ui.drawing.board import Picked
from bellcab_tui.ui.keys import DIALS, LOOKING, arrows, key
from bellcab_tui.ui.tabs.dialled import DialledTab
from bellcab_tui.ui.tabs.tab import Hint
from bellcab_tui.ui.widgets.brushes import KEYS, Brushes, Toolbox
from bellcab_tui.ui.widgets.scene import Journey
from bellcab_tui.wording.narration import Status, narrate

GREETING = Status("Editing", ": a brush's key paints at the cursor. Or drag the mouse.")


class EditorTab(DialledTab):
    TITLE = "Editor"
    PART_OF = "solve"
    TAKES_OVER = frozenset({"open_settings", "open_worlds", "leave_lesson", "save"})
    BINDINGS: ClassVar[list[BindingType]] = [
        *arrows("move", "Move the cursor"),
        key("f . delete", "paint('floor')", "Paint floor; on a Taxi map, clear the stand or wall"),
        key("w #", "paint('wall')", "Paint a wall; on a Taxi map, to the east"),
        key("o", "paint('hole')", "Paint a hole"),
        key("i ~", "paint('ice')", "Paint ice"),
        key("c $", "paint('coin')", "Paint a coin"),
        key("e", "paint('exit')", "Paint an exit"),
        key("s", "paint('start')", "Move the start here; on a Taxi map, add a stand"),
        key("enter space", "paint()", "Paint with the last brush"),
        key("+", "change_reward(1)", "Raise the exit's reward"),
        key("-", "change_reward(-1)", "Lower the exit's reward"),
        key("=", "ask_for_reward", "Type the exit's reward"),
        key("] shift+right", "add_line(1, 1)", "Add a column to the right"),
        key("shift+left", "add_line(1, 0)", "Add a column to the left"),
        key("} shift+down", "add_line(0, 1)", "Add a row below"),
        key("shift+up", "add_line(0, 0)", "Add a row above"),
        key("[", "remove_line(1)", "Remove this column"),
        key("{", "remove_line(0)", "Remove this row"),
        key("u", "undo", "Undo"),
        key("y ctrl+y", "redo", "Redo"),
        key("ctrl+s", "save_map", "Save the map to a new file"),
        key("p", "save_level", "Save the map as a puzzle to paint"),
        *DIALS,
        key("end", "finish", "Finish: to convergence at full speed"),
        key("home", "restart", "Back to the moment of the last edit"),
        LOOKING[0],
        key("escape m", "screen.show_tab('solve')", "Leave the editor"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.brushes, self.brush = Brushes(), "wall"
        self.cell = Cell(0, 0)  # in the latest draft, which the session may not have yet
        self._news: Status | None = None  # until the next thing that the user does
        self._stroke: list[Cell] = []  # where the mouse has been since its button went down
        self._stroke_from: Draft | None = None

    def compose(self) -> ComposeResult:
        yield self.boards
        yield Horizontal(self.controls, self.brushes, classes="lower")

    def begin(self, session: Session) -> None:
        super().begin(session)
        self._news = None if self._news is GREETING else self._news

    def entered(self) -> None:
        assert self.world.layout
        self.cell = Cell(*self.world.layout.locate(self.session.cursor.state)[1:])
        self.brush = self.brush if self.brush in self.workshop.draft.BRUSHES else "wall"
        self._news = GREETING

    def show(self, frame: Frame) -> None:
        layout, cursor, draft = self.world.layout, self.session.cursor, self.workshop.draft
        assert layout
        cursor.follow(frame)
        cell = np.minimum(self.cell, (layout.rows - 1, layout.columns - 1)).tolist()
        cursor.state = layout.state_at(Place(layout.locate(cursor.state).slice, *cell))
        journey = Journey(self.world, cursor.state, zoomed=self.zoomed, editing=True)
        self.boards.show(journey, self.scene(frame))
        self.show_controls(frame, welcome=False)
        self.brushes.shown = Toolbox(draft.rules, draft.BRUSHES, self.brush, self.workshop.unsaved)

    def status(self, frame: Frame) -> Status:
        return self._news or narrate(frame, self.source.active, loaded=False)

    def hints(self) -> list[Hint]:
        brushes = [(KEYS[brush], brush) for brush in self.workshop.draft.BRUSHES]
        return [*brushes, ("escape", "leave"), ("u", "undo"), ("ctrl+s", "save"), (")", "dial")]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        on_tiles = isinstance(self.workshop.draft, TileDraft)
        if action == "paint" and parameters:
            return on_tiles or parameters[0] in ("floor", "wall", "start")
        return on_tiles or not action.endswith("_reward")

    def on_mouse_down(self) -> None:
        self._stroke, self._stroke_from = [], self.workshop.draft

    def on_picked(self, event: Picked) -> None:
        """The cursor waits for the end of the stroke, or a large map would scroll under it."""
        assert self.world.layout
        cell = Cell(*self.world.layout.locate(event.state)[1:])
        last = self._stroke[-1] if self._stroke else cell
        steps = int(np.abs(np.subtract(cell, last)).max()) + 1  # a quick drag skips cells
        for each in np.linspace(last, cell, steps).round().astype(int).tolist():
            if (each < np.array(self.workshop.draft.cells.shape)).all():
                self._stroke.append(at := Cell(*each))
                begun = self.workshop.draft is not self._stroke_from
                self._edit(lambda draft: draft.painted(at, self.brush), begun)

    def on_mouse_up(self) -> None:
        if self._stroke:
            self.cell, self._stroke = self._stroke[-1], []
            self.app.repaint()

    def action_move(self, down: int, right: int) -> None:
        self._news = self._news if self._news is GREETING else None
        self._go_to(self.cell.row + down, self.cell.column + right)

    def action_choose(self, brush: str) -> None:
        self.brush = brush

    def action_paint(self, brush: str = "") -> None:
        taxi = self.workshop.draft.rules == "taxi"
        self.brush = "stand" if taxi and brush == "start" else brush or self.brush
        self._edit(lambda draft: draft.painted(self.cell, self.brush))

    def action_change_reward(self, by: int) -> None:
        self._attempt(lambda: self._set_reward(round(self._reward() + by, 9)))

    async def action_ask_for_reward(self) -> None:
        from bellcab_tui.ui.dialogs.reward import RewardDialog

        await self.app.push_screen(RewardDialog(self._set_reward))

    def action_add_line(self, axis: int, after: int) -> None:
        if self._edit(lambda draft: draft.with_line(axis, self.cell[axis] + after)) and not after:
            self._go_to(self.cell.row + (axis == ROW), self.cell.column + (axis == COLUMN))

    def action_remove_line(self, axis: int) -> None:
        self._edit(lambda draft: draft.without_line(axis, self.cell[axis]))

    def action_undo(self) -> None:
        self._attempt(self.workshop.undo)

    def action_redo(self) -> None:
        self._attempt(self.workshop.redo)

    def action_save_map(self) -> None:
        self.app.save_map()

    async def action_save_level(self) -> None:
        from bellcab_tui.ui.dialogs.level import LevelDialog

        await self.app.push_screen(LevelDialog())

    def _reward(self) -> float:
        draft = self.workshop.draft
        assert isinstance(draft, TileDraft)
        if (reward := draft.exit_reward(self.cell)) is not None:
            return reward
        if draft.signs[draft.cells[self.cell]] == "G":
            usual = self.world.options.get("reward_schedule", [1])[0]
            return float(draft.changes.get("G", {}).get("reward", usual))  # type: ignore[arg-type]
        raise InputError("there is no exit here: e paints one")

    def _set_reward(self, reward: float) -> None:
        draft = self.workshop.draft
        assert isinstance(draft, TileDraft)
        self.workshop.edit(draft.with_exit(self.cell, reward))
        self._news = None

    def _edit(self, change: Callable[[Draft], Draft], same_stroke: bool = False) -> bool:
        return self._attempt(lambda: self.workshop.edit(change(self.workshop.draft), same_stroke))

    def _attempt(self, change: Callable[[], None]) -> bool:
        try:
            change()
            self._news = None
        except InputError as error:
            self._news = Status("Not changed", f": {error}.", "bad")
        self._go_to(*self.cell)
        return self._news is None

    def _go_to(self, row: int, column: int) -> None:
        last = np.array(self.workshop.draft.cells.shape) - 1
        self.cell = Cell(*np.clip((row, column), 0, last).tolist())
