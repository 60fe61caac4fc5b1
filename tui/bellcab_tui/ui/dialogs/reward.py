"""The dialog that asks for an exit's reward."""

from collections.abc import Callable

from textual.app import ComposeResult

from bellcab.parsing import Number, parse
from bellcab_tui.ui.dialogs.form import Form, row, text_field


class RewardDialog(Form):
    HEADING = "An exit here"
    HINT = "enter set · escape cancel"

    def __init__(self, set_reward: Callable[[float], None]) -> None:
        super().__init__()
        self.set_reward = set_reward

    def fields(self) -> ComposeResult:
        yield row("reward", text_field("reward", None, "below 0 for a trap", Number))

    def apply(self, values: dict[str, str]) -> None:
        self.set_reward(parse("the reward", values["reward"], Number))
        self.action_close()
