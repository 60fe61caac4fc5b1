import pickle
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import bellcab
from bellcab.dp.algorithms import improve, policy_iteration, value_iteration
from bellcab.mdp.policy import Deterministic
from bellcab.runs.scenario import problem_for
from bellcab.solving.problem import Problem
from bellcab.solving.settings import SolverSettings
from bellcab.solving.snapshot import Snapshot, Step
from bellcab.worlds.kinds.outcomes import read_table
from support.oracles import plain_q, plain_sweep, tables

gammas = st.sampled_from([0, 0.5, 0.9, 1])
methods = st.sampled_from([{"method": "pi"}, {"eval_sweeps": 2}, {"method": "vi"}])
orders = st.sampled_from(["in-place", "synchronous"])


def problem_of(table, gamma, **settings):
    return Problem(read_table(table), gamma, SolverSettings(**settings))


def finite_pairs(problem):
    return [p for p in pairwise(islice(problem.run(), 30)) if np.isfinite(p[1].values).all()]


@given(tables(), gammas, methods, orders)
def test_every_step_equals_the_plain_loop(table, gamma, method, sweep):
    for before, after in finite_pairs(problem_of(table, gamma, sweep=sweep, **method)):
        if after.step is Step.IMPROVE:
            for state in table:
                q = plain_q(table, after.values, gamma, state)
                assert q[after.policy[state]] == approx(max(q), abs=1e-9)
            continue
        policy = before.policy if before.policy.ndim == 2 else np.eye(len(table[0]))[before.policy]
        policy = policy if after.step is Step.EVALUATE else None
        expected = plain_sweep(table, before.values, gamma, sweep == "in-place", policy)
        assert after.values == approx(expected, abs=1e-11)


@given(tables(), gammas, methods, orders)
def test_one_state_at_a_time_ends_in_exactly_the_whole_sweep(table, gamma, method, sweep):
    problem = problem_of(table, gamma, sweep=sweep, **method)
    for now, whole in finite_pairs(problem)[:6]:
        if whole.step is not Step.IMPROVE:
            before = now.values
            for state in table:
                now = problem.method.step_by_hand(problem, now, Step.BACK_UP_ONE)
                assert now.values.tolist() == [*whole.values[: state + 1], *before[state + 1 :]]
            assert (now.sweeps, now.delta, now.stop) == (whole.sweeps, whole.delta, whole.stop)


@given(tables(), gammas, methods, orders)
def test_the_explained_backup_adds_up_to_the_value(table, gamma, method, sweep):
    problem = problem_of(table, gamma, sweep=sweep, **method)
    for before, now in finite_pairs(problem):
        for moment in (now, problem.method.step_by_hand(problem, before, Step.BACK_UP_ONE)):
            for state in table:
                shown = problem.method.explain(problem, moment, state)
                if shown.equation is Step.EVALUATE:
                    assert shown.policy @ shown.q == approx(moment.values[state], abs=1e-10)
                elif shown.equation:
                    assert shown.q.max() == approx(moment.values[state], abs=1e-10)


def test_rewards_are_inside_the_expectation_and_no_value_crosses_an_ending():
    table = {0: {0: [(0.25, 0, 8, True), (0.75, 0, 0, False), (0.0, 0, 99, False)]}}
    *_, last = problem_of(table, 1.0, theta=1e-12).run()
    assert last.values[0] == approx(8)


def test_an_improvement_takes_the_lowest_numbered_tied_action():
    table = {0: {0: [(1, 0, 0, True)], 1: [(1, 0, 1 - 1e-14, True)], 2: [(1, 0, 1, True)]}}
    *_, last = problem_of(table, 0.9).run()
    assert last.policy.tolist() == [1]


def test_improving_twice_by_hand_is_not_convergence(taxi):
    problem = problem_for(taxi, SolverSettings())
    now = next(s for s in problem.run() if s.step is Step.IMPROVE)
    assert improve(problem, now).stop is None


def test_an_evaluation_that_would_diverge_ends_after_one_sweep():
    table = {0: {0: [(1, 0, -1, False)], 1: [(1, 0, -5, True)]}}
    problem = problem_of(table, 1.0)
    stuck = Snapshot(np.zeros(1), Deterministic(np.array([0])))
    assert [now.step for now in islice(policy_iteration(problem, stuck), 2)] == [
        Step.EVALUATE,
        Step.IMPROVE,
    ]


def test_values_that_swap_for_ever_still_end_the_run():
    table = {0: {0: [(1, 1, 0, False)]}, 1: {0: [(1, 0, 0, False)]}}
    problem = problem_of(table, 1.0, sweep="synchronous", method="vi")
    *_, last = islice(
        value_iteration(problem, next(problem.run()).but(values=np.array([1.0, 2.0]))), 100
    )
    assert last.stop and not last.converged


def test_snapshots_cannot_be_changed(taxi):
    now = next(islice(bellcab.run(taxi), 3, None))
    with pytest.raises(ValueError, match="read-only"):
        now.values[0] = 1
    with pytest.raises(TypeError, match="valeus"):
        now.but(valeus=now.values)


@given(tables(), gammas, methods, orders, st.integers(0, 29))
def test_a_run_can_be_taken_up_from_any_snapshot(table, gamma, method, sweep, place):
    run = list(islice(problem_of(table, gamma, sweep=sweep, **method).run(), 30))
    rest, fresh = run[place % len(run) :], problem_of(table, gamma, sweep=sweep, **method)
    again = islice(fresh.method.steps(fresh, pickle.loads(pickle.dumps(rest[0]))), len(rest) - 1)
    for was, now in zip(rest[1:], again, strict=True):
        assert (was.values.tolist(), was.pi, was.stop) == (now.values.tolist(), now.pi, now.stop)
