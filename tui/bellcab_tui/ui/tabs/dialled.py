"""What Solve and its editor share: the run on the boards, and Controls with its dials."""

from typing import TYPE_CHECKING

from bellcab.runs.dials import Dial
from bellcab_tui.session.session import Session
from bellcab_tui.session.solving import Frame, Solving
from bellcab_tui.session.workshop import Workshop
from bellcab_tui.ui.tabs.tab import RunningTab
from bellcab_tui.ui.widgets.boards import Boards
from bellcab_tui.ui.widgets.controls import Controls, RunState, Scrubbed
from bellcab_tui.ui.widgets.dials import Slider, Turned
from bellcab_tui.ui.widgets.scene import Scene

if TYPE_CHECKING:
    from bellcab_tui.ui.app import BellcabApp


class DialledTab(RunningTab[Frame]):
    app: "BellcabApp"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.boards, self.controls = Boards(), Controls()
        self._held: Dial | None = None

    @property
    def source(self) -> Solving:
        return self.session.solving

    @property
    def workshop(self) -> Workshop:
        return self.app.workshop

    def scene(self, frame: Frame) -> Scene:
        session, now = self.session, frame.snapshot
        return Scene(
            *(self.world, session.problem, now, session.cursor.state, frame.optimum),
            loaded=session.report is not None and now.pi is session.report.pi,
            zoomed=self.zoomed,
            before=frame.taken_over,
        )

    def show_controls(self, frame: Frame, welcome: bool) -> None:
        session, workshop = self.session, self.workshop
        ticks = self.app.ticks.of(session, workshop)
        sliders = tuple(
            Slider(dial, workshop.reading(dial), dial == workshop.picked, ticks.get(dial, ()))
            for dial in workshop.dials
        )
        ahead, speed = session.forecaster.result, self.source.speed
        self.controls.shown = RunState(
            self.world, session.problem, frame, ahead, speed, sliders, welcome
        )

    def on_scrubbed(self, event: Scrubbed) -> None:
        self.source.go_to(event.index)

    def on_turned(self, event: Turned) -> None:
        self._held = self._held or event.dial
        if event.dial == self._held:  # a drag may run on into the next slider
            self.workshop.set_dial(event.dial, event.reading)

    def on_mouse_down(self) -> None:
        self._held = None

    def action_pick_dial(self, direction: int) -> None:
        self.workshop.pick(direction)

    def action_turn_dial(self, direction: int) -> None:
        self.workshop.turn(direction)

    def action_finish(self) -> None:
        self.source.finish()

    def action_restart(self) -> None:
        self.source.go_to(0)
