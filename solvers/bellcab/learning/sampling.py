"""A world as a learner meets it: one sampled step at a time."""

from bisect import bisect
from itertools import accumulate
from weakref import WeakValueDictionary

import numpy as np

from bellcab.mdp.model import Model

BLOCK = 4096  # random numbers that are drawn at once
Result = tuple[int, int | None, float]  # the next state; what is seen of it, unless done; reward
Row = tuple[list[float], list[Result]]  # the cumulative chances between the results, and those


class Draws:
    """Numbers from 0 to 1 that depend only on the seed and their place, so any moment can recur."""

    def __init__(self, seed: int, stream: int) -> None:
        self._key, self._number, self._block = (seed, stream), -1, [0.0]

    def block(self, number: int) -> list[float]:
        if number != self._number:
            self._number = number
            self._block = np.random.default_rng([*self._key, number]).random(BLOCK).tolist()
        return self._block

    def at(self, place: int, count: int) -> list[float]:
        number, first = divmod(place, BLOCK // count)
        return self.block(number)[first * count : first * count + count]


class Simulator:
    def __init__(self, model: Model, observations: int) -> None:
        self.model, self.observations = model, observations
        self.rows: list[list[Row | None]] = [[None] * model.n_actions for _ in model.start]
        self.actions = [list(range(model.n_actions))] * observations
        for state in np.flatnonzero(~model.available[:, :observations].all(axis=0)):
            self.actions[state] = np.flatnonzero(model.available[:, state]).tolist()
        starts = np.flatnonzero(model.start)
        self._starts, self._cuts = starts.tolist(), model.start[starts].cumsum()[:-1].tolist()

    def start(self, draw: float) -> int:
        return int(self._starts[bisect(self._cuts, draw)])

    def row(self, state: int, action: int) -> Row:
        """It is kept in `rows`. A step's result is `results[bisect(cuts, draw)]`."""
        outcomes = [each for each in self.model.outcomes(state, action) if each.probability]
        results = [(s, None if done else s % self.observations, r) for _, s, r, done in outcomes]
        row = list(accumulate(each.probability for each in outcomes[:-1])), results
        self.rows[state][action] = row
        return row


_simulators: WeakValueDictionary[tuple[Model, int], Simulator] = WeakValueDictionary()


def simulator_of(model: Model, observations: int) -> Simulator:
    """Learners in the same world share one, since its rows are slow to make."""
    key = model, observations
    return _simulators.get(key) or _simulators.setdefault(key, Simulator(*key))


def epsilon_greedy(q: list[float], actions: list[int], epsilon: float, draw: float) -> int:
    """Any action if the draw is below ε; otherwise a best one, with ties broken at random."""
    if draw < epsilon:
        return actions[int(draw / epsilon * len(actions))]
    if q.count(best := max(q)) == 1:
        return q.index(best)
    tied = [action for action in actions if q[action] == best]
    return tied[int((draw - epsilon) / (1 - epsilon) * len(tied))]
