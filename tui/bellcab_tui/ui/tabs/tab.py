"""What the tabs have in common."""

from typing import ClassVar, Generic, TypeAlias, TypeVar

from textual import events
from textual.containers import Container
from textual.reactive import var

from bellcab.worlds.world import World
from bellcab_tui.session.runner import FrameSource, Runner
from bellcab_tui.session.session import Session
from bellcab_tui.ui.drawing.canvas import Pressed
from bellcab_tui.wording.narration import Status

F = TypeVar("F")
Hint: TypeAlias = tuple[str, str]  # a key, and what it does just now


class BaseTab(Container, can_focus=True, inherit_bindings=False):
    """After each key or frame, the screen has it catch up."""

    TITLE: ClassVar[str]
    PART_OF: ClassVar[str] = ""  # the tab that the tab bar shows in its place
    TAKES_OVER: ClassVar[frozenset[str]] = frozenset()  # the screen's actions that it replaces

    def __init__(self, session: Session) -> None:
        super().__init__(id=self.TITLE.lower())
        self.session = session

    @property
    def heading(self) -> tuple[str, bool]:
        """For the header: what is open, and whether done is ignored."""
        return self.session.world.title, self.session.settings.ignore_done

    def catch_up(self) -> Status:
        """Hand each panel what it is to show. Returns what the status line should say."""
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        """For the footer, the most useful first."""
        raise NotImplementedError

    def takes(self, key: events.Key) -> bool:
        """Whether it has used up this key, which then reaches no binding."""
        return False

    def begin(self, session: Session) -> None:
        """The world or the settings have changed."""
        self.session = session

    def entered(self) -> None:
        """The user has come to this tab."""

    def left(self) -> None:
        """Nothing goes on running out of sight."""

    def turn(self, direction: int) -> None:
        """`<` and `>`, outside a lesson."""

    async def on_pressed(self, event: Pressed) -> None:
        await self.app.run_action(event.action, self)


class WorldTab(BaseTab, Generic[F]):
    """It shows the session's world, by a `frame` that comes from a worker."""

    frame: var[F | None] = var(None, init=False)
    zoomed = var(False, init=False)
    panels_closed = var(False, init=False, toggle_class="-closed")

    @property
    def world(self) -> World:
        return self.session.world

    @property
    def source(self) -> FrameSource[F]:
        raise NotImplementedError

    def show(self, frame: F) -> None:
        raise NotImplementedError

    def status(self, frame: F) -> Status:
        raise NotImplementedError

    def begin(self, session: Session) -> None:
        self.session, self.frame = session, None

    def catch_up(self) -> Status:
        self.frame = frame = self.source.frame
        self.set_class(frame is None, "-waiting")
        if frame is None:
            return Status("Getting ready", f": {self.source.worker.doing or 'solving'}…")
        self.show(frame)
        return self.status(frame)

    def action_zoom(self) -> None:
        self.zoomed = not self.zoomed

    def action_close_panels(self) -> None:
        self.panels_closed = not self.panels_closed


class RunningTab(WorldTab[F]):
    @property
    def source(self) -> Runner[F]:
        raise NotImplementedError

    @property
    def run_hint(self) -> Hint:
        return "space", "pause" if self.source.active else "run"

    def left(self) -> None:
        self.source.halt()

    def action_run_or_pause(self) -> None:
        self.source.toggle()

    def action_change_speed(self, notches: int) -> None:
        self.source.change_speed(notches)
