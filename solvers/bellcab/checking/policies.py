"""The policy that a table stands for."""

import numpy as np

from bellcab.checking.interpreting import Table
from bellcab.checking.measures import RIGHT, Measure
from bellcab.errors import InputError
from bellcab.exact.optimum import Optimum
from bellcab.mdp.arrays import Mask, any_action
from bellcab.mdp.bellman import action_values, best_actions, greedy
from bellcab.mdp.model import Model
from bellcab.mdp.policy import Deterministic, Policy, as_policy, uniform_policy


def policy_of(
    table: Table, measure: Measure | None, their_model: Model, optimum: Optimum
) -> Policy:
    """The table's own policy, or its argmax.

    Where its numbers are right and its argmax is truly tied for best, the tie is broken as the
    optimum breaks it: at γ = 1, right values alone do not say which way the goal is.
    """
    if measure is None or table.policy is not None:
        given = as_policy(table.numbers if table.policy is None else table.policy)
        return possible(given, optimum.model, table.played)
    truly_best = optimum.costs == 0
    if measure.kind == "q":
        own = Deterministic(measure.numbers.argmax(axis=0))
        favoured: Mask = own.keeps_to(truly_best) & ~measure.wrong(optimum.q).any(axis=0)
        return own.switched(favoured & measure.counted, optimum.policy.array)
    # Code with a bug in its backup has the same bug when it looks ahead to choose actions.
    q = action_values(their_model, measure.values, optimum.gamma)
    if not measure.matches(optimum.values):
        return greedy(q)
    # Its owner chose by more digits than were printed.
    could_be = best_actions(q, 2 * float(measure.rounding.max()))
    exact = measure.errors(optimum.values) <= measure.rounding + RIGHT * np.abs(optimum.values)
    own = greedy(q)
    favoured = own.keeps_to(truly_best) | (exact & any_action(could_be & truly_best))
    return own.switched(favoured, optimum.policy.array)


def possible(policy: Policy, model: Model, played: Mask) -> Policy:
    """A missing action is refused, unless it is in a state where play never acts."""
    if (fine := policy.keeps_to(model.available)).all():
        return policy
    if (wrong := played & ~fine).any():
        chances = policy.chances(state := int(wrong.argmax()), model.n_actions)
        action = np.argmax((chances > 0) & ~model.available[:, state])
        raise InputError(f"state {state} has no action {action}: actions are numbered from 0")
    if isinstance(policy, Deterministic):
        return policy.switched(~fine, model.available.argmax(axis=0))
    return as_policy(np.where(fine[:, None], policy.array, uniform_policy(model).array))
