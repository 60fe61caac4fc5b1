"""The dialog that makes a level of the edited map."""

from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from bellcab.game.puzzles.level import level_text, read_level
from bellcab.game.puzzles.puzzle import puzzle_of
from bellcab_tui.ui.dialogs.form import Form, row, text_field

if TYPE_CHECKING:
    from bellcab_tui.ui.app import BellcabApp

BRIEF = "Paint the arrows that earn the most."


class LevelDialog(Form):
    HEADING = "Save as a level to paint"
    HINT = "enter save · escape cancel"

    app: "BellcabApp"

    def fields(self) -> ComposeResult:
        yield row("title", text_field("title", None, "My level"))
        yield row("brief", text_field("brief", None, BRIEF))

    def apply(self, values: dict[str, str]) -> None:
        def as_level(world_text: str) -> str:
            text = level_text(values["title"] or "My level", values["brief"] or BRIEF, world_text)
            _ = puzzle_of(read_level(text, "level")).par  # one that cannot be won is refused
            return text

        def saved(path: Path) -> None:
            self.action_close()
            self.app.announce(f"bellcab puzzle {path}")

        self.app.workshop.save(self.app.saver, saved, self.complain, as_level)
