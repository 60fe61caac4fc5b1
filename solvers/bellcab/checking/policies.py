"""The policy that a table stands for."""

import numpy as np

from bellcab.checking.interpreting import Table
from bellcab.checking.measures import Measure
from bellcab.exact.answer import Answer
from bellcab.mdp.arrays import Floats, Mask, Policy
from bellcab.mdp.bellman import action_values, best_actions, greedy, keeps_to
from bellcab.mdp.model import Model


def policy_of(table: Table, measure: Measure | None, their_model: Model, truth: Answer) -> Policy:
    """The table's own policy, or its argmax.

    Where its numbers are right and its argmax is truly tied for best, the tie is broken as the
    optimum breaks it: at γ = 1, right values alone do not say which way the goal is.
    """
    if measure is None or table.policy is not None:
        return _as_policy(table.numbers if table.policy is None else table.policy)
    truly_best = truth.costs == 0
    if measure.kind == "q":
        own = measure.numbers.argmax(axis=0)
        favoured: Mask = keeps_to(own, truly_best) & ~measure.wrong(truth.q).any(axis=0)
        return np.where(favoured & measure.counted, truth.policy, own)
    # Code with a bug in its backup has the same bug when it looks ahead to choose actions.
    q = action_values(their_model, measure.values, truth.gamma)
    if not measure.matches(truth.values):
        return greedy(q)
    # Its owner chose by more digits than were printed.
    possible = best_actions(q, 2 * float(measure.rounding.max()))
    favoured = (possible & truly_best).any(axis=0) | ~measure.counted
    return np.where(favoured, truth.policy, greedy(q))


def _as_policy(numbers: Floats) -> Policy:
    if numbers.ndim == 1:
        return numbers.astype(int)
    return numbers.argmax(axis=1) if np.all(numbers.max(axis=1) == 1) else numbers
