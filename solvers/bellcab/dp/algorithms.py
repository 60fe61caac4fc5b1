"""Dynamic programming, as in chapter 4 of Sutton and Barto. This is the code that bellcab runs.

    backup            the expected update, r + γ·v(s')     equations 4.5, 4.6 and 4.10
    evaluate          iterative policy evaluation          section 4.1
    improve           policy improvement                   section 4.2
    policy_iteration  the two in turn                      section 4.3
    value_iteration   the two in one sweep                 section 4.4

Where the book loops over states, an array holds them all: v has shape (S,) and q has (A, S). Where
it overwrites V and π, each step here makes a new snapshot, `now`, so that a run can be watched,
rewound, and taken up again from any moment.
"""

from collections.abc import Iterator

import numpy as np

from bellcab.dp.stopping import after_improvement, after_iteration, after_sweep, is_stuck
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
    """Evaluate the policy until its values stop moving, improve it, and repeat."""
    while not now.stop:
        while not is_evaluated(problem, now):
            now = evaluate(problem, now)
            yield now
        if not now.stop:
            now = improve(problem, now)
            yield now


def is_evaluated(problem: Problem, now: Snapshot) -> bool:
    """The evaluation's stopping rule: Δ < θ. Truncated policy iteration counts sweeps instead."""
    if problem.settings.eval_sweeps:
        return now.round_sweeps >= problem.settings.eval_sweeps or bool(now.stop)
    return (now.round_sweeps > 0 and now.delta < problem.settings.theta) or is_stuck(now)


def evaluate(problem: Problem, now: Snapshot) -> Snapshot:
    """One sweep of v(s) ← Σ π(a|s)·q(s, a)."""
    values = sweep_policy(problem, now.pi, now.values, backup)
    return after_sweep(problem, now, Step.EVALUATE, values, largest_change(problem, now, values))


def improve(problem: Problem, now: Snapshot) -> Snapshot:
    """π(s) ← argmax q(s, a). The run has converged if that betters no state, and Δ < θ."""
    q = backup(problem.model, now.values, problem.gamma)
    best = best_actions(q)
    policy_stable = bool(now.pi.keeps_to(best)[problem.loops.finite].all())
    converged = policy_stable and now.round_sweeps > 0 and now.delta < problem.settings.theta
    return after_improvement(problem, now, first_action(best), policy_stable, converged)


def value_iteration(problem: Problem, now: Snapshot) -> Iterator[Snapshot]:
    """Sweep until Δ < θ."""
    while not now.stop:
        now = iterate_values(problem, now)
        yield now


def iterate_values(problem: Problem, now: Snapshot) -> Snapshot:
    """One sweep of v(s) ← max q(s, a). The policy is the greedy one."""

    def best_backup(mdp: Dynamics, values: Floats, gamma: float) -> Floats:
        return np.asarray(backup(mdp, values, gamma).max(axis=0))

    values = sweep_model(problem, now.values, best_backup)
    delta = largest_change(problem, now, values)
    policy = greedy(backup(problem.model, values, problem.gamma))
    return after_iteration(problem, now, values, delta, policy, delta < problem.settings.theta)


def largest_change(problem: Problem, now: Snapshot, values: Floats) -> float:
    """Δ = max |new v(s) − old v(s)|."""
    return float(np.abs(values - now.values)[problem.loops.finite].max(initial=0.0))
