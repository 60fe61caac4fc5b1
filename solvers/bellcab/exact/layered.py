"""Value iteration for large models, spending its sweeps only where values are still moving.

Value flows outwards from the goal. So the states are put in layers by their distance from it,
and a window of layers slides outwards, swept until its trailing edge has settled. Even and odd
layers take turns, each reading the other's new values, and each is one block of matrix rows.

The answer is certain, not hoped for: with a Bellman residual of ε, no value is further from
the truth than ε times the horizon, which is 1/(1−γ), or at γ = 1 the expected episode length.
Far from the goal that bound may exceed all that is at stake, so there each value must also
settle in proportion to it.
"""

from typing import NamedTuple

import numpy as np
import scipy

from bellcab.mdp.arrays import Floats, Ints, Mask, Sparse, largest
from bellcab.mdp.bellman import ROUNDING
from bellcab.mdp.graph import distances_to, routes_to
from bellcab.progress import tick

WINDOW = 8  # pairs of layers
WARM_UP, MOST_STALLS = 3, 48  # slides on which the window hardly moved
PATIENCE = 500  # whole sweeps an action, after which direct solving is the better bet
LONGEST = 1e6  # steps of horizon, past which rounding would hide too large a residual
CLOSE = 1e-6  # the error that is allowed: at most this, and at most this share of the stake


class Estimate(NamedTuple):
    values: Floats
    error: Floats  # by state, how far the value may be from the truth


def value_floor(rewards: Floats, gamma: float) -> float:
    """What no state can be worth less than, if γ < 1: the worst of the best rewards, for ever."""
    return min(0.0, float(rewards.max(axis=0).min())) / (1 - gamma)


def episode_bound(rewards: Floats, ending: Floats, totals: Floats) -> float | None:
    """If every step costs something, the most expected steps that these totals allow."""
    cost = -rewards.max(where=ending == 0, initial=-np.inf)
    if not (0 < cost < np.inf and np.isfinite(totals).all()):
        return None
    prize = ((rewards + cost)[ending > 0] / ending[ending > 0]).max(initial=0.0)
    return max(1.0, float((prize + largest(totals)) / cost))


def layered_values(
    transitions: Sparse,
    rewards: Floats,
    ending: Floats,
    goals: Mask,
    gamma: float,
    longest: float | None = None,
) -> Estimate | None:
    """The optimal values, or None if this method cannot vouch for them.

    `longest` bounds the expected length of an episode, if that is known.
    """
    n = len(goals)
    cost = -rewards.max(where=ending == 0, initial=-np.inf) if gamma == 1 else 0.0
    if gamma == 1 and not (longest or 0 < cost < np.inf):
        return None  # unless every step costs something, nothing bounds an episode's length
    if 1 - 1 / LONGEST < gamma < 1:
        return None
    layers = _layers(
        transitions, goals, np.zeros(0) if longest else _delays(rewards, ending, goals, gamma, cost)
    )
    if len(layers) > n // 16:
        return None  # a corridor: too little to do in each layer
    best = rewards.max(axis=0)
    allowed = CLOSE * float(np.abs(best).min(where=best != 0, initial=1.0))

    def horizon(values: Floats) -> float:
        if gamma < 1:
            return 1 / (1 - gamma)
        return longest or episode_bound(rewards, ending, values) or np.inf

    # From below, no action is ever taken on the strength of a value that is still a guess.
    floor = value_floor(rewards, gamma) if gamma < 1 else min(0.0, best.min()) * 4 * len(layers)
    sweeper = _Sweeper(transitions, rewards, gamma, layers, floor)
    steps, start, window = horizon(np.array([floor])), 0, WINDOW
    while steps <= LONGEST and sweeper.slide(start, window, allowed / steps / 2):
        steps = horizon(sweeper.values)
        unsettled = sweeper.first_unsettled(allowed / steps)
        if unsettled is None and steps <= LONGEST:
            values = sweeper.values.take(sweeper.rank)
            error = np.minimum(allowed, CLOSE * np.abs(values - floor))
            return Estimate(values, error + ROUNDING * steps * np.abs(values))
        start, window = max(0, (unsettled or 0) - 2), 2 * window
    return None


def _delays(rewards: Floats, ending: Floats, goals: Mask, gamma: float, cost: float) -> Floats:
    """For each goal, about how many steps from the best prize its own would be worth."""
    pay, chance = rewards[:, goals], ending[:, goals]
    prizes = np.divide(pay, chance, out=np.full(pay.shape, -np.inf), where=chance > 0).max(axis=0)
    if gamma == 1:
        return np.asarray((prizes.max(initial=-np.inf) - prizes) / cost)
    above = (prizes - value_floor(rewards, gamma)).clip(1e-300)
    return np.asarray(np.log(above.max(initial=1e-300) / above) / -np.log(max(gamma, 0.01)))


def _layers(transitions: Sparse, goals: Mask, delays: Floats) -> list[Ints]:
    """States by distance from a goal, then those that reach none; an even number of layers."""
    if delays.max(initial=0) > WINDOW:  # a lesser goal's neighbours wait for the best one's news
        depth = distances_to(goals, (0.8 * delays).round(), transitions)
        order: Ints = np.argsort(depth, kind="stable").astype(np.int32)
        layers = np.split(order, np.flatnonzero(depth[order][1:] != depth[order][:-1]) + 1)
        return layers + [order[:0]] * (len(layers) % 2)
    order, toward = routes_to(goals, transitions)
    place = np.full(len(goals) + 1, -1)
    place[order] = np.arange(len(order))
    parent_place = place[toward[order]]  # ascending, since the search was breadth first
    bounds = [0]
    while bounds[-1] < len(order):
        bounds.append(int(parent_place.searchsorted(bounds[-1])))
    layers = [*np.split(order, bounds[1:-1]), np.flatnonzero(toward < 0).astype(order.dtype)]
    return layers + [order[:0]] * (len(layers) % 2)


