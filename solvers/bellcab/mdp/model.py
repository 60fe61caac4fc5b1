"""A finite Markov decision process, as arrays.

Taking action a in state s has a list of outcomes (p, s', r, done), as in Gymnasium's `P`.
The solvers need only two summaries of those lists:

    rewards[a, s]              = Σ p·r   over all outcomes
    transitions[a·S + s, s']   = Σ p     over the outcomes that reach s' and are not done

An ending has no entry in `transitions`, so no value crosses it. An action that a state does not
have stays where it is, for a reward of −∞.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
import scipy
from numpy.typing import NDArray

from bellcab.mdp.arrays import Floats, Ints, Mask, Sparse

DENSE = 0.25


class Outcome(NamedTuple):
    probability: float
    next_state: int
    reward: float
    done: bool


class Dynamics(Protocol):
    """What a backup reads: a `Model`, with shapes (A, S), or a `Chain`, with shapes (S,)."""

    @property
    def rewards(self) -> Floats: ...

    def expected_next(self, values: Floats) -> Floats: ...


class Chain(NamedTuple):
    """What is left of a model once a policy picks the actions: a Markov reward process."""

    transitions: Sparse  # (S, S)
    rewards: Floats  # this and the next two are the model's, with shape (S,)
    ending: Floats
    winning: Floats

    def expected_next(self, values: Floats) -> Floats:
        return np.asarray(self.transitions @ values)

    def stopping_at(self, states: Mask) -> "Chain":
        """The chain in which the episode ends, with no reward, on leaving these states."""
        moves = scipy.sparse.diags_array((~states).astype(float)).tocsr() @ self.transitions
        moves.eliminate_zeros()
        rewards, ending = np.where(states, 0.0, self.rewards), np.where(states, 1.0, self.ending)
        return Chain(moves, rewards, ending, self.winning)


@dataclass(frozen=True, eq=False)
class Model:
    # The outcomes of (s, a) are those of the next four from row_starts[a·S + s] to the next start.
    row_starts: Ints
    probability: Floats
    next_state: Ints
    reward: NDArray[Any]
    done: Mask
    start: Floats  # the start distribution
    goal: Mask  # the states in which an ending counts as a success; none, if there is no goal

    @property
    def n_states(self) -> int:
        return len(self.start)

    @property
    def n_actions(self) -> int:
        return (len(self.row_starts) - 1) // self.n_states

    @cached_property
    def transitions(self) -> Sparse:
        matrix = scipy.sparse.csr_array(
            (self.probability * ~self.done, self.next_state.copy(), self.row_starts.copy()),
            shape=(self.n_actions * self.n_states, self.n_states),
        )
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix

    @cached_property
    def moves(self) -> Sparse:
        """`transitions`; but a plain array where so many entries are filled that it is faster."""
        matrix = self.transitions
        return matrix.toarray() if matrix.nnz > DENSE * math.prod(matrix.shape) > 2_000 else matrix

    @cached_property
    def rewards(self) -> Floats:
        expected: Floats = np.add.reduceat(self.probability * self.reward, self.row_starts[:-1])
        return expected.reshape(self.n_actions, self.n_states)

    @cached_property
    def ending(self) -> Floats:
        """The chance that action a ends the episode from state s, shape (A, S)."""
        return self._chance_of(np.flatnonzero(self.done))

    @cached_property
    def winning(self) -> Floats:
        """The chance that it ends the episode in success, shape (A, S)."""
        endings = np.flatnonzero(self.done)
        return self._chance_of(endings[self.goal[self.next_state[endings]]])

    @cached_property
    def available(self) -> Mask:
        """Whether each state has each action, shape (A, S)."""
        return self.rewards > -np.inf

    @cached_property
    def deterministic(self) -> bool:
        return bool(np.all((self.probability == 0) | (self.probability == 1)))

    @cached_property
    def terminal(self) -> Mask:
        """Whether nothing happens in a state any more, as in a lake's hole, shape (S,)."""
        idle: Mask = ((self.ending > 1 - 1e-12) & (self.rewards == 0) | ~self.available).all(axis=0)
        stays = self.next_state[self.row_starts[: self.n_states]] == np.arange(self.n_states)
        idle &= stays
        return idle

    @cached_property
    def has_goal(self) -> bool:
        """Whether any ending counts as a success, even one that cannot be reached."""
        return bool(self.goal[self.next_state[self.done]].any())

    @cached_property
    def continuing(self) -> bool:
        """Whether there is no goal, and no episode ever ends."""
        return not (self.has_goal or self.ending[:, ~self.terminal].any())

    def prepare(self) -> "Model":
        """Build the summaries now, and not in the middle of something timed or urgent."""
        _ = self.moves, self.rewards, self.ending, self.winning, self.deterministic, self.terminal
        return self

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        row = action * self.n_states + state
        span = slice(self.row_starts[row], self.row_starts[row + 1])
        columns = (self.probability, self.next_state, self.reward, self.done)
        return [
            Outcome(p, s, float(r), done)
            for p, s, r, done in zip(*(column[span].tolist() for column in columns), strict=True)
        ]

    def rows_of(self, states: Ints) -> Ints:
        """The rows of `transitions` that belong to these states, action by action."""
        return (np.arange(self.n_actions)[:, None] * self.n_states + states).ravel()

    def expected_next(self, values: Floats, states: Ints | None = None) -> Floats:
        """Σ p(s' | s, a)·values[s'], shape (A, S) or (A, len(states)). An ending adds nothing."""
        moves = self.moves
        if isinstance(moves, np.ndarray) and not np.isfinite(values).all():
            moves = self.transitions  # 0·∞ is no number
        moves = moves if states is None else moves[self.rows_of(states)]
        return np.asarray((moves @ values).reshape(self.n_actions, -1))

    def at_start(self, values: Floats) -> float:
        """The average of (S,) values over the start distribution."""
        starts = self.start > 0
        if np.isneginf(values[starts]).any():
            return -np.inf
        return float(np.average(values[starts], weights=self.start[starts]))

    @cached_property
    def ignoring_done(self) -> "Model":
        """The model that is solved by code which forgets the `done` flag."""
        return replace(self, done=np.zeros_like(self.done))

    def with_rewards(self, rewards: Floats) -> "Model":
        """The same moves, for these expected rewards at [action, state]."""
        other = replace(self, reward=np.repeat(rewards.ravel(), np.diff(self.row_starts)))
        shared = ("transitions", "moves", "ending", "winning", "deterministic")
        vars(other).update({name: getattr(self, name) for name in shared}, rewards=rewards)
        return other

    def _chance_of(self, outcomes: Ints) -> Floats:
        rows = (
            np.searchsorted(self.row_starts, outcomes.astype(self.row_starts.dtype), side="right")
            - 1
        )
        chance = np.zeros(len(self.row_starts) - 1)
        np.add.at(chance, rows, self.probability[outcomes])
        return chance.reshape(self.n_actions, self.n_states)
