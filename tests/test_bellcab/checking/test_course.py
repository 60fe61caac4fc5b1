"""Evaluating a given policy, an assignment's terms, and the gradebook."""

import csv
import pickle
from collections import defaultdict
from functools import partial

import numpy as np
import pytest
from pytest import approx

import bellcab
from bellcab import InputError
from support.student import solved_by_hand, world_named

FIGURE_4_1 = [0, -14, -20, -22, -14, -18, -20, -20, -20, -20, -18, -14, -22, -20, -14, 0]


@pytest.mark.parametrize("method", ["exact", "pi", "vi"])
def test_the_random_policy_has_the_books_values(method):
    solved = bellcab.evaluate("grid", "uniform", method=method)
    assert solved.values == approx(FIGURE_4_1, abs=1e-3)
    assert solved.converged and not solved.optimal and solved.policy.shape == (16, 4)


def test_any_policy_is_evaluated_as_its_linear_system_says():
    P = world_named("lake").make_env().unwrapped.P
    policy = np.random.default_rng(1).dirichlet(np.ones(4), 16)
    moves, pay = np.zeros((16, 16)), np.zeros(16)
    for s, a in np.ndindex(16, 4):
        for p, to, r, done in P[s][a]:
            moves[s, to] += policy[s, a] * p * (not done)
            pay[s] += policy[s, a] * p * r
    right = np.linalg.solve(np.eye(16) - 0.9 * moves, pay)
    assert bellcab.evaluate("lake", policy, gamma=0.9).values == approx(right)
    assert bellcab.check(right, "lake", gamma=0.9, policy=policy).optimal
    assert not bellcab.check(right, "lake", gamma=0.9, policy="uniform").optimal


def test_figure_4_1_is_right_only_where_it_is_asked_for():
    assert bellcab.check(FIGURE_4_1, "grid").findings[0].code == "uniform-policy"
    report = bellcab.check(FIGURE_4_1, "grid", policy="uniform")
    assert report.optimal and not report.findings


@pytest.mark.parametrize("in_place", [True, False])
@pytest.mark.parametrize(("name", "gamma", "theta"), [("lake", 0.9, 1e-3), ("lake8", 0.99, 1e-4)])
def test_theta_accepts_a_right_program_and_no_wrong_one(name, gamma, theta, in_place):
    def passes(*bugs, **how):
        values, _ = solved_by_hand(name, gamma, *bugs, in_place=in_place, **how)
        return bellcab.check(values, name, gamma=gamma, theta=theta).optimal

    assert passes(theta=theta) and passes()
    assert not passes(theta=20 * theta) and not passes("discounted-reward", theta=theta)


@pytest.mark.parametrize("in_place", [True, False])
def test_sweeps_asks_for_that_many(in_place):
    values, _ = solved_by_hand("lake", 0.9, sweeps=7, in_place=in_place)
    passed = [bellcab.check(values, "lake", gamma=0.9, sweeps=k).optimal for k in (6, 7, 8)]
    assert passed == [False, True, False]


def test_min_return_passes_what_is_good_enough(inputs):
    safe = partial(bellcab.check, inputs / "cliff-policy-safe-route.txt", "cliff")
    assert safe(min_return=-17).optimal and not safe(min_return=-16).optimal


def test_no_policy_is_best_where_a_loop_pays_for_ever():
    with pytest.raises(InputError, match="pays for ever"):
        bellcab.check(bellcab.solve("grid-ab", gamma=0.1).policy, "grid-ab", gamma=1)
    learned = bellcab.solve("grid-ab", gamma=1, method="sarsa", episodes=5)
    assert learned.verdict.lead == "Unbounded" and not learned.optimal


