"""Grading and diagnosis, on tables made by plain loops with the bugs written into them."""

from functools import cache

import gymnasium
import numpy as np
import pytest
from pytest import approx

import bellcab
from bellcab import InputError
from support.oracles import plain_q, plain_sweep, table_of


def codes(report):
    return [finding.code for finding in report.findings]


@cache
def homework(name, gamma, bugs=(), sweeps=None, in_place=True):
    """A student's values and Q."""
    table = {
        s: {
            a: [
                (p, to, o[-1][2] if "last-reward" in bugs else r, d and "ignored-done" not in bugs)
                for p, to, r, d in o
            ]
            for a, o in actions.items()
        }
        for s, actions in table_of(bellcab.load(name)).items()
    }
    uniform = np.full((len(table), len(table[0])), 1 / len(table[0])).tolist()
    values = np.zeros(len(table))
    for _ in range(sweeps or 10_000):
        old = values
        values = plain_sweep(
            table, old.tolist(), gamma, in_place, uniform if "uniform-policy" in bugs else None
        )
        if not sweeps and np.abs(values - old).max() < 1e-6:
            break
    return values, np.array([plain_q(table, values, gamma, s) for s in table])


@pytest.mark.parametrize("gamma", [0.8, 0.93])
@pytest.mark.parametrize(
    ("name", "bugs"),
    [
        *((name, ()) for name in ("taxi", "taxi-rain", "lake", "lake8", "cliff", "grid-4x3")),
        *((name, ("ignored-done",)) for name in ("taxi", "taxi-rain", "cliff")),
        *((name, ("last-reward",)) for name in ("lake", "lake8", "grid-4x3")),
        *((name, ("uniform-policy",)) for name in ("taxi", "lake", "cliff", "grid")),
        ("taxi", ("ignored-done", "uniform-policy")),
    ],
)
def test_each_bug_is_named_and_gamma_is_inferred(name, bugs, gamma):
    for numbers in homework(name, gamma, bugs):
        for report in (bellcab.check(numbers, name), bellcab.check(numbers, name, gamma=gamma)):
            assert [
                code
                for code in codes(report)
                if code not in ("never-finishes", "unweighted-reward")
            ] == list(bugs)
            assert report.gamma == approx(gamma)
            assert report.values_right == (not bugs)
            by_policy = report.kind == "q" and report.policy_optimal
            assert report.optimal == (not bugs or by_policy)


@pytest.mark.parametrize(("name", "bug"), [("lake", "ignored-done"), ("taxi-rain", "last-reward")])
def test_a_bug_that_changes_no_number_gets_no_finding(name, bug):
    report = bellcab.check(homework(name, 0.9, (bug,))[0], name)
    assert report.optimal and not report.findings


@pytest.mark.parametrize(
    ("name", "gamma", "sweeps", "in_place"),
    [
        ("taxi", 0.95, 7, True),
        ("taxi", 0.8, 9, False),
        ("lake", 0.9, 12, False),
        ("cliff", 0.99, 5, True),
    ],
)
def test_an_unfinished_table_is_placed_at_its_sweep(name, gamma, sweeps, in_place):
    report = bellcab.check(homework(name, gamma, (), sweeps, in_place)[0].round(6), name)
    [message] = [f.message for f in report.findings if f.code == "not-converged"]
    assert f"sweep {sweeps} of value iteration" in message and not report.optimal


def test_two_bugs_at_once_are_named_where_the_numbers_show_both():
    values, q = homework("CliffWalkingSlippery-v1", 0.9, ("ignored-done", "last-reward"))
    assert codes(bellcab.check(q, "CliffWalkingSlippery-v1"))[:2] == ["ignored-done", "last-reward"]
    assert "last-reward" not in codes(bellcab.check(values, "CliffWalkingSlippery-v1"))


def test_actions_in_the_wrong_order_are_not_taken_for_an_unfinished_run(taxi):
    assert "not-converged" not in codes(bellcab.check(np.roll(bellcab.solve(taxi).q, 1, 1), taxi))


def test_values_and_a_policy_handed_in_together_are_both_graded(taxi):
    solved = bellcab.solve(taxi)
    assert bellcab.check((solved.values, solved.policy), taxi).optimal
    report = bellcab.check({"values": solved.values, "policy": solved.q.argmin(axis=1)}, taxi)
    assert (report.optimal, report.optimal_starts) == (False, 0)


@pytest.mark.parametrize(("name", "decimals"), [("lake", 1), ("lake8", 1), ("taxi", 0)])
def test_coarse_rounding_does_not_hide_gamma(name, decimals):
    report = bellcab.check(bellcab.solve(name, gamma=0.9).values.round(decimals), name)
    assert "not-converged" not in codes(report) and not report.largest_errors


def test_hints_for_a_table_that_is_right_for_something_else():
    def note(table, **given):
        return bellcab.check(table, "lake", **given).notes[-1]

    dry = bellcab.solve(bellcab.load("lake", is_slippery=False))
    assert "is_slippery=false" in note(dry.values) and "is_slippery=false" in note(dry.policy)
    assert "--gamma 0.9" in note(bellcab.solve("lake", gamma=0.9).q, gamma=0.95)
    assert "all zeros" in note(np.zeros((16, 4)))


def test_the_published_ten_rounds_are_recognised(taxi):
    table = bellcab.solve(taxi, ignore_done=True, eval_sweeps=100, rounds=10).values
    assert codes(bellcab.check(table, taxi))[:2] == ["ignored-done", "not-converged"]


