"""All that is special about γ = 1, where an episode that never ends is not discounted away.

An endless loop is worth +∞ if a lap pays and −∞ if it costs. Rewards that swing up and down for
ever have no total, and count as −∞. A loop with no rewards, in which one idles, is worth 0; but no
backup shows that, since such a loop keeps whatever value it has.
"""

from dataclasses import replace

import numpy as np

from bellcab.exact.chains import chain_values
from bellcab.exact.iteration import ExactResult, exact_policy_iteration
from bellcab.mdp.arrays import Floats, Ints, Mask, any_action
from bellcab.mdp.bellman import TIE, action_values, first_action
from bellcab.mdp.graph import can_reach, loops, may_enter, safe_actions
from bellcab.mdp.model import Chain, Model
from bellcab.mdp.policy import Deterministic
from bellcab.mdp.ties import head_for
from bellcab.progress import tick


def total_rewards(chain: Chain, directly: bool = True) -> Floats:
    """The expected sum of all rewards from each state, shape (S,). It may be ±∞."""
    if can_reach(chain.ending > 0, chain.transitions).all():
        return chain_values(chain, 1.0, directly)
    # Cut each loop open at one of its states. What is earned from there to there is a lap.
    loop = loops(chain)
    numbers, cuts = np.unique(loop, return_index=True)
    numbers, cuts = numbers[numbers >= 0], cuts[numbers >= 0]
    opened = chain.stopping_at(np.isin(np.arange(len(loop)), cuts))
    values = chain_values(opened, 1.0, directly)
    lap = chain.rewards[cuts] + chain.transitions[cuts] @ values
    if (lap > 0).any():
        sizes = chain_values(opened._replace(rewards=np.abs(opened.rewards)), 1.0, directly)
        lap -= TIE * (np.abs(chain.rewards[cuts]) + chain.transitions[cuts] @ sizes)
    gaining = np.isin(loop, numbers[lap > 0])
    losing = (loop >= 0) & (chain.rewards != 0) & ~gaining
    values[can_reach(gaining, chain.transitions)] = np.inf
    values[can_reach(losing, chain.transitions)] = -np.inf
    return values


def maximise_total(model: Model, policy: Deterministic, allowed: Mask | None = None) -> ExactResult:
    """Policy iteration at γ = 1, from a policy that finishes or idles wherever one can."""
    return exact_policy_iteration(model, 1.0, total_rewards, policy, allowed)


def solve_undiscounted(model: Model) -> ExactResult:
    """The optimal values at γ = 1, and a policy that earns them."""
    idling = _idling_actions(model)
    can_idle, idle = any_action(idling), first_action(idling)
    exits = [model.winning > 0, model.ending > 0, idling]
    safe = safe_actions(model, model.available, can_idle)
    first = first_action(model.available)
    solved = maximise_total(model, head_for(model, exits, safe, first, np.zeros_like(can_idle)))
    if (better_off := can_idle & (solved.values < 0)).any():
        solved = maximise_total(model, solved.policy.switched(better_off, idle.array))
    gains, gaining_actions = _gains_for_ever(model)
    if not gains.any():
        return solved
    values = np.where(gains, np.inf, solved.values)
    policy = solved.policy.switched(gains, gaining_actions)
    return ExactResult(values, action_values(model, values, 1.0), policy)


class EndlessLoops:
    """What a run of sweeps must know of a model's endless loops. Below γ = 1 that is nothing."""

    def __init__(self, model: Model, gamma: float) -> None:
        self._matter = gamma == 1
        self.infinities = np.zeros(model.n_states)  # ±∞ where that is the optimal value
        self.can_idle = np.zeros(model.n_states, dtype=bool)
        self.finite: Mask | slice = slice(None)  # the states whose values can converge at all
        if self._matter:
            self.can_idle = any_action(_idling_actions(model))
            self.infinities[
                ~safe_actions(model, model.available, self.can_idle).any(axis=0)
            ] = -np.inf
            self.infinities[_gains_for_ever(model)[0]] = np.inf
            self.finite = np.isfinite(self.infinities) if self.infinities.any() else self.finite

    def diverges(self, chain: Chain) -> bool:
        """Whether evaluating this policy would go on for ever, where an optimal one's would not."""
        if not self._matter:
            return False
        costly = (loops(chain) >= 0) & (chain.rewards != 0)
        return bool(can_reach(costly, chain.transitions)[self.finite].any())

    def raised_to_idling(self, values: Floats) -> Floats | None:
        """The values, raised to 0 wherever idling would be better; None if it nowhere would."""
        too_low = self._matter and self.can_idle & (values < -1e-12)
        return np.where(too_low, 0.0, values) if np.any(too_low) else None


def _idling_actions(model: Model) -> Mask:
    """The actions with which one can go on for ever at no gain or cost, shape (A, S)."""
    idling: Mask = (model.rewards == 0) & (model.ending == 0)
    while (leaves := idling & may_enter(model, ~any_action(idling))).any():
        tick("looking for endless loops")
        idling &= ~leaves
    return idling


def _gains_for_ever(model: Model) -> tuple[Mask, Ints]:
    """The states that can get into a loop which pays, and the actions that do so."""
    n = model.n_states
    if not np.any((model.rewards > 0) & (model.ending == 0)):
        return np.zeros(n, dtype=bool), np.zeros(n, dtype=int)
    # With an extra action that quits, every value starts finite, and only such a loop ends that.
    with_quitting = replace(
        model,
        row_starts=np.append(
            model.row_starts, len(model.done) + np.arange(1, n + 1, dtype=np.int32)
        ),
        probability=np.append(model.probability, np.ones(n)),
        next_state=np.append(model.next_state, np.arange(n, dtype=np.int32)),
        reward=np.append(model.reward, np.zeros(n)),
        done=np.append(model.done, np.ones(n, dtype=bool)),
    )
    solved = maximise_total(with_quitting, Deterministic(np.full(n, model.n_actions)))
    return np.isposinf(solved.values), solved.policy.array


def has_free_loops(model: Model) -> bool:
    """Whether some loop may cost nothing. At γ = 1 it would keep a value that is too high."""
    return bool(np.any((model.rewards >= 0) & (model.ending == 0) & model.available))
