"""You against an agent, from the same start and with the same random draws.

A match is judged on decisions. Each move splits into what the player chose and what chance did:

    cost = V*(s) − Q*(s, a)
    luck = r + γ·V*(s') − Q*(s, a)

Whoever's costs add up to less has won, whatever their returns. But to end badly by a mistake
is to lose.
"""

import math
from functools import partial
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from bellcab.exact.optimum import Optimum
from bellcab.game.episode import Agent, End, Episode, Route
from bellcab.worlds.layout import Move
from bellcab.worlds.world import World


class Judgement(NamedTuple):
    cost: float
    luck: float
    best: tuple[int, ...]  # the actions that would have cost nothing


class Verdict(NamedTuple):
    """On the decisions of one episode, so far."""

    judgements: tuple[Judgement, ...]
    stalled: bool  # it went round in circles until it was stopped, where it could have finished
    thrown: bool  # it ended badly, by a mistake

    @property
    def mistakes(self) -> int:
        return sum(judged.cost > 0 for judged in self.judgements)

    @property
    def cost(self) -> float:
        return sum(judged.cost for judged in self.judgements)

    @property
    def luck(self) -> float:
        return math.fsum(judged.luck for judged in self.judgements)

    @property
    def perfect(self) -> bool:
        return not (self.mistakes or self.stalled)

    @property
    def worst(self) -> int:
        """The number of the costliest move, from 0."""
        return int(np.argmax([judged.cost for judged in self.judgements]))

    def lead_over(self, other: "Verdict") -> int:
        """1, 0 or −1, as these decisions were better than the other's, as good, or worse."""
        if self.thrown:  # which would otherwise be a way to make few mistakes
            return -1
        if self.stalled == other.stalled and math.isclose(self.cost, other.cost, rel_tol=1e-9):
            return 0
        return 1 if (self.stalled, self.cost) < (other.stalled, other.cost) else -1


def judge(optimum: Optimum, move: Move) -> Judgement:
    costs = optimum.costs[:, move.state]
    ahead = 0.0 if move.done else float(optimum.values[move.next_state])
    luck = move.reward + optimum.gamma * ahead - float(optimum.q[move.action, move.state])
    if not math.isfinite(luck) or abs(luck) <= 1e-12 * abs(ahead) + 1e-15 * abs(move.reward):
        luck = 0.0
    return Judgement(float(costs[move.action]), luck, tuple(np.flatnonzero(costs == 0).tolist()))


def verdict_of(optimum: Optimum, route: Route, judgements: list[Judgement]) -> Verdict:
    stalled = route.end is End.LOOP
    if route.end is End.TIME_OUT and optimum.gamma == 1:  # where to dawdle may cost nothing
        stalled = any(move.action != optimum.policy.array[move.state] for move in route.moves)
    thrown = route.end is End.FAILURE and judgements[-1].cost > 0
    return Verdict(tuple(judgements), stalled and bool(optimum.can_finish[route.state]), thrown)


class Match:
    def __init__(
        self,
        world: World,
        optimum: Optimum,
        agent: Agent,
        env: gymnasium.Env[Any, Any],
        seed: int,
        start: int | None = None,
    ) -> None:
        self.optimum = optimum
        self._new_episode = partial(Episode, world, env, seed, start)
        agent.seed(seed)
        rival = self._new_episode()
        self.agents = agent.play(rival)
        self.agents_return = agent.full_return(rival)
        judged = [judge(optimum, move) for move in self.agents.moves]
        self.agents_verdict = verdict_of(optimum, self.agents, judged)
        self.episode = self._new_episode()
        self.judgements: list[Judgement] = []

    def move(self, action: int) -> None:
        if self.episode.end is None:
            self.judgements.append(judge(self.optimum, self.episode.step(action)))

    def take_back(self, moves: int) -> None:
        """Replay from the seed, so that undoing a move does not draw its luck again."""
        kept = self.episode.moves[: max(0, len(self.episode.moves) - moves)]
        self.episode = self._new_episode()
        for move in kept:
            self.episode.step(move.action)
        del self.judgements[len(kept) :]

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.optimum, self.episode.route, self.judgements)


class Score(NamedTuple):
    matches: int = 0
    perfect: int = 0
    wins: int = 0
    moves: int = 0
    best_moves: int = 0

    def plus(self, match: Match) -> "Score":
        """A match that is given up counts as played, and as neither perfect nor won."""
        yours, finished = match.verdict, match.episode.end is not None
        return Score(
            self.matches + 1,
            self.perfect + (finished and yours.perfect),
            self.wins + (finished and yours.lead_over(match.agents_verdict) > 0),
            self.moves + len(yours.judgements),
            self.best_moves + len(yours.judgements) - yours.mistakes,
        )
