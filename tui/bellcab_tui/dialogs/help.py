"""Help: how to read the screen, and the keys."""

from importlib import resources
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from bellcab_tui.keys import EVERYWHERE, Key, names_of
from bellcab_tui.plain import in_ascii
from bellcab_tui.screen import TABS


class HelpDialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark", "dismiss", priority=True),
        Binding(",".join(names_of("q")), "app.quit"),
    ]

    def __init__(self, tab: str, ascii_only: bool) -> None:
        super().__init__()
        self.tab, self.prose = tab, in_ascii if ascii_only else str

    def compose(self) -> ComposeResult:
        text = (resources.files("bellcab_assets") / "help" / f"{self.tab}.txt").read_text("utf-8")
        with VerticalScroll(classes="dialog") as box:
            box.border_title = f"Help · {self.tab.title()}"
            box.border_subtitle = "arrows scroll · escape closes"
            parts = [self._paragraph(each) for each in text.split("\n\n")]
            parts += [_keys("Keys here", TABS[self.tab].KEYS), _keys("Keys everywhere", EVERYWHERE)]
            yield Static(Content("\n\n").join(parts))

    def _paragraph(self, text: str) -> Content:
        """A heading on its first line, and prose to be wrapped below."""
        heading, _, body = self.prose(text).partition("\n")
        return Content.assemble((heading, "bold $text-warning"), "\n", " ".join(body.split()))


def _keys(heading: str, keys: list[Key]) -> Content:
    lines = [Content.assemble((f"{k.keys or '(palette)':<10}", "bold"), k.help) for k in keys]
    return Content("\n").join([Content.styled(heading, "bold $text-warning"), *lines])
