"""The dialog that asks for a state's number."""

from collections.abc import Callable

from textual.app import ComposeResult

from bellcab.parsing import parse, whole_between
from bellcab_tui.ui.dialogs.form import Form, row, text_field


class StateDialog(Form):
    HEADING = "Go to a state"
    HINT = "enter go · escape cancel"

    def __init__(self, n_states: int, go_to: Callable[[int], None]) -> None:
        super().__init__()
        self.last, self.go_to = n_states - 1, go_to

    def fields(self) -> ComposeResult:
        yield row(
            "state", text_field("state", None, f"0 to {self.last}", whole_between(0, self.last))
        )

    def apply(self, values: dict[str, str]) -> None:
        self.go_to(parse("the state", values["state"], whole_between(0, self.last)))
        self.action_close()
