"""The algorithms as `Method`s, with the steps that can be taken by hand."""

from collections.abc import Callable, Iterator

import numpy as np

from bellcab.dp.algorithms import (
    evaluation_sweep,
    has_settled,
    improve,
    is_evaluated,
    policy_evaluation,
    policy_iteration,
    value_iteration,
    value_sweep,
)
from bellcab.dp.stopping import guards_of
from bellcab.exact.evaluation import policy_values
from bellcab.exact.optimum import optimum_of
from bellcab.mdp.arrays import Floats
from bellcab.mdp.policy import uniform_policy
from bellcab.solving.explain import Backup, explain_backup
from bellcab.solving.problem import Problem
from bellcab.solving.registry import Method
from bellcab.solving.snapshot import RoundEnd, Snapshot, Step, StopReason, exact_snapshot


class SweepingMethod(Method):
    """One that starts from zeros and the uniform policy, and can be swept by hand."""

    algorithm: Callable[[Problem, Snapshot], Iterator[Snapshot]]
    sweep_step = Step.EVALUATE  # the kind of sweep that is taken one state at a time

    def start(self, problem: Problem) -> Snapshot:
        n, settings = problem.model.n_states, problem.settings
        random = settings.init == "random"
        values = np.random.default_rng(settings.seed or 0).random(n) if random else np.zeros(n)
        return Snapshot(values, problem.policy or uniform_policy(problem.model))

    def steps(self, problem: Problem, now: Snapshot) -> Iterator[Snapshot]:
        if now.backed_up:
            yield (now := _whole_sweep(problem, now, now.step))
        evaluating = problem.policy and problem.settings.stepwise
        yield from (policy_evaluation if evaluating else self.algorithm)(problem, now)

    def step_by_hand(self, problem: Problem, now: Snapshot, step: Step) -> Snapshot | None:
        if not np.isfinite(now.values).all():
            return None  # no sweep can start from infinity
        if step is Step.IMPROVE:
            return None if now.stop is StopReason.CONVERGED else improve(problem, now)
        if step is not Step.BACK_UP_ONE:
            return _whole_sweep(problem, now, now.step if now.backed_up else step)
        # One state's share is cut from the whole sweep, so that the two cannot differ.
        whole, done = _whole_sweep(problem, now, self.sweep_step), now.backed_up + 1
        if done == problem.model.n_states:
            return whole
        old = _sweep_start(now)
        swept = np.where(np.isfinite(whole.values), whole.values, old)  # infinities come at the end
        values = np.concatenate([swept[:done], old[done:]])
        return now.then(self.sweep_step, values=values, old_values=old, backed_up=done)

    def explain(self, problem: Problem, now: Snapshot, state: int) -> Backup:
        swept = now.step in (Step.EVALUATE, Step.ITERATE_VALUES) and not 0 < now.backed_up <= state
        if now.old_values is None or not (swept or now.backed_up):
            return explain_backup(problem, now, state, now.values)
        new_below = min(state, now.backed_up or state) if problem.settings.in_place else 0
        equation = now.step if swept else None
        return explain_backup(problem, now, state, now.old_values, new_below, equation)


class PolicyIteration(SweepingMethod):
    algorithm = staticmethod(policy_iteration)

    def round_end(self, problem: Problem, now: Snapshot) -> RoundEnd | None:
        if now.stop or now.backed_up or not is_evaluated(problem, now):
            return None
        if has_settled(problem, now):
            return RoundEnd.BELOW_THETA
        if problem.settings.eval_sweeps:
            return RoundEnd.SWEEPS_DONE
        return RoundEnd.DIVERGES if guards_of(now).diverging else RoundEnd.STALLED


class ValueIteration(SweepingMethod):
    algorithm = staticmethod(value_iteration)
    sweep_step = Step.ITERATE_VALUES


class Exact(SweepingMethod):
    """Straight to the answer, in one step."""

    @staticmethod
    def algorithm(problem: Problem, now: Snapshot) -> Iterator[Snapshot]:
        if problem.policy and not now.stop:
            values = policy_values(problem.model, now.pi, problem.gamma)
            yield now.then(Step.SOLVE_EXACTLY, values=values).but(stop=StopReason.EVALUATED)
        elif not now.stop:
            true = problem.model is problem.true_model
            yield exact_snapshot(
                problem.optimum if true else optimum_of(problem.model, problem.gamma), now
            )


def _sweep_start(now: Snapshot) -> Floats:
    """The values that the next sweep reads; it may be one that is already under way."""
    return now.old_values if now.backed_up and now.old_values is not None else now.values


def _whole_sweep(problem: Problem, now: Snapshot, kind: Step) -> Snapshot:
    sweep = value_sweep if kind is Step.ITERATE_VALUES else evaluation_sweep
    return sweep(problem, now.but(values=_sweep_start(now), backed_up=0))
