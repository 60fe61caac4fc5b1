"""The optimal values, and a policy that earns them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bellcab.arrays import Floats, Ints, Mask, largest, some_action
from bellcab.bellman import action_values, best_actions, keeps_to, lowest
from bellcab.exact.evaluation import DIRECT_UP_TO, chain_values
from bellcab.exact.layered import allowed_error, layered_values
from bellcab.finishing import finishing_policy, head_for
from bellcab.graph import finishes, may_enter, safe_actions
from bellcab.model import Model
from bellcab.progress import tick

UNDERFLOW = 1e-280  # below this, floats lose digits, and a lead may be nothing but rounding


class Optimum(NamedTuple):
    values: Floats
    q: Floats
    policy: Ints
    error: float  # no value is further than this from the truth, rounding apart


def find_optimum(model: Model, gamma: float) -> Optimum:
    if model.n_states > DIRECT_UP_TO and not model.deterministic:
        goals = some_action(model.winning > 0)
        goals &= model.rewards.any(axis=0)  # not the exits themselves, where nothing happens
        values = layered_values(model.transitions, model.rewards, model.ending, goals, gamma)
        if values is not None:
            q, error = action_values(model, values, gamma), allowed_error(largest(values))
            return Optimum(values, q, finishing_policy(model, q, error * (1 - gamma)), error)
    if gamma == 1:
        return _undiscounted(model)
    anything = np.ones(model.rewards.shape, dtype=bool)
    first_policy, _ = head_for(model, model.winning > 0, None, lowest(anything), ~anything[0])
    values, q, _ = _policy_iteration(model, gamma, first_policy)
    return Optimum(values, q, finishing_policy(model, q), 0.0)


def unbounded_values(model: Model) -> Floats:
    """At γ = 1: +∞ or −∞ where that is the optimal value, and 0 where it is finite."""
    resting = some_action(idling_actions(model))
    safe = safe_actions(model, np.ones(model.rewards.shape, dtype=bool), resting)
    return np.where(_gains_for_ever(model)[0], np.inf, np.where(some_action(safe), 0.0, -np.inf))


def _policy_iteration(model: Model, gamma: float, policy: Ints) -> tuple[Floats, Floats, Ints]:
    """With exact evaluation. An action is kept on a tie, so that no value ever falls."""
    seen: set[int] = set()
    while True:
        tick(f"solving, policy {len(seen) + 1}")
        values = chain_values(model.follow(policy), gamma, directly=True)
        q = action_values(model, values, gamma)
        best = best_actions(q, slack=UNDERFLOW)
        kept = keeps_to(policy, best)
        # Only rounding can bring a policy back.
        if kept.all() or (mark := hash(policy.tobytes())) in seen:
            return values, q, policy
        seen.add(mark)
        policy = np.where(kept, policy, lowest(best))
        if model.deterministic and model.n_states > DIRECT_UP_TO:
            _spread(model, gamma, values.copy(), policy, np.flatnonzero(~kept))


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


def _undiscounted(model: Model) -> Optimum:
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
    greedy = finishing_policy(model, q)
    usable = finishes(model.follow(greedy)) & ~gains
    return Optimum(values, q, np.where(usable, greedy, policy), 0.0)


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
        first=np.append(model.first, model.first[-1] + np.arange(1, n + 1, dtype=np.int32)),
        probability=np.append(model.probability, np.ones(n)),
        next_state=np.append(model.next_state, np.arange(n, dtype=np.int32)),
        reward=np.append(model.reward, np.zeros(n)),
        done=np.append(model.done, np.ones(n, dtype=bool)),
    )
    values, _, policy = _policy_iteration(with_quitting, 1.0, np.full(n, model.n_actions))
    return np.isposinf(values), policy