def test_a_class_of_forty(tmp_path, cli):
    folder, expected = tmp_path / "class", {}
    (folder / "late").mkdir(parents=True)
    for n in range(36):
        bugs = [(), (), ("overwritten-outcomes",), ("uniform-policy",)][n % 4]
        values, q = solved_by_hand("lake", 0.9, *bugs)
        path = folder / ("late" * (n > 30)) / f"s{n}.{['npy', 'csv', 'pkl'][n % 3]}"
        if path.suffix == ".npy":
            np.save(path, values)
        elif path.suffix == ".csv":
            np.savetxt(path, values.reshape(4, 4), delimiter=";")
        else:
            rows = defaultdict(partial(np.zeros, 4), enumerate(q))
            path.write_bytes(pickle.dumps(values if bugs else rows))
        expected[path.relative_to(folder).as_posix()] = (
            "false" if bugs else "true",
            [*bugs],
            False,
        )
    bellcab.save(bellcab.solve("lake", gamma=0.5), folder / "own-gamma.npz")
    np.savez(
        folder / "=cmd.npz", solved_by_hand("lake", 0.9)[0], bellcab.solve("lake", gamma=0.9).policy
    )
    (folder / "essay.ipynb").write_text('{"cells": [], "nbformat": 4}')
    (folder / "empty.txt").touch()
    expected |= {"'=cmd.npz": ("true", [], False), "own-gamma.npz": ("false", [], False)}
    expected |= dict.fromkeys(["essay.ipynb", "empty.txt"], ("false", [], True))

    for _ in range(2):  # the second time, the gradebook is in the folder
        status, out, _ = cli("grade", folder, "lake", "--gamma", 0.9, "--out", folder / "g.csv")
    rows = list(csv.DictReader((folder / "g.csv").read_text("utf-8-sig").splitlines()))
    found = {
        row["file"]: (
            row["optimal"],
            [code for code in row["findings"].split() if code != "never-finishes"],
            bool(row["error"]),
        )
        for row in rows
    }
    assert status == 0 and found == expected and "19 pass, 19 do not, and 2 could" in out
    assert "notebook" in next(row["error"] for row in rows if row["file"] == "essay.ipynb")


def test_a_gradebook_never_replaces_a_submission(tmp_path, cli):
    (tmp_path / "ann.csv").write_text("1,2")
    assert cli("grade", tmp_path, "--out", tmp_path / "ann.csv")[0] == 2
    assert (tmp_path / "ann.csv").read_text() == "1,2"


@pytest.mark.parametrize(
    ("before", "after"),
    [("Result", "Done"), ("Policy from value iteration:", "Converged"), ("Q-learning policy:", "")],
)
def test_words_round_a_grid_of_letters_are_not_moves(tmp_path, before, after):
    letters = np.array(list("LDRU"))[bellcab.solve("lake").policy].reshape(4, 4)
    (tmp_path / "out.txt").write_text("\n".join([before, *map("".join, letters), after]))
    report = bellcab.check(tmp_path / "out.txt", "lake")
    assert report.optimal and report.kind == "policy"


def test_a_table_a_little_off_its_sweep_is_not_told_to_keep_going():
    values, _ = solved_by_hand("lake", 0.9, sweeps=10)
    report = bellcab.check(values * 1.0003, "lake", gamma=0.9, sweeps=10)
    assert not report.optimal and not report.findings and report.largest_errors


def test_probabilities_must_explore_as_much_as_is_asked():
    greedy = np.eye(4)[bellcab.solve("cliff", epsilon=0.1).policy]
    assert bellcab.check(0.9 * greedy + 0.025, "cliff", epsilon=0.1).optimal
    with pytest.raises(InputError, match=r"epsilon 0\.9, not 0\.1"):
        bellcab.check(0.1 * greedy + 0.225, "cliff", epsilon=0.1)


def test_a_loose_theta_does_not_pass_another_gamma():
    values, _ = solved_by_hand("lake", 1.0)
    assert not bellcab.check(values, "lake", gamma=0.99, theta=1e-2).optimal


def test_optimal_values_are_named_where_others_are_asked_for():
    report = bellcab.check(solved_by_hand("lake", 0.9)[0], "lake", gamma=0.9, policy="uniform")
    assert not report.optimal and report.findings[0].code == "not-asked"
