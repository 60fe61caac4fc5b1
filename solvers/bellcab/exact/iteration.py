"""Policy iteration with exact evaluation."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from bellcab.exact.chains import DIRECT_UP_TO
from bellcab.exact.linear import has_long_horizon
from bellcab.mdp.arrays import Floats, Ints, Mask
from bellcab.mdp.bellman import action_values, best_actions, first_action, term_sizes
from bellcab.mdp.model import Chain, Model
from bellcab.mdp.policy import Deterministic
from bellcab.progress import tick

FINEST_TIE = 4 * np.finfo(float).eps  # where a gain may be repeated very many times
UNDERFLOW = 1e-280  # below this, floats lose digits, and a lead may be nothing but rounding

Evaluate: TypeAlias = Callable[[Chain], Floats]


class ExactResult(NamedTuple):
    values: Floats  # (S,)
    q: Floats | None  # (A, S), if it came for free
    policy: Deterministic
    error: Floats | float = 0.0  # by state: how far the value may be out, rounding apart


def exact_policy_iteration(
    model: Model,
    gamma: float,
    evaluate: Evaluate,
    policy: Deterministic,
    allowed: Mask | None = None,
) -> ExactResult:
    """The best policy that can be had from this one by switching to `allowed` actions."""
    seen: set[int] = set()
    values = evaluate(policy.chain(model))
    while True:
        tick(f"solving, policy {len(seen) + 1}")
        q = action_values(model, values, gamma)
        if allowed is not None:
            q[~allowed & (np.arange(len(q))[:, None] != policy.array)] = -np.inf
        if has_long_horizon(gamma) and allowed is None:
            sizes = term_sizes(model, values, gamma, first_action(q == q.max(axis=0)))
            best = best_actions(q, UNDERFLOW + FINEST_TIE * sizes, tie=0.0)
        else:
            best = best_actions(q, UNDERFLOW)
        changing = ~policy.keeps_to(best)  # an action is kept on a tie, so that no value falls
        if not changing.any() or np.isnan(values).any():
            return ExactResult(values, q, policy)
        if (mark := hash(policy.array.tobytes())) in seen:  # only rounding brings a policy back
            return ExactResult(values, q, policy)
        seen.add(mark)
        before, old = values, policy.array
        actions = np.where(changing, first_action(best).array, old)
        if model.deterministic and model.n_states > DIRECT_UP_TO and allowed is None:
            _spread(model, gamma, values.copy(), actions, np.flatnonzero(changing))
        policy = Deterministic(actions)
        values = evaluate(policy.chain(model))
        # Rounding can make a loop look better than the way out of it, until it is evaluated.
        while (
            has_long_horizon(gamma)
            and (worse := _fell(values, before) & (policy.array != old)).any()
        ):
            policy = policy.switched(worse, old)
            values = evaluate(policy.chain(model))


def _fell(values: Floats, before: Floats) -> Mask:
    return np.asarray(~best_actions(np.stack([values, before]), UNDERFLOW)[0] | np.isnan(values))


def _spread(model: Model, gamma: float, values: Floats, actions: Ints, states: Ints) -> None:
    """Pass improvements on from neighbour to neighbour, changing `values` and `actions`.

    Policy iteration would take a whole iteration for each step that the news has to travel.
    """
    n = model.n_states
    sources = model.transitions.T.tocsr()
    backups_left = 20 * n  # in a loop that pays, values would go on rising for ever
    while len(states) and backups_left > 0:
        tick("solving, passing improvements on")
        backups_left -= len(states) + 100
        q = action_values(model, values, gamma, states)
        better = ~best_actions(np.vstack([values[states], q]), UNDERFLOW)[0]
        states, q = states[better], q[:, better]
        values[states], actions[states] = q.max(axis=0), q.argmax(axis=0)
        states = np.unique(sources[states].indices % n)
