"""The match that the Play tab shows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bellcab.exact.optimum import Optimum
from bellcab.game.episode import Agent, Route
from bellcab.game.match import Gap, Judgement, Match, Score, gap
from bellcab.solving.problem import Problem
from bellcab.worlds.world import World
from bellcab_tui.session.runner import FrameSource
from bellcab_tui.session.seeds import Draw
from bellcab_tui.session.worker import Host


@dataclass(frozen=True, eq=False)
class MatchFrame:
    optimum: Optimum
    seed: int
    yours: Route
    agents: Route  # all of it; the tab shows only as much as you have played
    agents_return: float
    judgements: tuple[Judgement, ...]
    lead: int
    gap: Gap | None
    score: Score
    practice: bool  # this draw has been scored already
    reviewing: int | None  # the move being looked at, after the end


class Playing(FrameSource[MatchFrame]):
    def __init__(
        self, host: Host, world: World, problem: Problem, draw: Draw, score: Score
    ) -> None:
        super().__init__(host)
        self.world, self.problem = world, problem
        self.score = score
        self._draw = draw
        self._scored = self._practice = False
        self._reviewing: int | None = None
        self._tools: tuple[Agent, Any] | None = None
        self._match: Match | None = None

    def move(self, choose: Callable[[int], int | None]) -> None:
        """`choose` gets the state as it will be when the moves before this one have been made."""

        def job() -> None:
            match = self._current()
            action = choose(match.episode.state)
            if action is None or match.episode.end:
                return
            match.move(action)
            if match.episode.end and not self._scored:
                self.score, self._scored = self.score.plus(match), True

        self.do(job)

    def undo(self) -> None:
        self.do(lambda: self._take_back(1))

    def retry(self) -> None:
        self.do(lambda: self._take_back(len(self._current().judgements)))

    def new_match(self) -> None:
        def job() -> None:
            self._draw, self._match = self._draw.following(), None
            self._scored, self._practice, self._reviewing = False, False, None
            self._prepare()

        self.do(job)

    def review(self, direction: int) -> None:
        def job() -> None:
            match = self._current()
            if match.episode.end:
                # The result is one more stop, between the last move and the first.
                stops = len(match.judgements) + 1
                at = stops - 1 if self._reviewing is None else self._reviewing
                at = (at + direction) % stops
                self._reviewing = None if at == stops - 1 else at

        self.do(job)

    def _take_back(self, moves: int) -> None:
        self._current().take_back(moves)
        self._practice, self._reviewing = self._scored, None

    def _current(self) -> Match:
        assert self._match
        return self._match

    def _prepare(self) -> None:
        if self._match is None:
            optimum = self.problem.optimum
            self._tools = self._tools or (Agent(self.world, optimum.policy), self.world.make_env())
            agent, env = self._tools
            _ = optimum.costs
            self._match = Match(self.world, optimum, agent, env, *self._draw)

    def _make_frame(self) -> MatchFrame:
        match = self._current()
        yours = match.episode.route
        return MatchFrame(
            match.optimum,
            self._draw.seed,
            yours,
            match.agents,
            match.agents_return,
            tuple(match.judgements),
            match.lead,
            gap(match.optimum, yours, match.agents) if yours.end else None,
            self.score,
            self._practice,
            self._reviewing,
        )
