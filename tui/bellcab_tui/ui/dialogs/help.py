"""Help: how to read the screen, and the keys."""

from importlib import resources
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Markdown

from bellcab_tui.ui.drawing.look import prose
from bellcab_tui.ui.keys import key


class HelpDialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape ?", "dismiss", "Close"),
        key("q Q ㅂ", "app.quit", "Quit"),
    ]

    def __init__(self, tab: str, here: list[Binding], everywhere: list[Binding]) -> None:
        super().__init__()
        self.tab, self.keys = tab, {"Keys here": here, "Keys everywhere": everywhere}

    def compose(self) -> ComposeResult:
        page = resources.files("bellcab_assets") / "help" / f"{self.tab.lower()}.md"
        lines = page.read_text("utf-8").splitlines()
        for heading, bindings in self.keys.items():
            keys = (f"{b.key_display:<14}{b.description}" for b in bindings)
            lines += ["", f"## {heading}", "", "```text", *keys, "```"]
        with VerticalScroll(classes="dialog") as box:
            box.border_title = f"Help · {self.tab}"
            box.border_subtitle = "arrows scroll · escape closes"
            yield Markdown("\n".join(prose(self.app, line) for line in lines))
