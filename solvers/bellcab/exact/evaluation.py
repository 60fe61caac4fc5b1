"""What any policy is really worth."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from bellcab.exact.chains import chain_values
from bellcab.exact.krylov import correction
from bellcab.exact.layered import episode_bound
from bellcab.exact.linear import factorised
from bellcab.exact.undiscounted import total_rewards
from bellcab.mdp.arrays import Floats, Sparse
from bellcab.mdp.graph import can_reach, finishes, is_well_connected, reached_from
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
    success_rate: float  # NaN where there is no goal
    time_out_rate: float  # with no time limit, the chance of never ending
    starts: int
    sure_starts: int | None  # the starts that succeed, unless chance has a say
    reward_per_step: float = math.nan  # in the long run, if episodes never end


def prospects(model: Model, policy: Policy, time_limit: int | None) -> Prospects:
    """How the policy does from the start distribution."""
    chain, starts = policy.chain(model), int(np.count_nonzero(model.start))
    if model.continuing:
        rate, total = reward_per_step(chain, model.start), math.nan
        if time_limit or not rate:
            totals = _within(chain, time_limit)[0] if time_limit else total_rewards(chain, False)
            total = model.at_start(totals)
        return Prospects(total, math.nan, 1.0, starts, None, rate)
    by_state = _within(chain, time_limit) if time_limit else _in_the_end(chain)
    success = by_state[1][model.start > 0]
    clear_cut = np.all((success < 1e-12) | (success > 1 - 1e-12))
    returns, successes, time_outs = map(model.at_start, by_state)
    if not model.has_goal:
        return Prospects(returns, math.nan, time_outs, starts, None)
    return Prospects(
        returns, successes, time_outs, starts, int((success > 0.5).sum()) if clear_cut else None
    )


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
    # On a lake the reward is the winning itself, which saves solving for it again.
    same = not (chain.rewards != chain.winning)[chain.transitions.indices].any()
    returns = None if same else total_rewards(chain, False)
    longest = None if returns is None else episode_bound(chain.rewards, chain.ending, returns)
    won = np.ones(len(sure))
    if longest and sure.all():  # the smaller of the two chances is found the more precisely
        won -= _chance_of(losing, chain, longest)
    if not (certain or (longest and sure.all() and won.mean() > 0.5)):
        won = _chance_of(chain.winning, chain, longest)
    lost = 1 - won if sure.all() else _chance_of(losing, chain, longest)
    returns = chain.rewards + chain.transitions @ won if returns is None else returns
    return returns, won, np.where(sure, 0.0, (1 - won - lost).clip(0, 1))


def _chance_of(exits: Floats, chain: Chain, longest: float | None) -> Floats:
    """By state, the chance of ever taking an exit that has this chance in each state."""
    possible = can_reach(exits > 0, chain.transitions)
    if not possible.any():
        return np.zeros_like(exits)
    counting = chain._replace(rewards=exits).stopping_at(~possible)
    return chain_values(counting, 1.0, longest=longest).clip(0, 1)


def reward_per_step(chain: Chain, start: Floats) -> float:
    """The long-run average from the start, in a chain that never ends."""
    moves, rewards = chain.transitions, chain.rewards
    if not (reached := reached_from(start > 0, chain)).all():
        moves, rewards, start = moves[reached][:, reached], rewards[reached], start[reached]
    size, rates, span = np.abs(rewards).max(), rewards, np.inf
    # A step ahead has the same long-run mean. To stay put now and then damps any cycle.
    crowded = is_well_connected(moves)
    for _ in range(int(len(rewards) ** 0.5) // (1 if crowded else 10)):  # as long as an LU takes
        tick("finding the reward per step")
        if not 1e-9 * size < np.ptp(rates) < 0.98 * span:
            break
        span = np.ptp(rates)
        for _ in range(60):
            rates = 0.9 * (moves @ rates) + 0.1 * rates
    if np.ptp(rates) > 1e-7 * size and crowded:
        # For any h, the rate lies between the least and the greatest of r + P·h − h.
        centred = scipy.sparse.linalg.LinearOperator(
            moves.shape, lambda h: moves @ h - h.mean(), dtype=float
        )
        if (h := correction(centred, 1.0, rewards, 1e-11, 1000)) is not None:
            rates = rewards + moves @ h - h
    if np.ptp(rates) > 1e-7 * size:
        solve = factorised(moves, 1 - 1e-11)  # to divide by the discounted steps cancels rounding
        rates = solve(rewards) / solve(np.ones(len(rewards)))
    rate = float(start @ rates)
    return rate if abs(rate) > 1e-8 * size else 0.0
