from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import bellcab
from bellcab.dp import stopping
from bellcab.exact import chains, solver
from bellcab.exact.evaluation import policy_values, prospects
from bellcab.exact.optimum import Optimum
from bellcab.mdp.policy import Deterministic
from bellcab.runs.scenario import problem_for
from bellcab.runs.verdicts import verdict
from bellcab.solving.problem import Problem
from bellcab.solving.settings import SolverSettings
from bellcab.solving.snapshot import StopReason
from bellcab.worlds.kinds.outcomes import read_table
from bellcab.worlds.kinds.table import table_world
from support.oracles import linear_program, maps, table_of, tables, undiscounted_optimum

gammas = st.sampled_from([0, 0.3, 0.9, 0.99, 1, 1])
METHODS = [{"method": "vi"}, {"method": "pi"}, {"eval_sweeps": 3}]


def agrees_or_says_why(world, table, gamma, sweep):
    expected = linear_program(table, gamma) if gamma < 1 else undiscounted_optimum(table)
    exact = bellcab.solve(world, gamma=gamma)
    if expected is None:
        assert np.isinf(exact.values).any() and any("unbounded" in note for note in exact.notes)
    else:
        assert exact.values == approx(expected, abs=1e-6) and exact.optimal
        assert policy_values(world.model, exact.snapshot.pi, gamma) == approx(expected, abs=1e-6)
    for method in METHODS:
        settings = {"gamma": gamma, "theta": 1e-9, "sweep": sweep, **method}
        *_, last = islice(bellcab.run(world, **settings), 300_000)
        assert last.stop, "the run must end"
        assert np.array_equal(np.isinf(last.values), np.isinf(exact.values))
        if expected is not None:
            problem = problem_for(world, SolverSettings(**settings))
            optimal = problem.optimum.is_optimal(last.pi)
            earned = policy_values(world.model, last.pi, gamma)
            if gamma < 1:
                assert last.stop is StopReason.CONVERGED and last.values == approx(
                    expected, abs=1e-5
                )
            if optimal:
                assert earned == approx(expected, abs=1e-4)
                if verdict(problem, last, optimal).reason == "No action can be bettered: optimal.":
                    assert last.values == approx(expected, abs=0.011 * abs(expected).max() + 1e-6)
            else:
                assert verdict(problem, last, optimal)[0] != "Converged"


@given(maps(), gammas, st.sampled_from(["in-place", "synchronous"]))
def test_each_method_agrees_with_a_linear_program_on_random_maps(drawn, gamma, sweep):
    world = bellcab.load(drawn[0], **drawn[1])
    agrees_or_says_why(world, table_of(world), gamma, sweep)


@given(tables(), gammas, st.sampled_from(["in-place", "synchronous"]))
def test_each_method_agrees_with_a_linear_program_on_random_tables(table, gamma, sweep):
    agrees_or_says_why(table_world("table", read_table(table)), table, gamma, sweep)


@given(tables(), st.integers(1, 12), st.data())
def test_prospects_equal_a_plain_enumeration(table, limit, data):
    model = read_table(table)
    policy = np.array([data.draw(st.integers(0, len(table[0]) - 1)) for _ in table])
    chance, total, ended = dict(enumerate(model.start)), 0.0, 0.0
    for _ in range(limit):
        after = dict.fromkeys(table, 0.0)
        for state, here in chance.items():
            for p, to, reward, done in table[state][policy[state]]:
                total, ended = total + here * p * reward, ended + here * p * done
                after[to] += here * p * (not done)
        chance = after
    assert prospects(model, Deterministic(policy), limit)[:3] == approx(
        (total, ended if model.done.any() else np.nan, 1 - ended), abs=1e-12, nan_ok=True
    )


@pytest.mark.parametrize(
    ("source", "options", "gamma"),
    [
        ("city:20x18", {"is_rainy": True}, 0.99),
        ("city:20x18", {"is_rainy": True, "rainy_probability": 0.4}, 0.9),
        ("city:20x18", {"is_rainy": True}, 1),
        ("city:14x14", {"fickle_passenger": True}, 0.99),
        (generate_random_map(75, 0.9, seed=3), {}, 0.99),
        (generate_random_map(75, 0.9, seed=3), {"reward_schedule": "5,-9,-0.1"}, 1),
    ],
    ids=["rain", "heavy rain", "undiscounted", "fickle", "lake", "costly lake"],
)
def test_the_layered_method_agrees_with_direct_solving(source, options, gamma, monkeypatch):
    model = bellcab.load(source, **options).model
    layered = Optimum(model, gamma)
    ahead = prospects(model, layered.policy, None)
    assert np.any(layered.error), "the layered method must be the one under test"
    for module in (solver, chains):
        monkeypatch.setattr(module, "DIRECT_UP_TO", 10**9)
    direct = Optimum(model, gamma)
    assert layered.values == approx(direct.values, abs=1e-6)
    assert direct.is_optimal(layered.policy)
    assert ahead[:2] == approx(prospects(model, layered.policy, None)[:2], abs=1e-6)


