"""The mistakes that people make in a backup. Each is one entry: what it does to the sum

    Q(s, a) = Σ paying·reward + γ·Σ carrying·live·V(s')        over the outcomes in P[s][a]

in which, when all is right, `paying` and `carrying` are both p, and `live` is "not done".
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bellcab.mdp.arrays import Floats, Ints, Mask
from bellcab.mdp.model import Model


class Finding(NamedTuple):
    code: str
    message: str


class Listing:
    """Facts about each of a model's outcomes, as it stands in its list."""

    def __init__(self, model: Model) -> None:
        self.model, self.lengths = model, np.diff(model.row_starts)
        self.row: Ints = np.repeat(np.arange(len(self.lengths)), self.lengths)
        self.first: Mask = np.diff(self.row, prepend=-1) > 0
        self.last: Mask = np.roll(self.first, -1)
        self.stays: Mask = model.next_state == self.row % model.n_states

    @cached_property
    def not_repeated(self) -> Mask:
        """Whether no later outcome in its list has the same next state."""
        keys = (self.row * self.model.n_states + self.model.next_state)[::-1]
        return np.isin(np.arange(len(keys)), np.unique(keys, return_index=True)[1])[::-1]

    def summed(self, numbers: Floats) -> Floats:
        """Over each list, shape (A, S)."""
        return np.add.reduceat(numbers, self.model.row_starts[:-1]).reshape(-1, self.model.n_states)


class Terms(NamedTuple):
    of: Listing
    paying: Floats
    carrying: Floats
    reward: Floats
    live: Mask

    @classmethod
    def right(cls, model: Model) -> "Terms":
        reward = np.where(np.isfinite(model.reward), model.reward, 0.0)
        return cls(Listing(model), model.probability, model.probability, reward, ~model.done)

    def times(self, weights: Floats | Mask) -> "Terms":
        return self._replace(paying=self.paying * weights, carrying=self.carrying * weights)

    @property
    def rewards(self) -> Floats:
        return np.where(self.of.model.available, self.of.summed(self.paying * self.reward), -np.inf)

    def expected_next(self, values: Floats) -> Floats:
        return self.of.summed(self.carrying * self.live * values[self.of.model.next_state])

    def as_model(self) -> Model:
        """One with the same backup. Whatever weight is not carried on ends the episode."""
        model, carried = self.of.model, self.carrying * self.live
        total = self.of.summed(carried).ravel()
        carried, ends = carried / np.maximum(total, 1)[self.of.row], model.row_starts[1:]
        rest = np.where(total < 1 - 1e-12, 1 - total, 0.0)
        return replace(
            model,
            row_starts=(model.row_starts + np.arange(len(model.row_starts))).astype(np.int32),
            probability=np.insert(carried, ends, rest),
            next_state=np.insert(model.next_state, ends, model.next_state[ends - 1]),
            reward=np.repeat(self.rewards.ravel(), self.of.lengths + 1).clip(-1e200),
            done=np.insert(np.zeros(len(carried), dtype=bool), ends, True),
        ).with_rewards(self.rewards)


class Mistake(NamedTuple):
    code: str
    what: str  # completes "This is what comes of …"
    mend: str
    make: Callable[[Terms, float], Terms]  # given γ
    by_gamma: bool = False  # `make` reads γ

    @property
    def finding(self) -> Finding:
        return Finding(self.code, f"This is what comes of {self.what}. {self.mend}")


def _reading_the_sum_so_far(terms: Terms, gamma: float) -> Terms:
    """An outcome that stays put reads what those before it have added to V[s]."""
    of, reads = terms.of, terms.of.stays & terms.live
    growth = np.log1p(gamma * terms.carrying * reads).cumsum()
    later = np.exp(growth[of.model.row_starts[1:] - 1][of.row] - growth)
    return terms._replace(live=terms.live & ~of.stays).times(later)


def _paid_on_leaving(terms: Terms, gamma: float) -> Terms:
    done = terms.of.model.done
    step = float(np.median(terms.reward[~done])) if not done.all() else 0.0
    return terms._replace(reward=np.where(done, step + gamma * (terms.reward - step), terms.reward))


_ZEROED = "setting V[s] to 0 before its sum, which a move that stays put then reads"
_FIRST = "reading only P[s][a][0]", "Sum over all the outcomes in P[s][a]."
MISTAKES = (  # the commonest first
    Mistake(
        "ignored-done",
        "carrying value across the end of an episode",
        "When done is true, the backup is r alone, without γ·V(s').",
        lambda t, _: t._replace(live=t.live | t.of.model.done),
    ),
    Mistake(
        "last-reward",
        "using the last outcome's reward for the whole action",
        "The reward belongs inside the sum: Σ p·(r + γ·V(s')).",
        lambda t, _: t._replace(reward=t.reward[t.of.last][t.of.row]),
    ),
    Mistake(
        "last-outcome",
        "writing = where += was meant, so that only the last outcome counts",
        "Add each outcome's p·(r + γ·V(s')) to the sum.",
        lambda t, _: t.times(t.of.last),
    ),
    Mistake(
        "zeroed-value",
        _ZEROED,
        "Sum in another variable.",
        lambda t, _: t._replace(carrying=t.carrying * ~t.of.stays),
    ),
    Mistake("zeroed-value", _ZEROED, "Sum in another variable.", _reading_the_sum_so_far, True),
    Mistake("first-outcome", *_FIRST, lambda t, _: t.times(t.of.first)),
    Mistake(
        "first-outcome",
        *_FIRST,
        lambda t, _: t.times(t.of.first / t.of.model.probability.clip(1e-300)),
    ),
    Mistake(
        "unweighted-reward",
        "adding up the rewards without their probabilities, as in r + p·γ·V(s')",
        "Write p·(r + γ·V(s')).",
        lambda t, _: t._replace(paying=(t.paying > 0).astype(float)),
    ),
    Mistake(
        "discounted-reward",
        "discounting the reward too, as in γ·(r + V(s'))",
        "Write r + γ·V(s').",
        lambda t, gamma: t._replace(reward=gamma * t.reward),
        True,
    ),
    Mistake(
        "overwritten-outcomes",
        "writing T[s, a, s'] = p, which loses a next state that is listed twice",
        "Write +=, so that each row adds up to 1.",
        lambda t, _: t.times(t.of.not_repeated),
    ),
    Mistake(
        "exits-by-action",
        "paying an exit's reward one step after it is entered, as Berkeley's grids do",
        "Here it is paid on entry; on a grid, --set exits=action is that rule.",
        _paid_on_leaving,
        True,
    ),
)
