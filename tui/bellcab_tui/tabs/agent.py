"""Agent: watch a policy play, episode after episode."""

from collections.abc import Callable
from typing import ClassVar

from textual.geometry import Region

from bellcab.game.episode import End
from bellcab_tui.arrangement import split_rows, two_panels
from bellcab_tui.commentary import describe_episode
from bellcab_tui.keys import RUNNING, Key
from bellcab_tui.narration import Status
from bellcab_tui.panels.bars import Hint
from bellcab_tui.panels.episodes import draw_agents_moves, draw_tally, draw_waiting
from bellcab_tui.panels.panel import Drawing, drawing
from bellcab_tui.panels.scene import Scene
from bellcab_tui.session.session import Session
from bellcab_tui.session.watching import AgentFrame
from bellcab_tui.tabs.tab import ZOOM, Tab


class AgentTab(Tab):
    KEYS: ClassVar[list[Key]] = [
        *RUNNING,
        Key(".", "step", "One step forward", (1,)),
        Key(",", "step", "One step back", (-1,)),
        Key("t", "switch_policy", "The optimal policy, or the one at Solve's current step"),
        Key("n", "new_episode", "A new episode"),
        Key("r", "again", "The same episode again"),
        ZOOM,
    ]

    def __init__(self, session: Session, open_settings: Callable[[], object]) -> None:
        super().__init__(session, open_settings)
        self.watching = watching = session.watching
        self.toggle, self.change_speed = watching.toggle, watching.change_speed
        self.step, self.new_episode, self.again = (
            watching.step,
            watching.new_episode,
            watching.again,
        )
        self._resume = True

    def entered(self) -> None:
        if (
            self.watching.followed
            and self.watching.followed is not self.session.solving.frame.snapshot
        ):
            self.watching.follow(self.session.solving.frame.snapshot)
        if self._resume:
            self.watching.resume()

    def left(self) -> None:
        self._resume = self.watching.running
        self.watching.pause()

    def switch_policy(self) -> None:
        self.watching.follow(
            None if self.watching.followed else self.session.solving.frame.snapshot
        )

    def drawings(self, area: Region) -> list[Drawing]:
        frame, watching = self.watching.frame, self.watching
        if frame is None:
            return [drawing(area, draw_waiting, watching.worker.doing)]
        route, problem = frame.route, self.session.problem
        problem = problem.with_settings(ignore_done=False) if frame.optimal else problem
        scene = Scene(
            self.world,
            problem,
            frame.snapshot,
            route.state,
            route=route.states,
            loop=route.loop if route.end is End.LOOP else (),
            wrong_by=self.session.solving.frame.optimum if self._is_loaded(frame) else None,
        )
        upper, lower = split_rows(area, self.world.layout)
        log, tally = two_panels(lower)
        return [
            *self.boards(upper, scene),
            drawing(log, draw_agents_moves, self.world, frame, watching.speed, self.change_speed),
            *([drawing(tally, draw_tally, frame, self._driver(frame))] if tally else []),
        ]

    def status(self) -> Status:
        frame = self.watching.frame
        if frame is None:
            return Status("Getting ready")
        if self.watching.worker.doing and self.watching.speed.seconds:
            return Status("Working", f": {self.watching.worker.doing}…")
        return describe_episode(self.world, frame.route, self.watching.running)

    def hints(self) -> list[Hint]:
        return [
            ("space", "pause" if self.watching.active else "run"),
            (".", "step"),
            ("+", "faster"),
            ("t", "optimal policy" if self.watching.followed else "Solve's policy"),
            ("n", "new"),
            ("r", "again"),
            (",", "back"),
            ("z", "zoom"),
        ]

    def _is_loaded(self, frame: AgentFrame) -> bool:
        report = self.session.report
        return report is not None and frame.snapshot.pi is report.pi

    def _driver(self, frame: AgentFrame) -> str:
        if frame.optimal:
            return "the optimal policy"
        return (
            "your table" if self._is_loaded(frame) else f"policy at sweep {frame.snapshot.sweeps}"
        )
