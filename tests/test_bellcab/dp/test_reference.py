"""Published figures, and figures from a linear program or a plain loop, as literals."""

import numpy as np
import pytest
from pytest import approx

import bellcab
from bellcab import Step
from bellcab.exact.evaluation import prospects
from bellcab.mdp.bellman import best_actions

TEN_ROUNDS = """
    184.61538462 115.74602671 146.66050962 122.89055443 -20.
    115.74602671 -20.          85.03768781 115.74602671  90.56598717
    146.66050962  96.38524965  79.78580342  90.56598717  79.78580342
    122.89055443 195.38461538 122.89055443 155.43211538 130.41110993
    174.38461538 108.95872537 138.32748413 115.74602671  74.79651325"""
ONE_ROUND = """
    -66.26451355 -71.80805336 -71.42091403 -71.82398385 -79.85888468
    -79.76658608 -79.85928952 -79.85334816 -78.94858441 -78.98978947
    -78.18080416 -78.99084701 -79.89021485 -79.88584063 -79.89044499
    -79.81487276 -58.97400656 -71.2834488  -70.42380509 -71.31882251
    -71.76862177 -75.09074458 -74.85874041 -75.10029138 -79.84518971"""


@pytest.mark.parametrize(
    ("settings", "sweeps", "improvements"),
    [
        ({"ignore_done": True, "init": "random", "theta": 1e-5}, 491, 13),
        ({"ignore_done": True, "init": "random", "seed": 7}, 491, 13),
        ({"ignore_done": True, "method": "pi"}, 490, 13),
        ({"method": "pi"}, 492, 13),
        ({"sweep": "synchronous"}, 534, 12),
        ({"method": "vi"}, 13, 0),
        ({"method": "vi", "sweep": "synchronous"}, 19, 0),
        ({"eval_sweeps": 3}, 36, 12),
    ],
)
def test_taxi_counts(taxi, settings, sweeps, improvements):
    solved = bellcab.solve(taxi, **settings)
    assert (solved.sweeps, solved.improvements) == (sweeps, improvements)
    assert solved.converged and solved.optimal


def test_round_lengths(taxi):
    ends = [now.sweeps for now in bellcab.run(taxi) if now.step is Step.IMPROVE]
    assert np.diff([0, *ends]).tolist() == [203, 245, 7, 3, 5, 7, 4, 4, 4, 4, 2, 2, 2]


@pytest.mark.parametrize(
    ("sweeps", "rounds", "table"), [(100, 10, TEN_ROUNDS), (1000, 1, ONE_ROUND)]
)
def test_published_tables(taxi, sweeps, rounds, table):
    solved = bellcab.solve(taxi, ignore_done=True, eval_sweeps=sweeps, rounds=rounds)
    assert solved.values[:25] == approx([float(x) for x in table.split()], abs=1e-6)
    assert not solved.converged and not solved.optimal
    assert solved.success_rate * 300 == approx(284 if rounds == 10 else 0)


def test_fares_delivered_round_by_round(taxi):
    run = bellcab.run(taxi, ignore_done=True, eval_sweeps=100, rounds=12)
    fares = [prospects(taxi.model, s.pi, 200).sure_starts for s in run if s.step is Step.IMPROVE]
    assert fares == [0, 0, 4, 24, 84, 144, 180, 218, 254, 284, 295, 300]


