"""Dynamic programming, as in chapter 4 of Sutton and Barto.

    evaluate        one sweep of iterative policy evaluation      (section 4.1)
    improve         policy improvement                            (section 4.2)
    next_step       which of them comes next: policy iteration    (section 4.3)
    iterate_values  one sweep of value iteration                  (section 4.4)

Each step is a pure function from one snapshot to the next, and `run` iterates them. The
arithmetic of a sweep is in `sweeps`; counting, and knowing when to stop, are in `bookkeeping`.
"""

from collections.abc import Iterator

import numpy as np

from bellcab.dp.stopping import after_improving, after_iterating, after_sweeping, settled
from bellcab.mdp.bellman import action_values, best_actions, greedy, keeps_to, lowest
from bellcab.progress import tick
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import CycleDetector, Snapshot, Step, StopReason


def evaluate(problem: Problem, now: Snapshot) -> Snapshot:
    """v(s) ← Σ π(a|s)·q(s, a), for every state."""
    evaluation = problem.evaluation(now.policy)
    values = evaluation.sweep(now.sweep_start)
    return after_sweeping(Step.EVALUATE, problem, now, values, evaluation.diverges)


def improve(problem: Problem, now: Snapshot) -> Snapshot:
    """π(s) ← argmax q(s, a), for every state."""
    q = action_values(problem.model, now.values, problem.gamma)
    best = best_actions(q)
    policy_stable = bool(keeps_to(now.policy, best)[problem.bounded].all())
    if policy_stable and (values := problem.raised_to_idling(now.values)) is not None:
        return improve(problem, now.but(values=values, delta=np.inf, in_round=CycleDetector()))
    return after_improving(problem, now, lowest(best), policy_stable)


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
        evaluated = settled(problem, now) or now.diverging
    return Step.IMPROVE if evaluated else Step.EVALUATE


def iterate_values(problem: Problem, now: Snapshot) -> Snapshot:
    """v(s) ← max q(s, a), for every state. The policy is the greedy one."""
    values = problem.optimality_sweep(now.sweep_start)
    q = action_values(problem.model, values, problem.gamma)
    return after_iterating(problem, now, values, greedy(q))


def run(problem: Problem, start: Snapshot | None = None) -> Iterator[Snapshot]:
    """Every snapshot, from the start to the end."""
    snapshot = start or problem.start()
    yield snapshot
    while step := next_step(problem, snapshot):
        snapshot = take(step, problem, snapshot)
        yield snapshot


def take(step: Step, problem: Problem, now: Snapshot) -> Snapshot:
    if step is Step.EVALUATE and now.backed_up:
        step = now.step
    if now.index % 16 == 0 or problem.model.n_states > 5_000:
        tick(f"sweep {now.sweeps:,}, improvement {now.improvements:,}")
    return _STEPS[step](problem, now)


def back_up_one(problem: Problem, now: Snapshot) -> Snapshot:
    """The next state's share of a sweep. It is cut from the whole sweep, so they cannot differ."""
    step = Step.ITERATE_VALUES if problem.settings.method == "vi" else Step.EVALUATE
    whole, done, before = take(step, problem, now), now.backed_up + 1, now.sweep_start
    if done == problem.model.n_states:
        return whole
    swept = np.where(np.isfinite(whole.values), whole.values, before)  # infinities come at the end
    values = np.concatenate([swept[:done], before[done:]])
    return now.then(step, values=values, before=before, backed_up=done)


def solve_exactly(problem: Problem, now: Snapshot) -> Snapshot:
    answer = problem.answer(problem.model)
    unbounded = np.isinf(answer.values[problem.model.start > 0]).any()
    return now.then(
        Step.SOLVE_EXACTLY,
        values=answer.values,
        policy=answer.policy,
        basis=answer.values,
        backed_up=0,
        stop=StopReason.UNBOUNDED if unbounded else StopReason.CONVERGED,
    )


_STEPS = {
    Step.EVALUATE: evaluate,
    Step.IMPROVE: improve,
    Step.ITERATE_VALUES: iterate_values,
    Step.BACK_UP_ONE: back_up_one,
    Step.SOLVE_EXACTLY: solve_exactly,
}
