"""The optimal values, and a policy that earns them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bellcab.errors import InputError
from bellcab.exact.evaluation import DIRECT_UP_TO, chain_values
from bellcab.exact.layered import CLOSE, layered_values, value_floor
from bellcab.exact.linear import SHORT
from bellcab.mdp.arrays import Floats, Ints, Mask, difference, some_action
from bellcab.mdp.bellman import (
    ROUNDING,
    TIE,
    action_values,
    best_actions,
    keeps_to,
    lowest,
    term_sizes,
    under,
)
from bellcab.mdp.graph import finishes, loops, may_enter, safe_actions
from bellcab.mdp.model import Model
from bellcab.mdp.ties import finishing_policy, head_for
from bellcab.progress import tick

FINEST_TIE = 4 * np.finfo(float).eps  # where a gain may be repeated very many times
UNDERFLOW = 1e-280  # below this, floats lose digits, and a lead may be nothing but rounding


class Optimum(NamedTuple):
    values: Floats
    q: Floats
    policy: Ints
    error: Floats | float  # by state: how far the value may be from the truth, rounding apart


def find_optimum(model: Model, gamma: float) -> Optimum:
    large = model.n_states > DIRECT_UP_TO and not model.deterministic
    if large and (found := _in_layers(model, gamma)):
        return found
    if gamma == 1:
        values, q, policy = _undiscounted(model)
    else:
        anything = np.ones(model.rewards.shape, dtype=bool)
        first_policy, _ = head_for(model, model.winning > 0, None, lowest(anything), ~anything[0])
        values, q, policy = _policy_iteration(model, gamma, first_policy)
    if np.isnan(values).any():
        raise InputError(
            "episodes here end so rarely that floating point cannot hold their values: "
            "use a smaller gamma"
        )
    return Optimum(values, q, _soonest_policy(model, gamma, values, q, policy), 0.0)


def stakes(model: Model, gamma: float, values: Floats, sizes: Floats) -> Floats:
    """By state, how much there is to win or lose. `sizes` are the optimal policy's term sizes.

    Where every step costs the same, most of a value is paid whatever one does.
    """
    if gamma == 1:
        return sizes
    return np.minimum(sizes, np.abs(values - value_floor(model.rewards, gamma)))


def _in_layers(model: Model, gamma: float) -> Optimum | None:
    goals = some_action(model.winning > 0)
    goals &= model.rewards.any(axis=0)  # not the exits themselves, where nothing happens
    estimate = layered_values(model.transitions, model.rewards, model.ending, goals, gamma)
    if estimate is None:
        return None
    values, error = estimate
    q = action_values(model, values, gamma)
    policy = finishing_policy(model, best_actions(q))
    size = np.abs(values) + np.abs(under(policy, model.rewards))
    too_coarse = (error > 4 * CLOSE * size) & (size > UNDERFLOW)
    return None if too_coarse.any() else Optimum(values, q, policy, error)


def _soonest_policy(model: Model, gamma: float, values: Floats, q: Floats, proven: Ints) -> Ints:
    """An optimal policy, with its ties broken by `break_ties` if that loses nothing.

    `proven` is known to earn `values`. Ties alone do not show that: a loss that is within
    rounding adds up if it is repeated for long enough.
    """
    if gamma <= 1 - 1 / SHORT:
        return break_ties(model, gamma, values, best_actions(q))
    sizes = term_sizes(model, values, gamma, proven)
    for tie in (TIE, FINEST_TIE):
        policy = break_ties(model, gamma, values, best_actions(q, ROUNDING * sizes, tie))
        if gamma == 1:  # a tied loop need not lead anywhere
            policy = np.where(finishes(model.follow(policy)) & np.isfinite(values), policy, proven)
        lost = difference(values, chain_values(model.follow(policy), gamma, directly=True))
        if np.all(lost <= 1e-9 * sizes):
            return policy
    return proven


def break_ties(model: Model, gamma: float, values: Floats, tied: Mask) -> Ints:
    """Of the policies that keep to tied actions, the likeliest to succeed, and then the soonest."""
    policy = finishing_policy(model, tied)
    if gamma <= 1 - 1 / SHORT and model.n_states > DIRECT_UP_TO:
        return policy  # discounting has already preferred what is sooner
    allowed = tied & np.isfinite(values)
    if not (allowed.sum(axis=0) > 1)[~model.terminal].any():
        return policy
    if (model.winning != model.ending).any() or not finishes(model.follow(policy)).all():
        _, q, policy = _policy_iteration(model.paying(model.winning), 1.0, policy, allowed)
        allowed = allowed & best_actions(q)
    # A state that could end for certain must not count an endless loop as a quick way out.
    chain = model.follow(policy)
    sure, resting = finishes(chain), loops(chain) >= 0
    allowed = allowed & ~(sure & may_enter(model, ~sure)) & ~resting
    steps = np.broadcast_to(np.where(resting, 0.0, -1.0), allowed.shape)
    return _policy_iteration(model.paying(steps), 1.0, policy, allowed)[2]


def unbounded_values(model: Model) -> Floats:
    """At γ = 1: +∞ or −∞ where that is the optimal value, and 0 where it is finite."""
    resting = some_action(idling_actions(model))
    safe = safe_actions(model, np.ones(model.rewards.shape, dtype=bool), resting)
    return np.where(_gains_for_ever(model)[0], np.inf, np.where(some_action(safe), 0.0, -np.inf))


def _policy_iteration(
    model: Model, gamma: float, policy: Ints, allowed: Mask | None = None
) -> tuple[Floats, Floats, Ints]:
    """Values, Q and policy, with exact evaluation. A state changes only to an `allowed` action."""
    long_horizon = gamma > 1 - 1 / SHORT
    seen: set[int] = set()
    values = chain_values(model.follow(policy), gamma, directly=True)
    while True:
        tick(f"solving, policy {len(seen) + 1}")
        q = action_values(model, values, gamma)
        if allowed is not None:
            q[~allowed & (np.arange(len(q))[:, None] != policy)] = -np.inf
        if long_horizon and allowed is None:
            sizes = term_sizes(model, values, gamma, lowest(q == q.max(axis=0)))
            best = best_actions(q, UNDERFLOW + FINEST_TIE * sizes, tie=0.0)
        else:
            best = best_actions(q, UNDERFLOW)
        kept = keeps_to(policy, best)  # an action is kept on a tie, so that no value ever falls
        # Only rounding can bring a policy back.
        if kept.all() or (mark := hash(policy.tobytes())) in seen or np.isnan(values).any():
            return values, q, policy
        seen.add(mark)
        before, old_policy = values, policy
        policy = np.where(kept, policy, lowest(best))
        if model.deterministic and model.n_states > DIRECT_UP_TO and allowed is None:
            _spread(model, gamma, values.copy(), policy, np.flatnonzero(~kept))
        values = chain_values(model.follow(policy), gamma, directly=True)
        # Rounding can make a loop look better than the way out of it, until it is evaluated.
        while long_horizon and (worse := _fallen(values, before) & (policy != old_policy)).any():
            policy = np.where(worse, old_policy, policy)
            values = chain_values(model.follow(policy), gamma, directly=True)


def _fallen(values: Floats, before: Floats) -> Mask:
    return np.asarray(~best_actions(np.stack([values, before]), UNDERFLOW)[0] | np.isnan(values))


def _spread(model: Model, gamma: float, values: Floats, policy: Ints, states: Ints) -> None:
    """Pass improvements on from neighbour to neighbour, changing `values` and `policy`.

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
        values[states], policy[states] = q.max(axis=0), q.argmax(axis=0)
        states = np.unique(sources[states].indices % n)


