"""Agent: watch a policy play, episode after episode."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from bellcab_tui.session.session import Session
from bellcab_tui.session.watching import AgentFrame, Watching
from bellcab_tui.ui.keys import LOOKING, RUNNING, key
from bellcab_tui.ui.tabs.tab import Hint, RunningTab
from bellcab_tui.ui.widgets.boards import Boards
from bellcab_tui.ui.widgets.moves import MoveLog, Moves
from bellcab_tui.ui.widgets.scene import Scene, journey_of
from bellcab_tui.ui.widgets.tally import Record, TallyPanel
from bellcab_tui.wording.commentary import describe_episode
from bellcab_tui.wording.narration import Status


class AgentTab(RunningTab[AgentFrame]):
    TITLE = "Agent"
    BINDINGS: ClassVar[list[BindingType]] = [
        *RUNNING,
        key(".", "step(1)", "One step forward"),
        key(",", "step(-1)", "One step back"),
        key("t", "switch_policy", "The optimal policy, or the one at Solve's current step"),
        key("n", "new_episode", "A new episode"),
        key("r", "again", "The same episode again"),
        *LOOKING,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.boards, self.moves, self.tally = Boards(), MoveLog(), TallyPanel()
        self._resume = True

    @property
    def source(self) -> Watching:
        return self.session.watching

    def compose(self) -> ComposeResult:
        yield self.boards
        yield Horizontal(self.moves, self.tally, classes="lower")

    def begin(self, session: Session) -> None:
        super().begin(session)
        self._resume = True

    def entered(self) -> None:
        solves = self.session.solving.frame.snapshot
        if self.source.followed and self.source.followed is not solves:
            self.source.follow(solves)
        if self._resume:
            self.source.resume()

    def left(self) -> None:
        self._resume = self.source.running
        self.source.pause()

    def show(self, frame: AgentFrame) -> None:
        session, world, now = self.session, self.world, frame.snapshot
        loaded = session.report is not None and now.pi is session.report.pi
        problem = session.true_problem if frame.optimal else session.problem
        journey, optimum = (
            journey_of(world, frame.route, self.zoomed),
            session.solving.frame.optimum,
        )
        scene = Scene(
            world, problem, now, journey.state, optimum, loaded=loaded, zoomed=self.zoomed
        )
        self.boards.show(journey, scene)
        self.moves.shown = Moves(world, frame.seed, frame.route, speed=self.source.speed)
        driver = "your table" if loaded else f"policy at {now.moment}"
        driver = "the optimal policy" if frame.optimal else driver
        self.tally.shown = Record(frame.tally, frame.prediction, driver, world)

    def status(self, frame: AgentFrame) -> Status:
        if self.source.worker.doing and self.source.speed.seconds:
            return Status("Working", f": {self.source.worker.doing}…")
        return describe_episode(self.world, frame.route, self.source.running)

    def hints(self) -> list[Hint]:
        other = ("t", "optimal policy" if self.source.followed else "Solve's policy")
        more = [("n", "new"), ("r", "again"), (",", "back"), ("z", "zoom"), ("c", "panels")]
        return [self.run_hint, (".", "step"), ("+", "faster"), other, *more]

    def action_step(self, direction: int) -> None:
        self.source.step(direction)

    def action_switch_policy(self) -> None:
        self.source.follow(None if self.source.followed else self.session.solving.frame.snapshot)

    def action_new_episode(self) -> None:
        self.source.new_episode()

    def action_again(self) -> None:
        self.source.again()
