"""Making the snapshot that follows a step: its counters, and whether the run is over.

As a rule a run ends when no state can be bettered and Δ is below θ. The rest of this module
sees to it that every other run ends too, and says why.
"""

import math

import numpy as np

from bellcab.exact.optimum import break_ties
from bellcab.mdp.arrays import Floats, Ints, largest
from bellcab.mdp.bellman import action_values, best_actions
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import CycleDetector, Milestone, Snapshot, Step, StopReason

PACE_SWEEPS = 50_000  # with no change of policy, after which the rate of progress is judged
MOST_SWEEPS_TO_GO = 5_000_000


def settled(problem: Problem, now: Snapshot) -> bool:
    """Δ is below θ, or never will be."""
    return now.round_sweeps > 0 and (now.delta < problem.settings.theta or now.in_round.returned)


def after_sweeping(
    step: Step, problem: Problem, now: Snapshot, values: Floats, diverging: bool = False
) -> Snapshot:
    change = np.abs(values - now.sweep_start)
    if problem.gamma == 1:
        change *= problem.bounded
    delta = float(change[change.argmax()])
    stuck = now.round_sweeps and delta >= now.delta
    after = now.then(
        step,
        values=values,
        before=now.sweep_start,
        delta=delta,
        diverging=diverging,
        sweeps=now.sweeps + 1,
        round_sweeps=now.round_sweeps + 1,
        backed_up=0,
        in_round=now.in_round.passing(_finite(problem, values)) if stuck else now.in_round,
        milestone=now.milestone or Milestone(now.sweeps + 1, delta),
    )
    return _judge_pace(problem, after)


def after_improving(problem: Problem, now: Snapshot, policy: Ints, stable: bool) -> Snapshot:
    landmark = now.across_rounds
    if now.round_sweeps:
        landmark = landmark.passing(_finite(problem, now.values))
    after = now.then(
        Step.IMPROVE,
        policy=policy,
        old_policy=now.policy,
        basis=now.values,
        changed=len(policy) if now.policy.ndim == 2 else int((policy != now.policy).sum()),
        improvements=now.improvements + 1,
        round_start=now.index + 1,
        round_sweeps=0,
        backed_up=0,
        diverging=False,
        in_round=CycleDetector(),
        across_rounds=landmark._replace(returned=False),
        milestone=now.milestone if stable else None,
    )
    if (stable and settled(problem, now)) or landmark.returned:
        return _conclude(problem, after, stable)
    return _unless_out_of_rounds(problem, after, after.improvements)


def after_iterating(problem: Problem, now: Snapshot, values: Floats, policy: Ints) -> Snapshot:
    after = after_sweeping(Step.ITERATE_VALUES, problem, now, values)
    after = after.but(policy=policy, old_policy=now.policy, basis=values)
    if settled(problem, after):
        return _conclude(problem, after, stable=True)
    return _unless_out_of_rounds(problem, after, after.sweeps)


def _finite(problem: Problem, values: Floats) -> Floats:
    return values if problem.gamma < 1 else values[problem.bounded]


def _judge_pace(problem: Problem, now: Snapshot) -> Snapshot:
    """With γ a hair below 1, Δ can fall so slowly that nobody would live to see θ."""
    assert now.milestone
    sweeps, theta = now.sweeps - now.milestone.sweeps, problem.settings.theta
    # News may need a sweep a state to cross the world, and until then Δ need not fall at all.
    if sweeps < max(PACE_SWEEPS, 2 * len(now.values)) or settled(problem, now):
        return now
    fallen = math.log(max(now.milestone.delta / now.delta, 1.0))
    too_slow = sweeps * (math.log(now.delta) - math.log(theta)) > MOST_SWEEPS_TO_GO * fallen
    if too_slow and now.delta > 1e-9 * largest(now.values):
        return now.but(stop=StopReason.TOO_SLOW)
    return now.but(milestone=Milestone(now.sweeps, now.delta))


def _unless_out_of_rounds(problem: Problem, now: Snapshot, rounds: int) -> Snapshot:
    limit = problem.settings.rounds
    return now.but(stop=StopReason.ROUNDS) if limit and rounds >= limit else now


def _conclude(problem: Problem, now: Snapshot, stable: bool) -> Snapshot:
    values = np.where(problem.bounded, now.values, problem.infinities)
    if not problem.bounded[problem.model.start > 0].all():
        stop = StopReason.UNBOUNDED
    elif stable and now.delta < max(problem.settings.theta, 1e-9 * largest(values)):
        stop = StopReason.CONVERGED
    else:
        stop = StopReason.CYCLING
    q = action_values(problem.model, values, problem.gamma)
    policy = break_ties(problem.model, problem.gamma, values, best_actions(q))
    return now.but(values=values, basis=values, policy=policy, stop=stop)