def _undiscounted(model: Model) -> tuple[Floats, Floats, Ints]:
    """At γ = 1 policy iteration must start from a policy that finishes, or idles, where it can."""
    rest = idling_actions(model)
    havens = some_action(rest)
    safe = safe_actions(model, np.ones_like(rest), havens)
    policy, settled = lowest(rest), np.zeros_like(havens)
    for exits in (model.winning > 0, model.ending > 0, rest):
        policy, settled = head_for(model, exits, safe, policy, settled)
    values, q, policy = _policy_iteration(model, 1.0, policy)
    if (better_off := havens & (values < 0)).any():
        values, q, policy = _policy_iteration(
            model, 1.0, np.where(better_off, lowest(rest), policy)
        )
    gains, gaining_policy = _gains_for_ever(model)
    if gains.any():
        values[gains], policy = np.inf, np.where(gains, gaining_policy, policy)
        q = action_values(model, values, 1.0)
    return values, q, policy


def idling_actions(model: Model) -> Mask:
    """The actions with which one can go on for ever at no gain or cost."""
    rest: Mask = (model.rewards == 0) & (model.ending == 0)
    while (leaves := rest & may_enter(model, ~some_action(rest))).any():
        tick("looking for endless loops")
        rest &= ~leaves
    return rest


def _gains_for_ever(model: Model) -> tuple[Mask, Ints]:
    """The states that can get into a loop which pays, and the actions that do so."""
    n = model.n_states
    if not np.any((model.rewards > 0) & (model.ending == 0)):
        return np.zeros(n, dtype=bool), np.zeros(n, dtype=int)
    # With an extra action that quits, every value starts finite, and only such a loop ends that.
    with_quitting = replace(
        model,
        row_starts=np.append(
            model.row_starts, model.row_starts[-1] + np.arange(1, n + 1, dtype=np.int32)
        ),
        probability=np.append(model.probability, np.ones(n)),
        next_state=np.append(model.next_state, np.arange(n, dtype=np.int32)),
        reward=np.append(model.reward, np.zeros(n)),
        done=np.append(model.done, np.ones(n, dtype=bool)),
    )
    values, _, policy = _policy_iteration(with_quitting, 1.0, np.full(n, model.n_actions))
    return np.isposinf(values), policy
