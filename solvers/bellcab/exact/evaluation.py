"""What any policy is really worth."""

from typing import NamedTuple

import numpy as np
import scipy

from bellcab.exact.chains import chain_values
from bellcab.exact.undiscounted import total_rewards
from bellcab.mdp.arrays import Floats, Sparse
from bellcab.mdp.graph import can_reach, finishes
from bellcab.mdp.model import Chain, Model
from bellcab.mdp.policy import Policy
from bellcab.progress import tick


def policy_values(model: Model, policy: Policy, gamma: float, directly: bool = False) -> Floats:
    """V^π, shape (S,). At γ = 1 it may be ±∞; it is NaN where it is beyond floating point."""
    chain = policy.chain(model)
    return total_rewards(chain, directly) if gamma == 1 else chain_values(chain, gamma, directly)


def expected_visits(chain: Chain, start: Floats, gamma: float) -> Floats:
    """Σ γᵗ·P(in s at step t), shape (S,). An endless loop at γ = 1 counts as 1e9 visits."""
    return np.asarray(solve_leaking(chain.transitions.T, start, gamma))


def solve_leaking(transitions: Sparse, right: Floats, gamma: float) -> Floats:
    """x = right + γ·P·x, with γ kept just below 1 so that there is always a solution."""
    system = scipy.sparse.identity(len(right)) - min(gamma, 1 - 1e-9) * transitions
    return np.asarray(scipy.sparse.linalg.splu(system.tocsc()).solve(right))


class Prospects(NamedTuple):
    """What a long evaluation loop would average: undiscounted, within the time limit."""

    expected_return: float
    success_rate: float
    time_out_rate: float  # with no time limit, the chance of never ending
    starts: int
    sure_starts: int | None  # the starts that succeed, unless chance has a say


def prospects(model: Model, policy: Policy, time_limit: int | None) -> Prospects:
    """How the policy does from the start distribution."""
    chain = policy.chain(model)
    by_state = _within(chain, time_limit) if time_limit else _in_the_end(chain)
    success = by_state[1][model.start > 0]
    clear_cut = np.all((success < 1e-12) | (success > 1 - 1e-12))
    returns, successes, time_outs = map(model.at_start, by_state)
    sure_starts = int((success > 0.5).sum()) if clear_cut else None
    return Prospects(returns, successes, time_outs, len(success), sure_starts)


def _within(chain: Chain, time_limit: int) -> tuple[Floats, Floats, Floats]:
    """By state: the return, and the chances of success and of a time-out."""
    step = np.column_stack([chain.rewards, chain.winning, np.zeros_like(chain.rewards)])
    totals = np.zeros_like(step)
    totals[:, 2] = 1  # with no steps left, every episode times out
    for steps_left in range(time_limit):
        totals = chain.transitions @ totals
        totals += step
        if steps_left % 16 == 15:
            tick(f"looking {steps_left + 1} of {time_limit} steps ahead")
            if totals[:, 2].max() < 1e-18:
                break
    return totals[:, 0], totals[:, 1].clip(0, 1), totals[:, 2].clip(0, 1)


def _in_the_end(chain: Chain) -> tuple[Floats, Floats, Floats]:
    """The same, with no time limit."""
    sure = finishes(chain)
    losing = chain.ending - chain.winning
    certain = sure.all() and not losing.any()
    won = np.ones(len(sure)) if certain else _chance_of(chain.winning, chain)
    lost = 1 - won if sure.all() else _chance_of(losing, chain)
    # On a lake the reward is the winning itself, which saves solving for it again.
    same = not (chain.rewards != chain.winning)[chain.transitions.indices].any()
    returns = chain.rewards + chain.transitions @ won if same else total_rewards(chain, False)
    return returns, won, np.where(sure, 0.0, (1 - won - lost).clip(0, 1))


def _chance_of(exits: Floats, chain: Chain) -> Floats:
    """By state, the chance of ever taking an exit that has this chance in each state."""
    possible = can_reach(exits > 0, chain.transitions)
    if not possible.any():
        return np.zeros_like(exits)
    return chain_values(chain._replace(rewards=exits).stopping_at(~possible), 1.0).clip(0, 1)
