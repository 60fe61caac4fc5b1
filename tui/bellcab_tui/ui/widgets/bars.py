"""The lines above and below the tabs."""

from textual.content import Content
from textual.reactive import var
from textual.widgets import Static, Tabs

from bellcab_tui.ui.drawing.look import prose
from bellcab_tui.wording.narration import Status
from bellcab_tui.wording.plain import printable

TONES = {"good": "$text-success", "bad": "$text-error", "accent": "$text-warning", "": ""}


class WorldTitle(Static):
    heading = var(("", False), init=False)  # the world's title, and whether done is ignored

    def watch_heading(self, heading: tuple[str, bool]) -> None:
        title, ignoring_done = heading
        flag = [(" ", ""), (" done ignored ", "bold reverse $text-error")] * ignoring_done
        words = [("bellcab", "bold $text-warning"), *flag, (" · ", "dim"), (printable(title), "")]
        self.update(Content.assemble(*words), layout=False)

    async def on_click(self) -> None:
        await self.run_action("screen.open_worlds")


class TabBar(Tabs, can_focus=False):
    """The keys stay with the tab in front."""


class StatusLine(Static):
    status = var(Status(""), init=False)

    def watch_status(self, status: Status) -> None:
        lead = (printable(status.lead), f"bold {TONES[status.tone]}")
        self.update(Content.assemble(lead, prose(self.app, status.rest)), layout=False)
