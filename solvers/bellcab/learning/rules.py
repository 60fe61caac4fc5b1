"""What each learner does with a step. This is the code that bellcab runs.

    Sarsa         section 6.4
    QLearning     section 6.5
    MonteCarlo    section 5.4: on-policy, first visit
    DynaQ         section 8.2

`q[s][a]` is a plain list, which is faster than an array for one number at a time. A step is
S, A, R, S', A'. Where the episode has ended, S' is None; a time-out is no ending, and has an S'.
"""

from collections import Counter
from collections.abc import Callable

PLANNING_STEPS = 5


class Rule:
    ON_POLICY = False  # A' is chosen before the update, which reads it; otherwise after

    def __init__(self, q: list[list[float]], alpha: float, gamma: float) -> None:
        self.q, self.alpha, self.gamma = q, alpha, gamma

    def update(self, s: int, a: int, r: float, s2: int | None, a2: int) -> None:
        raise NotImplementedError

    def end_episode(self, s2: int | None, a2: int) -> None:
        """After its last update."""


class Sarsa(Rule):
    ON_POLICY = True

    def update(self, s: int, a: int, r: float, s2: int | None, a2: int) -> None:
        """Q(S, A) ← Q(S, A) + α·[R + γ·Q(S', A') − Q(S, A)]"""
        q = self.q
        ahead = 0.0 if s2 is None else q[s2][a2]
        q[s][a] += self.alpha * (r + self.gamma * ahead - q[s][a])


class QLearning(Rule):
    def update(self, s: int, a: int, r: float, s2: int | None, a2: int) -> None:
        """Q(S, A) ← Q(S, A) + α·[R + γ·max Q(S', ·) − Q(S, A)]"""
        q = self.q
        ahead = 0.0 if s2 is None else max(q[s2])
        q[s][a] += self.alpha * (r + self.gamma * ahead - q[s][a])


class MonteCarlo(Rule):
    """Q(S, A) is the average of its returns, until the weight of a new one has fallen to α."""

    ON_POLICY = True

    def __init__(self, q: list[list[float]], alpha: float, gamma: float) -> None:
        super().__init__(q, alpha, gamma)
        self.episode: list[tuple[int, int, float]] = []
        self.returns_seen = Counter[tuple[int, int]]()

    def update(self, s: int, a: int, r: float, s2: int | None, a2: int) -> None:
        self.episode.append((s, a, r))

    def end_episode(self, s2: int | None, a2: int) -> None:
        q, first_returns = self.q, {}
        g = 0.0 if s2 is None else q[s2][a2]
        for s, a, r in reversed(self.episode):
            g = r + self.gamma * g
            first_returns[s, a] = g  # an earlier visit takes the place of a later one
        self.returns_seen.update(first_returns.keys())
        for (s, a), g in first_returns.items():
            q[s][a] += max(1 / self.returns_seen[s, a], self.alpha) * (g - q[s][a])
        self.episode = []


class DynaQ(QLearning):
    draws: Callable[[], list[float]]  # PLANNING_STEPS numbers from 0 to 1, new for each step

    def __init__(self, q: list[list[float]], alpha: float, gamma: float) -> None:
        super().__init__(q, alpha, gamma)
        self.model: dict[tuple[int, int], tuple[float, int | None]] = {}  # what happened last time
        self.tried: list[tuple[int, int]] = []

    def update(self, s: int, a: int, r: float, s2: int | None, a2: int) -> None:
        """Learn from the step; remember it; and learn again from some that are remembered."""
        learn = super().update
        learn(s, a, r, s2, a2)
        if (s, a) not in self.model:
            self.tried.append((s, a))
        self.model[s, a] = r, s2
        for draw in self.draws():
            s, a = self.tried[int(draw * len(self.tried))]
            r, s2 = self.model[s, a]
            learn(s, a, r, s2, a2)