class _Block(NamedTuple):
    first: int
    transitions: Sparse
    rewards: Floats
    values: Floats  # a view


class _Sweeper:
    """The model renumbered: even layers, then odd ones, with each state's actions side by side."""

    def __init__(
        self, transitions: Sparse, rewards: Floats, gamma: float, layers: list[Ints], floor: float
    ) -> None:
        self.n_actions, n = rewards.shape
        self.pairs = len(layers) // 2
        layers = layers[0::2] + layers[1::2]
        self.bounds = np.cumsum([0, *map(len, layers)])
        order = np.concatenate(layers)
        self.rank = np.empty(n, dtype=np.int32)
        self.rank[order] = np.arange(n, dtype=np.int32)
        rows = (order[:, None] + np.arange(self.n_actions, dtype=np.int32) * n).ravel()
        self.transitions = transitions[rows]
        self.transitions.data *= gamma
        self.transitions.indices = self.rank[self.transitions.indices]
        self.rewards = rewards.ravel()[rows]
        self.floor = floor
        self.values = np.full(n, floor)
        self.backups_left = PATIENCE * self.n_actions * n

    def slide(self, start: int, window: int, residual: float) -> bool:
        """Move the window out to the last layer. False if that takes too long."""
        stalls = -WARM_UP
        while start < self.pairs:
            tick(f"solving, layer {2 * start} of {2 * self.pairs}")
            # Where much slips back, a wider window pays, and so do the cheap sweeps of one policy.
            extra = 2 * min(max(stalls, 0), MOST_STALLS)
            stop = min(self.pairs, start + window + extra)
            blocks = [self._block(half + start, half + stop) for half in (0, self.pairs)]
            if extra > 2:
                self._evaluate([self._greedy(block) for block in blocks], sweeps=extra)
            for block in blocks * (1 if extra > 2 else 3):
                self._back_up(block, block.values)
            was, start = start, stop
            for block in blocks:
                before = block.values.copy()
                self._back_up(block, block.values)
                moving = self._first_moving(block, before, residual)
                start = start if moving is None else min(start, moving)
                self.backups_left -= 5 * (len(before) + 500)  # 500: what a call itself costs
            stalls += start - was < 2
            if self.backups_left < 0:
                return False
        return True

    def first_unsettled(self, residual: float) -> int | None:
        """Check every state, changing none."""
        found = []
        for half in (0, self.pairs):
            block = self._block(half, half + self.pairs)
            after = np.empty_like(block.values)
            self._back_up(block, after)
            found.append(self._first_moving(block, after, residual))
        return min((pair for pair in found if pair is not None), default=None)

    def _block(self, first_layer: int, stop_layer: int) -> _Block:
        first, stop = self.bounds[first_layer], self.bounds[stop_layer]
        rows = slice(first * self.n_actions, stop * self.n_actions)
        whole = self.transitions
        pointers = whole.indptr[rows.start : rows.stop + 1]
        entries = slice(pointers[0], pointers[-1])
        # Slicing the matrix, or handing views to the constructor, would copy them.
        part = scipy.sparse.csr_array((len(pointers) - 1, len(self.values)))
        part.data, part.indices = whole.data[entries], whole.indices[entries]
        part.indptr = pointers - pointers[0]
        return _Block(first, part, self.rewards[rows], self.values[first:stop])

    def _q(self, block: _Block) -> Floats:
        q: Floats = block.transitions @ self.values
        q += block.rewards
        return q

    def _greedy(self, block: _Block) -> _Block:
        """The block with none but each state's best action."""
        if self.n_actions == 1:
            return block
        q = self._q(block)
        rows = q.reshape(-1, self.n_actions).argmax(axis=1) + np.arange(0, len(q), self.n_actions)
        block.values[:] = q[rows]
        return block._replace(transitions=block.transitions[rows], rewards=block.rewards[rows])

    def _evaluate(self, blocks: list[_Block], sweeps: int) -> None:
        for block in blocks * sweeps:
            np.add(block.transitions @ self.values, block.rewards, out=block.values)

    def _back_up(self, block: _Block, out: Floats) -> None:
        q, step = self._q(block), self.n_actions
        np.maximum(q[0::step], q[step - 1 :: step], out=out)
        for action in range(1, step - 1):
            np.maximum(out, q[action::step], out=out)

    def _first_moving(self, block: _Block, other: Floats, residual: float) -> int | None:
        """The first pair of layers in which the block's values differ from `other`."""
        # A share that is missing in each layer adds up on the way from the goal.
        share = CLOSE / (2 * self.pairs)
        limit = np.minimum(residual, share * np.abs(other - self.floor) + 1e-300)
        moving = np.abs(block.values - other) > limit + ROUNDING * np.abs(other)
        if not moving.any():
            return None
        layer = self.bounds.searchsorted(block.first + moving.argmax(), side="right") - 1
        return int(layer % self.pairs)
