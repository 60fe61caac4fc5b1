"""The dialog that stands between an edited map and its loss."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from bellcab_tui.ui.dialogs.form import Form
from bellcab_tui.ui.keys import key

if TYPE_CHECKING:
    from bellcab_tui.ui.app import BellcabApp


class UnsavedDialog(Form):
    HEADING = "Your edited map is not saved"
    HINT = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        key("s S enter ctrl+s", "save", "Save"),
        key("d D", "go_on", "Discard"),
    ]

    app: "BellcabApp"

    def __init__(self, verb: str, go_on: Callable[[], object]) -> None:
        super().__init__()
        self.verb, self.go_on = verb, go_on

    def fields(self) -> ComposeResult:
        for name, action, words in (
            ("s", "save", f"save it to a new file, and {self.verb}"),
            ("d", "go_on", f"discard it, and {self.verb}"),
            ("escape", "close", "go back"),
        ):
            yield Static(f"[b $text-warning]{name:<8}[/][@click=screen.{action}]{words}[/]")

    def action_save(self) -> None:
        if not self.app.saver.pending:
            self.app.save_map(self.action_go_on, self.complain)

    def action_go_on(self) -> None:
        if self.is_active:
            self.dismiss()
            self.app.call_next(self.go_on)
