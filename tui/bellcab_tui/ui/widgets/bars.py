"""The lines above and below the tabs."""

from textual import events, on
from textual.content import Content
from textual.reactive import var
from textual.widgets import Footer, Static, Tab, Tabs

from bellcab.showing.tables import printable
from bellcab_tui.ui.drawing.look import prose
from bellcab_tui.wording.narration import Status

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
    """It shows which tab is in front. The keys stay with that tab."""

    front = var("solve", init=False)

    def __init__(self, names: list[str]) -> None:
        super().__init__(*(Tab(f"{n} {name.title()}", id=name) for n, name in enumerate(names, 1)))

    @on(Tabs.TabActivated)
    def watch_front(self) -> None:
        if self.is_mounted:
            self.active = self.front

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if isinstance(tab := self.screen.get_widget_at(*event.screen_offset)[0], Tab):
            self.app.call_next(self.app.run_action, f"screen.show_tab({tab.id!r})")


class KeyFooter(Footer):
    def on_mount(self) -> None:
        self.bindings_changed(self.screen)  # it is mounted after the screen has announced them


class StatusLine(Static):
    status = var(Status(""), init=False)

    def watch_status(self, status: Status) -> None:
        lead = (printable(status.lead), f"bold {TONES[status.tone]}")
        self.update(Content.assemble(lead, prose(self.app, status.rest)), layout=False)