@pytest.mark.parametrize("method", ["exact", "pi", "vi"])
@pytest.mark.parametrize(
    ("name", "options", "gamma", "start_value", "expected_return", "success_rate"),
    [
        ("taxi", {}, 0.95, 1.72993002, 7.93, 1),
        ("taxi", {}, 1, 7.93, 7.93, 1),
        ("taxi-rain", {}, 0.95, -1.91000893, 3.954575, 1),
        ("taxi", {"fickle_passenger": True}, 1, 8.38, 8.38, 1),
        ("lake", {}, 0.9, 0.06889090, 0.729766, 0.729766),
        ("lake", {}, 0.99, 0.54202593, 0.740165, 0.740165),
        ("lake", {}, 1, 0.82352941, None, None),
        ("lake8", {}, 0.99, 0.41464036, None, 0.862955),
        ("lake", {"is_slippery": False}, 1, 1, 1, 1),
        ("cliff", {}, 1, -13, -13, 1),
        ("cliff", {"is_slippery": True}, 1, -64.70917591, -64.709176, 1),
        ("grid-goal", {}, 0.9, 5.9049, 10, 1),
    ],
)
def test_optimal_answers(name, options, gamma, start_value, expected_return, success_rate, method):
    fine = {} if method == "exact" else {"theta": 1e-10}
    if method == "pi" and gamma == 1:
        fine["eval_sweeps"] = 50  # the random driver's evaluation is long, and tested once below
    solved = bellcab.solve(bellcab.load(name, **options), gamma=gamma, method=method, **fine)
    assert solved.optimal and solved.converged
    assert solved.start_value == approx(start_value, abs=1e-7)
    assert expected_return is None or solved.expected_return == approx(expected_return, abs=1e-6)
    assert success_rate is None or solved.success_rate == approx(success_rate, abs=1e-6)


def test_taxi_values(taxi):
    solved = bellcab.solve(taxi)
    assert solved.values[[0, 1, 328, 16]] == approx([18, 5.20997639, 5.20997639, 20])
    assert solved.values.max() == 20
    assert solved.q[328] == approx([2.752, 5.210, 2.752, 3.949, -5.051, -5.051], abs=1e-3)
    assert (best_actions(solved.q.T).sum(axis=0) > 1).sum() == 200


def test_a_proper_evaluation_at_gamma_one_runs_its_length(taxi):
    assert bellcab.solve(taxi, gamma=1, rounds=1).sweeps == 29_517


def test_coarse_theta_converges_but_is_not_optimal():
    solved = bellcab.solve("lake", method="vi", theta=0.05)
    assert (solved.sweeps, solved.converged, solved.optimal) == (7, True, False)


def test_truncated_evaluation_does_not_stop_at_the_first_stable_policy():
    solved = bellcab.solve("lake", eval_sweeps=5)
    assert (solved.sweeps, solved.values[0]) == (185, approx(0.5419, abs=5e-5))


@pytest.mark.parametrize("settings", [{"method": "vi"}, {"method": "pi"}, {"eval_sweeps": 3}])
def test_theta_below_floating_point_ends(settings):
    solved = bellcab.solve("lake", sweep="synchronous", gamma=0.9, theta=1e-20, **settings)
    assert solved.converged
    assert solved.values[[0, 14]] == approx([0.0688909, 0.63902015], abs=1e-7)


def test_grid_goal():
    solved = bellcab.solve("grid-goal", sweep="synchronous", theta=1e-3)
    assert solved.values[:4] == approx([5.9049, 6.561, 7.29, 8.1])


@pytest.mark.parametrize("method", ["exact", "pi"])
def test_ties_do_not_make_policy_iteration_cycle(method):
    solved = bellcab.solve(["SFFF", "FFFF", "FFFF", "FFFG"], gamma=0.9, method=method)
    assert solved.converged and solved.values[0] == approx(0.24153, abs=1e-4)


@pytest.mark.parametrize("method", ["exact", "pi", "vi"])
def test_unbounded(method):
    solved = bellcab.solve(bellcab.load("lake", reward_schedule="1,0,0.1"), gamma=1, method=method)
    assert solved.start_value == np.inf and not solved.converged


@pytest.mark.parametrize(
    ("sweep", "first", "sweeps"),
    [("synchronous", [0, -1, -1, -1], 173), ("in-place", [0, -1, -1.25, -1.3125], 114)],
)
def test_sutton_and_barto_figure_4_1(sweep, first, sweeps):
    run = list(bellcab.run("grid", sweep=sweep, theta=1e-4, rounds=1))
    assert run[1].values[:4] == approx(first)
    assert (run[-1].sweeps, run[-1].values[:4]) == (sweeps, approx([0, -14, -20, -22], abs=0.01))


def test_russell_and_norvig_figure_17_3():
    expected = [0.812, 0.868, 0.918, 0, 0.762, 0, 0.660, 0, 0.705, 0.655, 0.611, 0.388]
    assert bellcab.solve("grid-4x3").values == approx(expected, abs=5e-4)
