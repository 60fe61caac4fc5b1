"""Figures and verdicts where floating point is at its worst."""

from fractions import Fraction

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import bellcab
from bellcab.exact.evaluation import policy_values, prospects
from bellcab.exact.optimum import Optimum
from bellcab.mdp.policy import Deterministic, Stochastic
from bellcab.worlds.kinds.outcomes import read_table
from bellcab.worlds.kinds.table import table_world
from support import rational
from support.oracles import table_of

gammas = st.sampled_from([0, 0.5, 0.99, 1 - 1e-6, 1 - 1e-12, 1])


def world_of(table):
    return table_world("table", read_table(table, np.ones(len(table))))


def assert_close(figures, exact, sizes):
    for figure, right, size in zip(figures, exact, sizes, strict=True):
        assert abs(Fraction(figure) - right) <= abs(right) / 10**8 + size / 10**13


@given(rational.wide_tables(), gammas)
def test_the_optimum_agrees_with_rational_arithmetic(table, gamma):
    solved = bellcab.solve(world_of(table), gamma=gamma)
    exact, best = rational.optimum(table, gamma)
    policy = solved.policy.tolist()
    sizes = np.maximum(*(rational.sizes(table, each, gamma) for each in (best, policy)))
    assert_close(solved.values, exact, sizes)
    assert_close(rational.values(table, policy, gamma), exact, sizes)
    returns, sizes = rational.values(table, policy, 1), rational.sizes(table, policy, 1)
    assert_close([solved.expected_return], [np.mean(returns)], [np.mean(sizes)])


@given(rational.wide_tables(), gammas)
def test_every_verdict_agrees_with_rational_arithmetic(table, gamma):
    optimum = Optimum(world_of(table).model, gamma)
    exact, best = rational.optimum(table, gamma)
    sizes = rational.sizes(table, best, gamma)
    for policy in rational.policies(table):
        earned, verdicts = (
            rational.values(table, policy, gamma),
            optimum.optimal_from(Deterministic(np.array(policy))),
        )
        for state, optimal in enumerate(verdicts):
            lost = exact[state] - earned[state]
            assert optimal or lost > 0
            assert not optimal or lost <= 2 * abs(exact[state]) / 10**6 + sizes[state] / 10**11


@given(st.integers(4, 50), st.sampled_from([0.8, 0.9, 0.95, 0.98]), st.integers(0, 10**6))
def test_on_random_lakes_the_policy_wins_as_often_as_its_value_says(size, ice, seed):
    solved = bellcab.solve(generate_random_map(size, ice, seed), gamma=1)
    assert solved.success_rate == approx(solved.start_value, rel=1e-8) and solved.optimal


def test_of_tied_actions_those_that_finish_soonest_are_taken(inputs):
    solved = bellcab.solve("lake8", gamma=1)
    steps = rational.values(table_of(solved.world), solved.policy.tolist(), 1, lambda *_: 1)
    assert (solved.success_rate, steps[0]) == (approx(0.8857, abs=5e-5), approx(116.97, abs=5e-3))
    assert bellcab.solve("lake8", gamma=1, method="vi", theta=1e-15).success_rate > 0.88
    solved = bellcab.solve(inputs / "lake-20-many-ties.txt", gamma=1)
    assert (solved.start_value, solved.success_rate) == approx((1, 1))


def test_sooner_wins_a_tie_when_discounted_too_but_never_over_success():
    later = {0: [(1, 1, 0, False)], 1: [(1, 0, 1, True)]}
    table = {0: later, 1: {0: [(1, 1, 2, True)], 1: [(1, 1, 2, True)]}}
    assert bellcab.solve(world_of(table), gamma=0.5).policy[0] == 1
    assert bellcab.solve(bellcab.load("lake8", is_slippery=False), gamma=0).success_rate == 1


