"""You against the optimal agent, from the same start and with the same random draws.

Any episode's discounted return is V*(start) − mistakes + luck − unfinished, where

    mistakes   = Σ γᵗ·(V*(s) − Q*(s, a))
    luck       = Σ γᵗ·(r + γ·V*(s') − Q*(s, a))
    unfinished = γᵀ·V*(last state), if it was cut short

so the gap between two episodes splits into the same three parts.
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


class Gap(NamedTuple):
    """The agent's discounted return less yours."""

    total: float
    mistakes: float
    luck: float
    unfinished: float


def judge(optimum: Optimum, move: Move) -> Judgement:
    costs = optimum.costs[:, move.state]
    ahead = 0.0 if move.done else float(optimum.values[move.next_state])
    luck = move.reward + optimum.gamma * ahead - float(optimum.q[move.action, move.state])
    if not math.isfinite(luck) or abs(luck) <= 1e-12 * abs(ahead) + 1e-15 * abs(move.reward):
        luck = 0.0
    return Judgement(float(costs[move.action]), luck, tuple(np.flatnonzero(costs == 0).tolist()))


def gap(optimum: Optimum, yours: Route, agents: Route) -> Gap | None:
    """None where an infinite value leaves nothing to split."""

    def parts(route: Route) -> tuple[float, ...]:
        total = mistakes = luck = 0.0
        for t, move in enumerate(route.moves):
            judged, discount = judge(optimum, move), optimum.gamma**t
            total += discount * move.reward
            mistakes += discount * judged.cost
            luck += discount * judged.luck
        left = float(optimum.values[route.state]) if route.end in (End.TIME_OUT, End.LOOP) else 0.0
        return total, -mistakes, luck, -left * optimum.gamma ** len(route.moves)

    split = Gap(*(a - y for a, y in zip(parts(agents), parts(yours), strict=True)))
    return split if all(map(math.isfinite, split)) else None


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
        rival = self._new_episode()
        self.agents = agent.play(rival)
        self.agents_return = agent.full_return(rival)
        self.episode = self._new_episode()
        self.judgements: list[Judgement] = []
        self.mistakes_undone = 0

    def move(self, action: int) -> None:
        if self.episode.end is None:
            self.judgements.append(judge(self.optimum, self.episode.step(action)))

    def take_back(self, moves: int) -> None:
        """Replay from the seed, so that undoing a move does not draw its luck again."""
        kept = self.episode.moves[: max(0, len(self.episode.moves) - moves)]
        self.episode = self._new_episode()
        for move in kept:
            self.episode.step(move.action)
        self.mistakes_undone += sum(judged.cost > 0 for judged in self.judgements[len(kept) :])
        del self.judgements[len(kept) :]

    @property
    def lead(self) -> int:
        """1, 0 or −1, as your return is above, at or below the agent's."""
        yours = self.episode.route.total
        if math.isclose(yours, self.agents_return, rel_tol=1e-9):
            return 0
        return 1 if yours > self.agents_return else -1


class Score(NamedTuple):
    wins: int = 0
    ties: int = 0
    losses: int = 0
    moves: int = 0
    best_moves: int = 0

    def plus(self, match: Match) -> "Score":
        return Score(
            self.wins + (match.lead > 0),
            self.ties + (match.lead == 0),
            self.losses + (match.lead < 0),
            self.moves + len(match.judgements) + match.mistakes_undone,
            self.best_moves + sum(judged.cost == 0 for judged in match.judgements),
        )
