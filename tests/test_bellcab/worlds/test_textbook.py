"""The worlds of the textbooks, against the figures that those print."""

import numpy as np
import pytest
from pytest import approx

import bellcab
from bellcab.exact.evaluation import policy_values
from bellcab.mdp.bellman import action_values, greedy
from bellcab.mdp.policy import Deterministic, uniform_policy


@pytest.mark.parametrize("settings", [{}, {"method": "vi", "theta": 1e-9}, {"theta": 1e-9}])
@pytest.mark.parametrize(
    ("name", "states", "values"),
    [
        ("grid-ab", range(5), [21.9775, 24.4194, 21.9775, 19.4194, 17.4775]),
        ("gambler", [1, 25, 50, 64, 99], [0.0020656, 0.16, 0.4, 0.5043029, 0.9643330]),
        ("car-rental", [0, 220, 440], [421.4141, 574.9483, 636.9896]),
        ("grid-bridge", range(7, 14), [1, -17.28, -30.4416, -36.5587, -25.776, -10.8, 10]),
        ("grid-discount", [0, 1, 2, 3, 4, 15], [4.4765, 5.1665, 5.8841, 6.6836, 7.5087, 2.9289]),
    ],
)
def test_optimal_values(name, states, values, settings):
    solved = bellcab.solve(name, **settings)
    assert solved.optimal and solved.values[list(states)] == approx(values, rel=3e-5)


def test_the_windy_grid_and_berkeleys_exits():
    assert (
        bellcab.solve("windy").values[30] == bellcab.solve("windy", method="vi").values[30] == -15
    )
    values = bellcab.solve(
        bellcab.load("grid-4x3", exits="action", step_reward=0), gamma=0.9
    ).values
    assert values[[0, 1, 2, 3, 8]] == approx([0.6450, 0.7444, 0.8478, 1, 0.4907], abs=1e-4)


def test_the_random_policy_on_grid_ab():
    model = bellcab.load("grid-ab").model
    values = policy_values(model, uniform_policy(model), 0.9)
    assert values[:5] == approx([3.3090, 8.7893, 4.4276, 5.3224, 1.4922], abs=1e-4)


def test_the_gamblers_ties(cli):
    solved = bellcab.solve("gambler")
    stakes = [{solved.policy[s] + 1, *np.flatnonzero(solved.ties[s]) + 1} for s in (50, 51, 64)]
    assert stakes == [{50}, {1, 49}, {11, 14, 36}]
    assert "36  11, 14" in cli("solve", "gambler")[1] and "tie" not in cli("solve", "grid-4x3")[1]
    timid = bellcab.solve(bellcab.load("gambler", p_heads=0.55, goal=20))
    assert timid.values[1:20] == approx((1 - (9 / 11) ** np.arange(1, 20)) / (1 - (9 / 11) ** 20))


def test_policy_iteration_on_car_rental_from_moving_none():
    model, policy, changes = bellcab.load("car-rental").model, Deterministic(np.full(441, 5)), []
    for _ in range(5):
        better = greedy(action_values(model, policy_values(model, policy, 0.9), 0.9))
        policy, changes = better, [*changes, (better.array != policy.array).sum()]
    assert changes == [318, 272, 79, 8, 0] and policy == bellcab.solve("car-rental").snapshot.pi
    assert "".join(map(str, policy.array[420:] - 5)) == "555544333322222111000"


@pytest.mark.parametrize("name", ["grid-ab", "car-rental"])
def test_a_world_with_no_goal_has_a_reward_per_step(name, cli, tmp_path):
    solved, env, total = bellcab.solve(name), bellcab.load(name).make_env(), 0.0
    state, _ = env.reset(seed=0)
    for _ in range(3000):
        state, reward, *_ = env.step(solved.policy[state])
        total += reward
    assert solved.reward_per_step == approx(total / 3000, rel=0.03)
    printed = (
        cli("solve", name, "--out", tmp_path / "t.csv")[1] + cli("check", tmp_path / "t.csv")[1]
    )
    assert printed.count("reward per step") == 2
    assert not any(word in printed for word in ("success", "goal", "inf", "return"))


@pytest.mark.parametrize("suffix", [".npz", ".csv", ".json"])
def test_tables_with_missing_actions_are_saved_and_checked(suffix, tmp_path):
    solved = bellcab.solve("gambler")
    bellcab.save(solved, path := tmp_path / f"g{suffix}")
    assert bellcab.check(path).values_right
    with_zeros = np.where(np.isfinite(solved.q), solved.q, 0.0)
    assert bellcab.check(with_zeros, "gambler").values_right
    with pytest.raises(bellcab.InputError, match="state 1 has no action 3"):
        bellcab.check(np.full(101, 3), "gambler", kind="policy")