def test_a_wrong_table_that_matches_nothing_gets_errors_and_no_diagnosis(taxi):
    values = bellcab.solve(taxi).values.copy()
    values[328] += 0.5
    report = bellcab.check(values, taxi)
    assert (report.optimal, report.findings, report.max_error) == (False, (), approx(0.5))
    assert report.largest_errors[0].state == 328


@pytest.mark.parametrize(
    "name", ["taxi", "taxi-rain", "lake", "lake8", "cliff", "grid", "grid-4x3"]
)
@pytest.mark.parametrize("decimals", [2, 3, 8])
def test_right_values_are_right_however_they_were_rounded(name, decimals):
    report = bellcab.check(bellcab.solve(name).values.round(decimals), name)
    assert report.optimal and not report.findings


def test_an_empty_table_gets_no_credit_for_its_ties(taxi):
    report = bellcab.check(np.zeros((500, 6)), taxi, kind="q")
    assert (report.optimal, report.success_rate, codes(report)[-1]) == (False, 0, "never-finishes")
    assert not bellcab.check(np.zeros(500), taxi, kind="values").optimal
    dry = bellcab.load("lake", is_slippery=False)
    assert bellcab.check(np.zeros((16, 4)), dry, gamma=1).success_rate == 0


def test_right_values_at_gamma_one_are_read_as_a_policy_that_finishes():
    lake = bellcab.load("lake", is_slippery=False)
    solved = bellcab.solve(lake, gamma=1)
    assert bellcab.check(solved.values, lake).optimal and bellcab.check(solved.q, lake).optimal
    assert codes(bellcab.check(solved.q.argmax(axis=1), lake, gamma=1)) == ["never-finishes"]


def test_other_tied_actions_and_unreached_states_do_not_count(taxi):
    q = bellcab.solve(taxi).q
    policy = 5 - q[:, ::-1].round(9).argmax(axis=1)
    policy[[0, 20, 40]] = 1  # the passenger is already there: no fare comes to these
    report = bellcab.check(policy, taxi)
    assert (report.optimal, report.optimal_starts, report.expected_return) == (
        True,
        300,
        approx(7.93),
    )
    tied = np.isclose(q, q.max(axis=1, keepdims=True))
    assert bellcab.check(tied / tied.sum(axis=1, keepdims=True), taxi).optimal


def test_the_costliest_state_and_the_loop_are_named(taxi):
    policy = bellcab.solve(taxi).policy.copy()
    policy[328] = 3
    report = bellcab.check(policy, taxi)
    assert report.costliest[0][:3] == (328, 3, 1) and "state 328" in report.findings[0].message


def test_the_uniform_policy(taxi):
    assert codes(bellcab.check(np.full((500, 6), 1 / 6), taxi)) == ["uniform-policy"]


def q_learning(env, episodes, gamma):
    random, q = np.random.default_rng(0), np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(episodes):
        (state, _), over = env.reset(seed=episode), False
        while not over:
            explore = random.random() < 0.3 or not q[state].any()
            action = int(random.integers(q.shape[1]) if explore else q[state].argmax())
            after, reward, done, truncated, _ = env.step(action)
            q[state, action] += 0.3 * (
                reward + gamma * q[after].max() * (not done) - q[state, action]
            )
            state, over = after, done or truncated
    return q


@pytest.mark.parametrize(("env_id", "episodes"), [("Taxi-v4", 500), ("FrozenLake-v1", 1500)])
def test_a_q_learner_is_graded_in_line_with_its_own_rollouts(env_id, episodes):
    env = gymnasium.make(env_id)
    q, returns = q_learning(env, episodes, 0.95), []
    for seed in range(500):
        (state, _), total, over = env.reset(seed=seed), 0, False
        while not over:
            state, reward, done, truncated, _ = env.step(int(q[state].argmax()))
            total, over = total + reward, done or truncated
        returns.append(total)
    report = bellcab.check(q, env, gamma=0.95)
    assert report.expected_return == approx(np.mean(returns), abs=4 * np.std(returns) / 500**0.5)


def test_a_q_table_that_acts_optimally_but_has_not_converged_is_told_both():
    report = bellcab.check(
        q_learning(gymnasium.make("CliffWalking-v1"), 300, 0.9), "cliff", gamma=0.9
    )
    assert (report.optimal, report.policy_optimal, report.values_right) == (True, True, False)


def test_a_table_of_observations_fits_the_fickle_world(taxi):
    report = bellcab.check(bellcab.solve(taxi).policy, bellcab.load("taxi", fickle_passenger=True))
    assert report.success_rate == approx(1)


@pytest.mark.parametrize(
    ("table", "kind", "message"),
    [
        (np.zeros((16, 4)), None, "16x4, but taxi has 500 states and 6 actions: it would fit lake"),
        (np.zeros(48), None, "48 numbers.*cliff"),
        (np.r_[np.ones(7), np.nan, np.ones(492)], None, "state 7 holds NaN"),
        (np.full(500, 6), "policy", "actions are 0 to 5"),
        (np.arange(500) % 6 + 1, None, "numbered from 1"),
        (np.zeros(500), "q", "not a Q-table"),
        ([["a"] * 6] * 500, None, "numbers alone"),
    ],
)
def test_refusals(taxi, table, kind, message):
    with pytest.raises(InputError, match=message):
        bellcab.check(table, taxi, kind=kind)
