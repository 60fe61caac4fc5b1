"""Dynamic programming, as in chapter 4 of Sutton and Barto.

    evaluate        one sweep of iterative policy evaluation      (section 4.1)
    improve         policy improvement                            (section 4.2)
    next_step       which of them comes next: policy iteration    (section 4.3)
    iterate_values  one sweep of value iteration                  (section 4.4)

Each step is a pure function from one snapshot to the next. `run` iterates them.
"""

from collections.abc import Iterator

import numpy as np

from bellcab.arrays import Floats, largest
from bellcab.bellman import action_values, best_actions, keeps_to, lowest
from bellcab.finishing import finishing_policy
from bellcab.problem import Problem
from bellcab.progress import tick
from bellcab.snapshot import Landmark, Snapshot, Step, Stop


def run(problem: Problem, start: Snapshot | None = None) -> Iterator[Snapshot]:
    """Every snapshot, from the start to the end."""
    snapshot = start or problem.start()
    yield snapshot
    while step := next_step(problem, snapshot):
        snapshot = take(step, problem, snapshot)
        yield snapshot


def next_step(problem: Problem, now: Snapshot) -> Step | None:
    settings = problem.settings
    if now.stop:
        return None
    if now.backed_up:
        return now.step  # finish the sweep that is under way
    if settings.method == "exact":
        return Step.SOLVE_EXACTLY
    if settings.method == "vi":
        return Step.ITERATE_VALUES
    if settings.eval_sweeps:  # truncated policy iteration
        evaluated = now.round_sweeps >= settings.eval_sweeps
    else:
        evaluated = _settled(problem, now) or now.diverging
    return Step.IMPROVE if evaluated else Step.EVALUATE


def evaluate(problem: Problem, now: Snapshot) -> Snapshot:
    """v(s) ← Σ π(a|s)·q(s, a), for every state."""
    evaluation = problem.evaluation(now.policy)
    before = _sweep_start(now)
    return _swept(Step.EVALUATE, problem, now, evaluation.sweep(before), evaluation.diverges)


def improve(problem: Problem, now: Snapshot) -> Snapshot:
    """π(s) ← argmax q(s, a), for every state."""
    best = best_actions(action_values(problem.model, now.values, problem.gamma))
    policy = lowest(best)
    stable = bool(keeps_to(now.policy, best)[problem.bounded].all())  # no state can be bettered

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
        in_round=Landmark(),
        across_rounds=landmark._replace(returned=False),
    )
    if (stable and _settled(problem, now)) or landmark.returned:
        return _conclude(problem, after, stable)
    return _unless_out_of_rounds(problem, after, after.improvements)


def iterate_values(problem: Problem, now: Snapshot) -> Snapshot:
    """v(s) ← max q(s, a), for every state. The policy is the greedy one."""
    values = problem.optimality_sweep(_sweep_start(now))
    policy = lowest(best_actions(action_values(problem.model, values, problem.gamma)))
    after = _swept(Step.ITERATE_VALUES, problem, now, values).but(
        policy=policy, old_policy=now.policy, basis=values
    )
    if _settled(problem, after):
        return _conclude(problem, after, stable=True)
    return _unless_out_of_rounds(problem, after, after.sweeps)


def back_up_one(problem: Problem, now: Snapshot) -> Snapshot:
    """The next state's share of a sweep. It is cut from the whole sweep, so they cannot differ."""
    step = Step.ITERATE_VALUES if problem.settings.method == "vi" else Step.EVALUATE
    whole, done = take(step, problem, now), now.backed_up + 1
    if done == problem.model.n_states:
        return whole
    assert whole.before is not None
    swept = whole.values
    if whole.stop:  # the last sweep's infinities come only with its last state
        swept = np.where(problem.bounded, swept, whole.before)
    values = np.concatenate([swept[:done], whole.before[done:]])
    return now.then(step, values=values, before=whole.before, backed_up=done)


def solve_exactly(problem: Problem, now: Snapshot) -> Snapshot:
    answer = problem.answer(problem.model)
    unbounded = np.isinf(answer.values[problem.model.start > 0]).any()
    return now.then(
        Step.SOLVE_EXACTLY,
        values=answer.values,
        policy=answer.policy,
        basis=answer.values,
        stop=Stop.UNBOUNDED if unbounded else Stop.CONVERGED,
    )


def take(step: Step, problem: Problem, now: Snapshot) -> Snapshot:
    if step is Step.EVALUATE and now.backed_up:
        step = now.step
    if now.index % 16 == 0 or problem.model.n_states > 5_000:
        tick(f"sweep {now.sweeps:,}, improvement {now.improvements:,}")
    return _STEPS[step](problem, now)


_STEPS = {
    Step.EVALUATE: evaluate,
    Step.IMPROVE: improve,
    Step.ITERATE_VALUES: iterate_values,
    Step.BACK_UP_ONE: back_up_one,
    Step.SOLVE_EXACTLY: solve_exactly,
}


def _sweep_start(now: Snapshot) -> Floats:
    return now.before if now.backed_up and now.before is not None else now.values


def _swept(
    step: Step, problem: Problem, now: Snapshot, values: Floats, diverging: bool = False
) -> Snapshot:
    before = _sweep_start(now)
    change = np.abs(values - before)
    if problem.gamma == 1:
        change *= problem.bounded
    delta = float(change[change.argmax()])
    stuck = now.round_sweeps and delta >= now.delta
    return now.then(
        step,
        values=values,
        before=before,
        delta=delta,
        diverging=diverging,
        sweeps=now.sweeps + 1,
        round_sweeps=now.round_sweeps + 1,
        backed_up=0,
        in_round=now.in_round.passing(_finite(problem, values)) if stuck else now.in_round,
    )


def _finite(problem: Problem, values: Floats) -> Floats:
    return values if problem.gamma < 1 else values[problem.bounded]


def _settled(problem: Problem, now: Snapshot) -> bool:
    """Δ is below θ, or never will be."""
    return now.round_sweeps > 0 and (now.delta < problem.settings.theta or now.in_round.returned)


def _unless_out_of_rounds(problem: Problem, now: Snapshot, rounds: int) -> Snapshot:
    limit = problem.settings.rounds
    return now.but(stop=Stop.ROUNDS) if limit and rounds >= limit else now


def _conclude(problem: Problem, now: Snapshot, stable: bool) -> Snapshot:
    values = np.where(problem.bounded, now.values, problem.infinities)
    if not problem.bounded[problem.model.start > 0].all():
        stop = Stop.UNBOUNDED
    elif stable and now.delta < max(problem.settings.theta, 1e-9 * largest(values)):
        stop = Stop.CONVERGED
    else:
        stop = Stop.CYCLING
    policy = finishing_policy(problem.model, action_values(problem.model, values, problem.gamma))
    return now.but(values=values, basis=values, policy=policy, stop=stop)