@pytest.mark.parametrize("gamma", [0.999, 1])
def test_a_far_exit_that_pays_more_wins_over_a_near_one(gamma):
    rows = [["."] * 80 for _ in range(80)]
    rows[0][0], rows[5][5], rows[-1][-1] = "S", "1", "100"
    solved = bellcab.solve(bellcab.load(list(map(" ".join, rows)), step_reward=-0.01), gamma=gamma)
    steps = gamma ** np.arange(158)
    assert solved.start_value == approx(100 * steps[-1] - 0.01 * steps.sum()) and solved.optimal


def test_a_distant_start_gets_a_good_policy_though_its_value_is_tiny(monkeypatch):
    world = bellcab.load(generate_random_map(120, 0.95, seed=1))
    layered = bellcab.solve(world, gamma=0.95)
    monkeypatch.setattr(solver, "DIRECT_UP_TO", 10**9)
    assert layered.start_value < 1e-9
    assert layered.success_rate == approx(bellcab.solve(world, gamma=0.95).success_rate, abs=0.02)


@pytest.mark.parametrize("method", ["exact", "vi"])
@pytest.mark.parametrize("rain", [False, True])
def test_a_small_gamma_in_a_large_city_still_delivers(method, rain):
    theta = {"theta": 1e-14} if method == "vi" else {}
    solved = bellcab.solve(
        bellcab.load("city:30x30", is_rainy=rain), gamma=0.2, method=method, **theta
    )
    assert solved.optimal and solved.success_rate == approx(1)


@pytest.mark.parametrize("method", METHODS)
def test_at_gamma_one_idling_beats_an_exit_that_costs(method):
    for world in (bellcab.load("S . -1\n. . -1\n"), bellcab.load("lake", reward_schedule="0,-1,0")):
        solved = bellcab.solve(world, gamma=1, theta=1e-9, **method)
        assert solved.optimal and solved.values == approx(
            bellcab.solve(world, gamma=1).values, abs=1e-6
        )


@pytest.mark.parametrize("method", METHODS)
def test_a_run_of_millions_of_sweeps_is_stopped_and_says_so(method, monkeypatch):
    monkeypatch.setattr(stopping, "PACE_SWEEPS", 500)
    solved = bellcab.solve(
        bellcab.load("lake", reward_schedule="1,0,0.1"), gamma=1 - 1e-9, **method
    )
    assert not solved.converged and "use method exact" in solved.verdict.reason


def test_a_cut_off_cell_is_minus_infinity_and_the_rest_converges():
    world = bellcab.load("S . 0\n# # #\n. . #\n", step_reward=-1)
    for method in ("exact", "pi", "vi"):
        solved = bellcab.solve(world, gamma=1, method=method)
        assert solved.converged and solved.values[[0, 6]].tolist() == [approx(-2), -np.inf]


@given(tables(), st.sampled_from([0.5, 0.99, 1]), st.randoms(use_true_random=True))
def test_states_may_have_different_actions(table, gamma, random):
    kept = {s: random.sample(list(table[s]), random.randint(1, len(table[s]))) for s in table}
    padded = {
        s: {a: o if a in kept[s] else [(1, s, 7, False)] for a, o in table[s].items()}
        for s in table
    }
    model = read_table(padded)
    model = replace(model, reward=np.where(model.reward == 7, -np.inf, model.reward))
    uneven = {s: {a: table[s][a] for a in kept[s]} for s in table}
    expected = linear_program(uneven, gamma) if gamma < 1 else undiscounted_optimum(uneven)
    for method in ("exact", "vi", "pi") if gamma < 1 else ("exact",):
        *_, last = Problem(model, gamma, SolverSettings(method, theta=1e-10)).run()
        assert (
            np.isinf(last.values).any()
            if expected is None
            else last.values == approx(expected, abs=1e-6)
        )
        assert expected is None or all(last.policy[s] in kept[s] for s in table)
