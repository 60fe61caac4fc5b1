"""The match that the Play tab shows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bellcab.exact.optimum import Optimum
from bellcab.game.episode import Agent, Route
from bellcab.game.match import Match, Score, Verdict
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot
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
    verdict: Verdict
    agents_verdict: Verdict
    opponent: Snapshot | None  # whose policy the agent follows; None: the optimal one
    score: Score
    practice: bool
    reviewing: int | None  # the move being looked at, after the end


class Playing(FrameSource[MatchFrame]):
    def __init__(
        self, host: Host, world: World, problem: Problem, draw: Draw, score: Score
    ) -> None:
        super().__init__(host)
        self.world, self.problem = world, problem
        self.score = score  # with the present match in it, if to leave now would be to give it up
        self.opponent: Snapshot | None = None
        self._settled, self._draw = score, draw
        self._counts = True  # the match has yet to go into the score
        self._practice = self._peeking = False
        self._reviewing: int | None = None
        self._env: Any = None
        self._agent: tuple[Snapshot | None, Agent] | None = None
        self._match: Match | None = None

    def move(self, choose: Callable[[int], int | None]) -> None:
        """`choose` gets the state as it will be when the moves before this one have been made."""

        def job() -> None:
            match = self._current()
            action = choose(match.episode.state)
            if action is None or match.episode.end:
                return
            match.move(action)
            if match.episode.end:
                self._settle()

        self.do(job)

    def undo(self) -> None:
        self.do(lambda: self._take_back(1))

    def retry(self) -> None:
        self.do(lambda: self._take_back(len(self._current().judgements)))

    def peek(self, peeking: bool) -> None:
        """Whether the values are on the screen."""

        def job() -> None:
            self._peeking = peeking
            if peeking and not self._current().episode.end:
                self._make_practice()

        self.do(job)

    def new_match(self) -> None:
        self.do(self._next_match)

    def play_against(self, opponent: Snapshot | None) -> None:
        """In this same episode if you have not moved in it, and otherwise in the next."""

        def job() -> None:
            self._agent = (
                opponent,
                Agent(self.world, opponent.pi if opponent else self.problem.optimum.policy),
            )
            if self._current().judgements:
                self._next_match()
            self._match = None
            self._prepare()

        self.opponent = opponent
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

    def _next_match(self) -> None:
        self._settle()
        self._draw, self._match, self._reviewing = self._draw.following(), None, None
        self._counts, self._practice = not self._peeking, self._peeking
        self._prepare()

    def _take_back(self, moves: int) -> None:
        if self._current().judgements:
            self._make_practice()
            self._current().take_back(moves)
            self._reviewing = None

    def _make_practice(self) -> None:
        """Mistakes that have been made by then still count."""
        if self._current().verdict.mistakes:
            self._settle()
        self._counts, self._practice = False, True

    def _settle(self) -> None:
        self._settled, self._counts = self._on_leaving(), False

    def _on_leaving(self) -> Score:
        match = self._current()
        return self._settled.plus(match) if self._counts and match.judgements else self._settled

    def _current(self) -> Match:
        assert self._match
        return self._match

    def _prepare(self) -> None:
        if self._match is None:
            optimum = self.problem.optimum
            self._env = self._env or self.world.make_env()
            self._agent = self._agent or (None, Agent(self.world, optimum.policy))
            _ = optimum.costs
            self._match = Match(self.world, optimum, self._agent[1], self._env, *self._draw)

    def _make_frame(self) -> MatchFrame:
        match, self.score = self._current(), self._on_leaving()
        assert self._agent
        return MatchFrame(
            *(match.optimum, self._draw.seed, match.episode.route, match.agents),
            *(match.agents_return, match.verdict, match.agents_verdict, self._agent[0]),
            *(self._settled, self._practice, self._reviewing),
        )
