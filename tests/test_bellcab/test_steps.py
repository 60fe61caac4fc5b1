from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bellcab.dp.algorithms import run, take
from bellcab.dp.explain import backup
from bellcab.solving.problem import Problem
from bellcab.solving.settings import Settings
from bellcab.solving.snapshot import Step
from bellcab.worlds.kinds.table import read_table
from support.oracles import plain_q, plain_sweep, tables

gammas = st.sampled_from([0, 0.5, 0.9, 1])
methods = st.sampled_from([{"method": "pi"}, {"eval_sweeps": 2}, {"method": "vi"}])
orders = st.sampled_from(["in-place", "synchronous"])


def problem_of(table, gamma, **settings):
    return Problem(read_table(table), gamma, Settings(**settings))


def finite_pairs(problem):
    return [p for p in pairwise(islice(run(problem), 30)) if np.isfinite(p[1].values).all()]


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
                now = take(Step.BACK_UP_ONE, problem, now)
                assert now.values.tolist() == [*whole.values[: state + 1], *before[state + 1 :]]
            assert (now.sweeps, now.delta, now.stop) == (whole.sweeps, whole.delta, whole.stop)


@given(tables(), gammas, methods, orders)
def test_the_explained_backup_adds_up_to_the_value(table, gamma, method, sweep):
    problem = problem_of(table, gamma, sweep=sweep, **method)
    for before, now in finite_pairs(problem):
        for moment in (now, take(Step.BACK_UP_ONE, problem, before)):
            for state in table:
                shown = backup(problem, moment, state)
                if shown.equation is Step.EVALUATE:
                    assert shown.policy @ shown.q == approx(moment.values[state], abs=1e-10)
                elif shown.equation:
                    assert shown.q.max() == approx(moment.values[state], abs=1e-10)


def test_rewards_are_inside_the_expectation_and_no_value_crosses_an_ending():
    table = {0: {0: [(0.25, 0, 8, True), (0.75, 0, 0, False), (0.0, 0, 99, False)]}}
    *_, last = run(problem_of(table, 1.0, theta=1e-12))
    assert last.values[0] == approx(8)


def test_an_improvement_takes_the_lowest_numbered_tied_action():
    table = {0: {0: [(1, 0, 0, True)], 1: [(1, 0, 1 - 1e-14, True)], 2: [(1, 0, 1, True)]}}
    *_, last = run(problem_of(table, 0.9))
    assert last.policy.tolist() == [1]


def test_improving_twice_by_hand_is_not_convergence(taxi):
    problem = taxi.problem(Settings())
    now = next(s for s in run(problem) if s.step is Step.IMPROVE)
    assert take(Step.IMPROVE, problem, now).stop is None


def test_an_evaluation_that_would_diverge_ends_after_one_sweep():
    table = {0: {0: [(1, 0, -1, False)], 1: [(1, 0, -5, True)]}}
    problem = problem_of(table, 1.0)
    stuck = problem.start().but(policy=np.array([0]))
    assert [now.step for now in islice(run(problem, stuck), 1, 3)] == [Step.EVALUATE, Step.IMPROVE]


def test_values_that_swap_for_ever_still_end_the_run():
    table = {0: {0: [(1, 1, 0, False)]}, 1: {0: [(1, 0, 0, False)]}}
    problem = problem_of(table, 1.0, sweep="synchronous", method="vi")
    *_, last = islice(run(problem, problem.start().but(values=np.array([1.0, 2.0]))), 100)
    assert last.stop and not last.converged


def test_snapshots_cannot_be_changed(taxi):
    now = next(islice(run(taxi.problem(Settings())), 3, None))
    with pytest.raises(ValueError, match="read-only"):
        now.values[0] = 1
