"""Dynamic programming, as in chapter 4 of Sutton and Barto. This is the code that bellcab runs.

    backup            the expected update, r + γ·v(s')     equations 4.5, 4.6 and 4.10
    evaluate          iterative policy evaluation          section 4.1
    improve           policy improvement                   section 4.2
    policy_iteration  the two in turn                      section 4.3
    value_iteration   the two in one sweep                 section 4.4
    has_settled       the stopping rule of all three: Δ < θ

Where the book loops over states, an array holds them all: v has shape (S,) and q has (A, S). Where
it overwrites V and π, each step here makes a new snapshot, `now`, so that a run can be watched,
rewound, and taken up again from any moment.
"""

from collections.abc import Generator, Iterator

import numpy as np

from bellcab.dp.stopping import (
    after_evaluation,
    after_improvement,
    after_iteration,
    after_sweep,
    is_stuck,
)
from bellcab.dp.sweeps import sweep_model, sweep_policy
from bellcab.mdp.arrays import Floats
from bellcab.mdp.bellman import best_actions, first_action, greedy
from bellcab.mdp.model import Dynamics
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot, Step


def backup(mdp: Dynamics, values: Floats, gamma: float) -> Floats:
    """Σ p(s', r | s, a)·[r + γ·v(s')].

    For a model that is q, shape (A, S). For a policy's chain, in which π has already averaged
    the actions out, it is the new v, shape (S,). An outcome that ends the episode has v(s') = 0.
    """
    return mdp.rewards + gamma * mdp.expected_next(values)


def policy_iteration(problem: Problem, now: Snapshot) -> Iterator[Snapshot]:
    """Evaluate the policy, improve it, and repeat until `improve` says to stop."""
    while not now.stop:
        now = yield from evaluate(problem, now)
        if not now.stop:
            now = improve(problem, now)
            yield now


def evaluate(problem: Problem, now: Snapshot) -> Generator[Snapshot, None, Snapshot]:
    """Sweep until the policy's values are known. Yields each sweep, and returns the last."""
    while not is_evaluated(problem, now):
        now = evaluation_sweep(problem, now)
        yield now
    return now


def policy_evaluation(problem: Problem, now: Snapshot) -> Iterator[Snapshot]:
    """Evaluate a given policy, and stop there."""
    while not now.stop:
        now = evaluation_sweep(problem, now)
        now = after_evaluation(problem, now) if is_evaluated(problem, now) else now
        yield now


def evaluation_sweep(problem: Problem, now: Snapshot) -> Snapshot:
    """v(s) ← Σ π(a|s)·q(s, a), for each state."""
    values = sweep_policy(problem, now.pi, now.values, backup)  # for s in states: v[s] = backup
    return after_sweep(problem, now, Step.EVALUATE, values)


def is_evaluated(problem: Problem, now: Snapshot) -> bool:
    """Whether it is time to improve. Truncated policy iteration counts sweeps, and ignores Δ."""
    if problem.settings.eval_sweeps:
        return now.round_sweeps >= problem.settings.eval_sweeps or bool(now.stop)
    return has_settled(problem, now) or is_stuck(now)


def has_settled(problem: Problem, now: Snapshot) -> bool:
    """Whether Δ, the largest change of a value in this round's last sweep, is below θ."""
    return now.round_sweeps > 0 and now.delta < problem.settings.theta


def improve(problem: Problem, now: Snapshot) -> Snapshot:
    """π(s) ← argmax q(s, a). The run stops if that betters no state and the values have settled."""
    q = backup(problem.model, now.values, problem.gamma)
    best = best_actions(q)
    # A state that is worth ±∞, as one can be at γ = 1, has no say.
    policy_stable = bool(now.pi.keeps_to(best)[problem.endless.finite].all())
    converged = policy_stable and has_settled(problem, now)
    return after_improvement(problem, now, first_action(best), policy_stable, converged)


def value_iteration(problem: Problem, now: Snapshot) -> Iterator[Snapshot]:
    """Sweep until `value_sweep` says to stop."""
    while not now.stop:
        now = value_sweep(problem, now)
        yield now


def value_sweep(problem: Problem, now: Snapshot) -> Snapshot:
    """v(s) ← max q(s, a), for each state. The run stops if the values have settled."""
    values = sweep_model(problem, now.values, best_backup)  # for s in states: v[s] = best_backup
    now = after_sweep(problem, now, Step.ITERATE_VALUES, values)
    policy = greedy(backup(problem.model, values, problem.gamma))
    return after_iteration(problem, now, policy, converged=has_settled(problem, now))


def best_backup(mdp: Dynamics, values: Floats, gamma: float) -> Floats:
    return np.asarray(backup(mdp, values, gamma).max(axis=0))
