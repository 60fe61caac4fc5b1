"""A policy π(a|s): one action a state, or a chance of each."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from bellcab.mdp.arrays import Floats, Ints, Mask
from bellcab.mdp.model import Chain, Model


class Policy(ABC):
    """It never changes. Tables that are handed to it are laid out [action, state]."""

    def __init__(self, array: NDArray[Any]) -> None:
        array.flags.writeable = False
        self.array = array  # (S,) actions, or (S, A) probabilities

    @property
    def public(self) -> NDArray[Any]:
        """As users get it: in integers wide enough for their arithmetic."""
        return self.array.astype(int) if self.array.ndim == 1 else self.array

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Policy) and np.array_equal(self.array, other.array)
        )

    def in_states(self, states: Ints | slice) -> "Policy":
        """The part of it that goes with tables of these states alone."""
        return type(self)(self.array[states])

    @abstractmethod
    def expected(self, table: Floats) -> Floats:
        """Σ π(a|s)·table[a, s], shape (S,)."""

    @abstractmethod
    def keeps_to(self, actions: Mask) -> Mask:
        """Whether it takes none but the marked actions, shape (S,)."""

    @abstractmethod
    def chain(self, model: Model) -> Chain:
        """The model with its actions averaged out by this policy."""

    @abstractmethod
    def chances(self, state: int, n_actions: int) -> Floats:
        """π(·|state), shape (A,)."""

    @abstractmethod
    def sure_action(self, state: int) -> int | None:
        """The action in this state, or None if it is left to chance."""


class Deterministic(Policy):
    def expected(self, table: Floats) -> Floats:
        return table.take(self._rows())

    def keeps_to(self, actions: Mask) -> Mask:
        return actions.take(self._rows())

    def chain(self, model: Model) -> Chain:
        rows, tables = self._rows(), (model.rewards, model.ending, model.winning)
        return Chain(model.transitions[rows], *(table.take(rows) for table in tables))

    def chances(self, state: int, n_actions: int) -> Floats:
        return np.asarray(np.arange(n_actions) == self.array[state], dtype=float)

    def sure_action(self, state: int) -> int:
        return int(self.array[state])

    def switched(self, states: Mask, actions: Ints) -> "Deterministic":
        """This policy, but with these actions in the marked states."""
        return Deterministic(np.where(states, actions, self.array))

    def _rows(self) -> Ints:
        return self.array.astype(np.intp) * len(self.array) + np.arange(len(self.array))


class Stochastic(Policy):
    def expected(self, table: Floats) -> Floats:
        return np.asarray((np.where(self.array.T > 0, table, 0.0) * self.array.T).sum(axis=0))

    def keeps_to(self, actions: Mask) -> Mask:
        return np.asarray((actions | (self.array.T == 0)).all(axis=0))

    def chain(self, model: Model) -> Chain:
        states, actions = (each.astype(np.int32) for each in np.nonzero(self.array))
        weights = scipy.sparse.csr_array(
            (self.array[states, actions], (states, actions * model.n_states + states)),
            shape=(model.n_states, model.rewards.size),
        )
        tables = (model.rewards, model.ending, model.winning)
        return Chain(weights @ model.transitions, *(weights @ table.ravel() for table in tables))

    def chances(self, state: int, n_actions: int) -> Floats:
        return np.asarray(self.array[state])

    def sure_action(self, state: int) -> int | None:
        return int(self.array[state].argmax()) if self.array[state].max() == 1 else None


def uniform_policy(model: Model) -> Stochastic:
    """Each available action as likely as any other."""
    if model.reward.min() > -np.inf:
        return Stochastic(np.broadcast_to(1 / model.n_actions, (model.n_states, model.n_actions)))
    return Stochastic((model.available / model.available.sum(axis=0)).T)


def as_policy(numbers: NDArray[Any]) -> Policy:
    """From (S,) actions, or (S, A) probabilities."""
    if numbers.ndim == 1:
        return Deterministic(numbers.astype(int))
    sure = np.all(numbers.max(axis=1) == 1)
    return Deterministic(numbers.argmax(axis=1)) if sure else Stochastic(numbers.copy())
