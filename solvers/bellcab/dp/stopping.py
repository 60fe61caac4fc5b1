"""The snapshot that follows a step: its counters, and the guards that end every odd run.

The textbook's rules for stopping are in `algorithms`. They never fire when θ is finer than floating
point, when γ is a hair below 1, or in an endless loop at γ = 1.
"""

import math
from typing import NamedTuple

import numpy as np

from bellcab.dp.sweeps import diverges
from bellcab.exact.evaluation import policy_values
from bellcab.exact.solver import break_ties
from bellcab.mdp.arrays import Floats, largest
from bellcab.mdp.bellman import action_values, best_actions, greedy
from bellcab.mdp.policy import Deterministic, Policy
from bellcab.progress import tick
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot, Step, StopReason

PACE_SWEEPS = 50_000  # with no change of policy, after which the rate of progress is judged
MOST_SWEEPS_TO_GO = 5_000_000


class CycleDetector(NamedTuple):
    """Notices values coming back to where they have been (Brent's method)."""

    values: Floats | None = None
    seen: int = 0
    cycled: bool = False

    def seeing(self, values: Floats) -> "CycleDetector":
        if self.values is not None and np.all(abs(values - self.values) <= 1e-14 * abs(values)):
            return self._replace(cycled=True)
        moves_up = self.seen & (self.seen + 1) == 0  # at each power of two
        return CycleDetector(values if moves_up else self.values, self.seen + 1)


class Guards(NamedTuple):
    """A snapshot's private state."""

    in_round: CycleDetector = CycleDetector()
    across_rounds: CycleDetector = CycleDetector()
    diverging: bool = False  # the policy that was swept loops for ever at a price
    milestone: tuple[int, float] | None = None  # the sweep and Δ from which progress is measured


def guards_of(now: Snapshot) -> Guards:
    return now.private or _NO_GUARDS


def is_stuck(now: Snapshot) -> bool:
    """Whether more sweeps of this policy would never bring Δ below θ."""
    guards = guards_of(now)
    return guards.in_round.cycled or guards.diverging or bool(now.stop)


def after_sweep(problem: Problem, now: Snapshot, step: Step, values: Floats) -> Snapshot:
    """The snapshot with these values, and with Δ = max |new v(s) − old v(s)|."""
    delta = float(np.abs(values - now.values)[problem.endless.finite].max(initial=0.0))
    guards, sweeps = guards_of(now), now.sweeps + 1
    if now.round_sweeps and delta >= now.delta:
        guards = guards._replace(in_round=guards.in_round.seeing(values[problem.endless.finite]))
    if guards.diverging != (step is Step.EVALUATE and diverges(problem)):
        guards = guards._replace(diverging=not guards.diverging)
    if guards.milestone is None:
        guards = guards._replace(milestone=(sweeps, delta))
    after = now.then(
        step,
        values=values,
        old_values=now.values,
        delta=delta,
        sweeps=sweeps,
        round_sweeps=now.round_sweeps + 1,
        private=guards,
    )
    if sweeps % 16 == 1 or len(values) > 5_000:
        tick(f"sweep {sweeps:,}, improvement {now.improvements:,}")
    return after if sweeps < PACE_SWEEPS else _judge_pace(problem, after)


def after_evaluation(problem: Problem, now: Snapshot) -> Snapshot:
    """The last snapshot of a run that only evaluates. Values that would diverge are set to ±∞."""
    if guards_of(now).diverging and not problem.settings.eval_sweeps:
        now = now.but(values=policy_values(problem.model, now.pi, problem.gamma))
    return now.but(stop=now.stop or StopReason.EVALUATED)


def after_improvement(
    problem: Problem, now: Snapshot, policy: Deterministic, stable: bool, converged: bool
) -> Snapshot:
    """The snapshot that starts a new round with this policy, or that ends the run."""
    if stable and (values := problem.endless.raised_to_idling(now.values)) is not None:
        policy = greedy(action_values(problem.model, values, problem.gamma))
        now, stable, converged = now.but(values=values, delta=np.inf), False, False
    guards = guards_of(now)
    rounds = guards.across_rounds._replace(cycled=False)
    if now.round_sweeps:
        rounds = rounds.seeing(now.values[problem.endless.finite])
    after = now.then(
        Step.IMPROVE,
        pi=policy,
        old_pi=now.pi,
        greedy_for=now.values,
        improvements=now.improvements + 1,
        round_start=now.index + 1,
        round_sweeps=0,
        backed_up=0,
        private=Guards(across_rounds=rounds, milestone=guards.milestone if stable else None),
    )
    if converged or (stable and guards.in_round.cycled) or rounds.cycled:
        return _conclude(problem, after, stable)
    return _unless_out_of_rounds(problem, after, after.improvements)


def after_iteration(problem: Problem, now: Snapshot, policy: Policy, converged: bool) -> Snapshot:
    """The snapshot of a sweep of value iteration, with its greedy policy."""
    after = now.but(pi=policy, old_pi=now.pi, greedy_for=now.values)
    if converged or guards_of(after).in_round.cycled:
        return _conclude(problem, after, stable=True)
    return _unless_out_of_rounds(problem, after, after.sweeps)


def _judge_pace(problem: Problem, now: Snapshot) -> Snapshot:
    """With γ a hair below 1, Δ can fall so slowly that nobody would live to see θ."""
    guards, theta = guards_of(now), problem.settings.theta
    since, delta_then = guards.milestone or (now.sweeps, now.delta)
    sweeps = now.sweeps - since
    # News may need a sweep a state to cross the world, and until then Δ need not fall at all.
    if (
        sweeps < max(PACE_SWEEPS, 2 * len(now.values))
        or now.delta < theta
        or guards.in_round.cycled
    ):
        return now
    fallen = math.log(max(delta_then / now.delta, 1.0))
    too_slow = sweeps * (math.log(now.delta) - math.log(theta)) > MOST_SWEEPS_TO_GO * fallen
    if too_slow and now.delta > 1e-9 * largest(now.values):
        return now.but(stop=StopReason.TOO_SLOW)
    return now.but(private=guards._replace(milestone=(now.sweeps, now.delta)))


def _unless_out_of_rounds(problem: Problem, now: Snapshot, rounds: int) -> Snapshot:
    limit = problem.settings.rounds
    return now.but(stop=StopReason.ROUNDS) if limit and rounds >= limit else now


def _conclude(problem: Problem, now: Snapshot, stable: bool) -> Snapshot:
    """The last snapshot: with its infinite values, and with ties broken so that it arrives."""
    model, infinities = problem.model, problem.endless.infinities
    values = np.where(infinities == 0, now.values, infinities)
    if infinities[model.start > 0].any():
        stop = StopReason.UNBOUNDED
    elif stable and now.delta < max(problem.settings.theta, 1e-9 * largest(values)):
        stop = StopReason.CONVERGED
    else:
        stop = StopReason.CYCLING
    tied = best_actions(action_values(model, values, problem.gamma))
    policy = break_ties(model, problem.gamma, values, tied)
    return now.but(values=values, greedy_for=values, pi=policy, stop=stop)


_NO_GUARDS = Guards()
