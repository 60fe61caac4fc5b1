"""The episodes that the Agent tab shows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bellcab.exact.evaluation import Prospects
from bellcab.game.episode import Agent, End, Episode, Route, Tally
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot, exact_snapshot
from bellcab.worlds.world import World
from bellcab_tui.session.forecasts import Forecaster, worth_forecasting
from bellcab_tui.session.runner import Runner, Speed
from bellcab_tui.session.seeds import Draw
from bellcab_tui.session.worker import Host

UNKNOWN = Prospects(math.nan, math.nan, math.nan, 0, None)
DWELL_AT_THE_END = {End.SUCCESS: 4, End.FAILURE: 4, End.TIME_OUT: 6, End.LOOP: 8}


@dataclass(frozen=True, eq=False)
class AgentFrame:
    snapshot: Snapshot  # whose policy is driving
    optimal: bool  # the exact answer, and not a step of Solve
    seed: int
    route: Route
    tally: Tally
    prediction: Prospects


@dataclass
class _Driver:
    snapshot: Snapshot
    agent: Agent
    prediction: Prospects
    tally: Tally


class Watching(Runner[AgentFrame]):
    def __init__(
        self,
        host: Host,
        world: World,
        problem: Problem,
        draw: Draw,
        forecaster: Forecaster,
        followed: Snapshot | None,
    ) -> None:
        super().__init__(host)
        self.world, self.problem, self.forecaster = world, problem, forecaster
        self.followed = followed  # None: the optimal agent drives
        self._draw = draw
        self._env: Any = None
        self._exact: Snapshot | None = None
        self._driver: _Driver | None = None
        self._route: Route | None = None  # played to its end at once, and shown step by step
        self._return = 0.0
        self._shown_steps = 0
        self._tallied = False

    def follow(self, followed: Snapshot | None) -> None:
        """Drive this snapshot's policy, from the start of the same episode, with a new tally."""

        self.followed = followed
        self._between_steps(lambda: None)

    def step(self, direction: int) -> None:
        self.by_hand(self._forward if direction > 0 else lambda: self._show(self._shown_steps - 1))

    def new_episode(self) -> None:
        self._between_steps(self._next_episode)

    def again(self) -> None:
        self._between_steps(lambda: self._show(0))

    def _between_steps(self, job: Callable[[], None]) -> None:
        was_running = self.running
        self.by_hand(job)
        if was_running:
            self.resume()

    def _advance(self, speed: Speed) -> None:
        self._forward()
        while not speed.seconds:
            assert self._route
            self._show(len(self._route.moves))
            self._next_episode()

    def _dwell(self, frame: AgentFrame) -> float:
        return DWELL_AT_THE_END[frame.route.end] if frame.route.end else 1

    def _forward(self) -> None:
        assert self._route
        if self._shown_steps < len(self._route.moves):
            self._show(self._shown_steps + 1)
        else:
            self._next_episode()

    def _show(self, steps: int) -> None:
        assert self._route and self._route.end and self._driver
        self._shown_steps = max(steps, 0)
        if steps == len(self._route.moves) and not self._tallied:
            self._driver.tally = self._driver.tally.plus(self._route.end, self._return)
            self._tallied = True

    def _next_episode(self) -> None:
        self._play(self._draw.following())

    def _play(self, draw: Draw) -> None:
        assert self._driver
        agent, episode = self._driver.agent, Episode(self.world, self._env, *draw)
        route = agent.play(episode)
        self._draw, self._route, self._return = draw, route, agent.full_return(episode)
        self._shown_steps, self._tallied = 0, False

    def _optimal(self) -> Snapshot:
        self._exact = self._exact or exact_snapshot(self.problem.optimum)
        return self._exact

    def _prepare(self) -> None:
        world = self.world
        self._env = self._env or world.make_env()
        snapshot = self.followed or self._optimal()
        if self._driver is None or self._driver.snapshot is not snapshot:
            agent = Agent(world, snapshot.pi, self._draw.seed)
            ahead = (
                self.forecaster.forecast(snapshot.pi) if worth_forecasting(snapshot.pi) else UNKNOWN
            )
            self._driver, self._route = _Driver(snapshot, agent, ahead, Tally()), None
        if self._route is None:
            self._play(self._draw)

    def _make_frame(self) -> AgentFrame | None:
        driver, route = self._driver, self._route
        if driver is None or route is None:
            return None
        shown = route.after(self._shown_steps)
        optimal = driver.snapshot is self._exact
        return AgentFrame(
            driver.snapshot, optimal, self._draw.seed, shown, driver.tally, driver.prediction
        )

    _interim_frame = _make_frame
