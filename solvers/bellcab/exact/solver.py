"""Finding the optimal values, and a policy that earns them."""

from functools import cache, partial

import numpy as np

from bellcab.errors import InputError
from bellcab.exact.chains import DIRECT_UP_TO, chain_values
from bellcab.exact.evaluation import policy_values
from bellcab.exact.inexact import inexact_policy_iteration
from bellcab.exact.iteration import FINEST_TIE, UNDERFLOW, ExactResult, exact_policy_iteration
from bellcab.exact.layered import CLOSE, LONGEST, layered_values
from bellcab.exact.linear import has_long_horizon
from bellcab.exact.undiscounted import maximise_total, solve_undiscounted
from bellcab.mdp.arrays import Floats, Mask, difference
from bellcab.mdp.bellman import ROUNDING, TIE, action_values, best_actions, first_action, term_sizes
from bellcab.mdp.graph import finishes, is_well_connected, loops, may_enter
from bellcab.mdp.model import Model
from bellcab.mdp.policy import Deterministic
from bellcab.mdp.ties import finishing_policy, head_for

TINY, SMALL = 200, 1_000  # states at which an LU takes about a millisecond: any, and a map's


def solve_exactly(model: Model, gamma: float) -> ExactResult:
    """V*, Q* and an optimal policy, by the route that suits the model."""
    if model.n_states > TINY and (solved := _by_iterating(model, gamma)):
        return solved
    if gamma == 1:
        solved = solve_undiscounted(model)
    else:
        first, nowhere = first_action(model.available), np.zeros(model.n_states, dtype=bool)
        shortest = head_for(model, [model.winning > 0], None, first, nowhere)
        evaluate = partial(chain_values, gamma=gamma, directly=True)
        solved = exact_policy_iteration(model, gamma, evaluate, shortest)
    if np.isnan(solved.values).any():
        raise InputError(
            "episodes here end so rarely that floating point cannot hold their values: "
            "use a smaller gamma"
        )
    return solved._replace(policy=_soonest_policy(model, gamma, solved))


def break_ties(model: Model, gamma: float, values: Floats, tied: Mask) -> Deterministic:
    """Of the policies that keep to tied actions, the likeliest to succeed, and then the soonest."""
    if model.continuing and gamma < 1:
        return first_action(tied)
    policy = finishing_policy(model, tied)
    if not has_long_horizon(gamma) and model.n_states > DIRECT_UP_TO:
        return policy  # discounting has already preferred what is sooner
    allowed = tied & np.isfinite(values)
    if not (allowed.sum(axis=0) > 1)[~model.terminal].any():
        return policy
    if (model.winning != model.ending).any() or not finishes(policy.chain(model)).all():
        _, q, policy, _ = maximise_total(model.with_rewards(model.winning), policy, allowed)
        assert q is not None
        allowed = allowed & best_actions(q)
    # A state that could end for certain must not count an endless loop as a quick way out.
    chain = policy.chain(model)
    sure, looping = finishes(chain), loops(chain) >= 0
    allowed = allowed & ~(sure & may_enter(model, ~sure)) & ~looping
    steps = np.broadcast_to(np.where(looping, 0.0, -1.0), allowed.shape)
    return maximise_total(model.with_rewards(steps), policy, allowed).policy


def _by_iterating(model: Model, gamma: float) -> ExactResult | None:
    """None where solving directly is quicker, or is the only way to vouch for every value."""
    goals, solved = (model.winning > 0).any(axis=0) & ~model.terminal, None
    spatial = cache(lambda: not is_well_connected(model.transitions))
    if goals.any() and spatial():  # value flows out from the goals, a neighbour at a time
        small = model.n_states <= (DIRECT_UP_TO if has_long_horizon(gamma) else SMALL)
        if small or model.deterministic:
            return None
        if estimate := layered_values(model.transitions, model.rewards, model.ending, goals, gamma):
            q = action_values(model, estimate.values, gamma)
            policy = finishing_policy(model, best_actions(q))
            solved = ExactResult(estimate.values, q, policy, estimate.error)
    if solved is None and gamma < 1 - 1 / LONGEST:
        solved = inexact_policy_iteration(model, gamma)
    if solved is None:
        return None
    size = np.abs(solved.values) + np.abs(solved.policy.expected(model.rewards))
    too_coarse = (solved.error > 4 * CLOSE * size) & (size > UNDERFLOW)
    return None if too_coarse.any() and spatial() else solved


def _soonest_policy(model: Model, gamma: float, solved: ExactResult) -> Deterministic:
    """An optimal policy, with its ties broken by `break_ties` if that loses nothing.

    Ties alone do not show that: a loss within rounding adds up if it is repeated for long enough.
    """
    values, q, proven, _ = solved
    assert q is not None
    if not has_long_horizon(gamma):
        return break_ties(model, gamma, values, best_actions(q))
    sizes = term_sizes(model, values, gamma, proven)
    for tie in (TIE, FINEST_TIE):
        policy = break_ties(model, gamma, values, best_actions(q, ROUNDING * sizes, tie))
        # A tied loop need not lead anywhere.
        policy = policy.switched(~finishes(policy.chain(model)) | np.isinf(values), proven.array)
        if np.all(difference(values, policy_values(model, policy, gamma, True)) <= 1e-9 * sizes):
            return policy
    return proven
