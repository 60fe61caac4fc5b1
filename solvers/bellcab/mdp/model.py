"""A finite Markov decision process, as arrays.

Taking action a in state s has a list of outcomes (p, s', r, done), as in Gymnasium's `P`.
The solvers need only two summaries of those lists:

    rewards[a, s]              = Σ p·r   over all outcomes
    transitions[a·S + s, s']   = Σ p     over the outcomes that reach s' and are not done

An ending has no entry in `transitions`, so no value crosses it.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bellcab.mdp.arrays import Floats, Ints, Mask, Policy, Sparse


class Outcome(NamedTuple):
    probability: float
    next_state: int
    reward: float
    done: bool


class Chain(NamedTuple):
    """What is left of a model once a policy picks the actions: a Markov reward process."""

    transitions: Sparse
    rewards: Floats
    ending: Floats
    winning: Floats


@dataclass(frozen=True, eq=False)
class Model:
    # The outcomes of (s, a) are items first[a·S + s] up to first[a·S + s + 1] of the next four.
    row_starts: Ints
    probability: Floats
    next_state: Ints
    reward: NDArray[Any]
    done: Mask
    start: Floats  # the start distribution
    goal: Mask  # the states in which an ending counts as a success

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
    def rewards(self) -> Floats:
        expected: Floats = np.add.reduceat(self.probability * self.reward, self.row_starts[:-1])
        return expected.reshape(self.n_actions, self.n_states)

    @cached_property
    def ending(self) -> Floats:
        """The chance that action a ends the episode from state s, at [a, s]."""
        return self._chance_of(np.flatnonzero(self.done))

    @cached_property
    def winning(self) -> Floats:
        """The chance that it ends the episode in success."""
        endings = np.flatnonzero(self.done)
        return self._chance_of(endings[self.goal[self.next_state[endings]]])

    @cached_property
    def deterministic(self) -> bool:
        return bool(np.all((self.probability == 0) | (self.probability == 1)))

    @cached_property
    def terminal(self) -> Mask:
        """States in which nothing happens any more, such as a lake's holes."""
        idle: Mask = ((self.ending > 1 - 1e-12) & (self.rewards == 0)).all(axis=0)
        stays = self.next_state[self.row_starts[: self.n_states]] == np.arange(self.n_states)
        idle &= stays
        return idle

    def prepare(self) -> "Model":
        """Build the summaries now, and not in the middle of something timed or urgent."""
        _ = self.transitions, self.rewards, self.ending, self.winning, self.deterministic
        return self

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        row = action * self.n_states + state
        span = slice(self.row_starts[row], self.row_starts[row + 1])
        columns = (self.probability, self.next_state, self.reward, self.done)
        return [
            Outcome(p, s, float(r), done)
            for p, s, r, done in zip(*(column[span].tolist() for column in columns), strict=True)
        ]

    def uniform_policy(self) -> Policy:
        return np.broadcast_to(1 / self.n_actions, (self.n_states, self.n_actions))

    def follow(self, policy: Policy) -> Chain:
        """Average the actions out, each by its probability π(a|s)."""
        tables = (self.rewards, self.ending, self.winning)
        if policy.ndim == 1:
            rows = policy.astype(np.intp) * self.n_states + np.arange(self.n_states)
            return Chain(self.transitions[rows], *(table.take(rows) for table in tables))
        states, actions = np.nonzero(policy)
        rows = actions * self.n_states + states
        weights = scipy.sparse.csr_array(
            (policy[states, actions], (states.astype(np.int32), rows.astype(np.int32))),
            shape=(self.n_states, self.rewards.size),
        )
        return Chain(weights @ self.transitions, *(weights @ table.ravel() for table in tables))

    def ignoring_done(self) -> "Model":
        """The model that is solved by code which forgets the `done` flag."""
        return replace(self, done=np.zeros_like(self.done))

    def paying(self, rewards: Floats) -> "Model":
        """The same moves, for these expected rewards at [action, state]."""
        other = replace(self, reward=np.repeat(rewards.ravel(), np.diff(self.row_starts)))
        shared = ("transitions", "ending", "winning", "deterministic")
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