@pytest.mark.parametrize("method", ["exact", "pi", "vi"])
@pytest.mark.parametrize("penalty", [-1e12, -1e90])
def test_a_bad_action_never_widens_a_tie(method, penalty):
    env = gymnasium.make("FrozenLake8x8-v1").unwrapped
    table = {s: actions | {4: [(1.0, s, penalty, True)]} for s, actions in env.P.items()}
    solved = bellcab.solve(world_of(table), gamma=0.99, method=method, theta=1e-9)
    assert solved.values[0] == approx(0.41464036) and solved.optimal


def test_a_return_of_many_digits_is_computed_stably():
    cliff = bellcab.load("cliff")
    policy = np.tile([0.025, 0.025, 0.025, 0.925], (48, 1))
    report = bellcab.check(policy, cliff, gamma=1)
    exact = rational.values(table_of(cliff), [[Fraction(n, 40) for n in (1, 1, 1, 37)]] * 48, 1)
    assert (
        report.expected_return == approx(float(exact[36]), rel=1e-12) == approx(-6.19e19, rel=1e-3)
    )
    assert not report.optimal and report.success_rate == 1


@pytest.mark.parametrize("size", [12, 30, 75])
def test_a_policy_that_drifts_away_still_gets_there_in_the_end(size):
    rows = [["."] * size for _ in range(size)]
    rows[-1][-1] = "3"
    model = bellcab.load(list(map(" ".join, rows))).model
    values = policy_values(model, Stochastic(np.tile([0.35, 0.15, 0.15, 0.35], (size**2, 1))), 1)
    assert values[:-1] == approx(3, rel=1e-12)


def test_a_return_beyond_floating_point_is_not_a_number():
    world = bellcab.load("S" + " ." * 400 + " 0\n", step_reward=-1)
    ahead = prospects(world.model, Stochastic(np.tile([0.01, 0.01, 0.01, 0.97], (402, 1))), None)
    assert np.isnan(ahead.expected_return) and ahead.success_rate == 1


def test_an_ending_smaller_than_rounding_counts():
    solved = bellcab.solve(world_of([[[(1.0, 0, -1, False), (1e-20, 0, 0, True)]]]), gamma=1)
    assert solved.start_value == approx(-1e20) == solved.expected_return


def test_a_loop_that_pays_little_is_not_lost_beside_a_large_reward():
    table = [[[(1, 0, 1e-12, False)]], [[(1, 1, 1e12, True)]]]
    assert bellcab.solve(world_of(table), gamma=1).values.tolist() == [np.inf, 1e12]


@pytest.mark.parametrize(("size", "gamma"), [(8, 0.5), (50, 0.99), (90, 0.99), (90, 0.9)])
def test_the_tolerance_follows_what_is_at_stake_from_the_start(size, gamma):
    world = bellcab.load("lake8" if size == 8 else generate_random_map(size, seed=1))
    assert not bellcab.check(np.ones(size**2), world, gamma=gamma, kind="policy").optimal
    solved = bellcab.solve(world, gamma=gamma)
    swept = bellcab.solve(world, gamma=gamma, method="vi", theta=solved.start_value * 1e-10)
    assert solved.start_value == approx(swept.start_value, rel=2e-6, abs=0)
    assert bellcab.check(swept.policy, world, gamma=gamma).optimal


def test_rewards_that_cancel_are_not_at_stake():
    table = [[[(1, 1, 1e12, False)], [(1, 1, -5e5, True)]], [[(1, 1, 1 - 1e12, True)]] * 2]
    assert not bellcab.check([1, 0], world_of(table), gamma=1, kind="policy").optimal


def test_what_every_policy_pays_is_not_at_stake(taxi):
    policy = bellcab.solve(taxi, gamma=0.3).policy.copy()
    policy[[328, 228]] = 1, 1  # round by the row above
    policy[[128, 108, 208]] = 3, 0, 0
    report = bellcab.check(policy, taxi, gamma=0.3)
    assert report.success_rate == 1 and not report.optimal
