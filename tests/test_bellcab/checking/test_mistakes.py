"""Mistakes planted in a plain loop, alone and in pairs, and real files that hold them."""

import numpy as np
import pytest

import bellcab
from support.student import solved_by_hand, world_named

SLIPPERY = ("last-outcome", "first-outcome", "overwritten-outcomes", "zeroed-value")
ANYWHERE = ("discounted-reward", "other-rewards", "uniform-policy")


def named(table, name, gamma=None):
    report = bellcab.check(table, world_named(name), gamma=gamma)
    ambiguous = any("same numbers" in note for note in report.notes)
    return {finding.code for finding in report.findings} - {"never-finishes"}, ambiguous


@pytest.mark.parametrize("gamma", [0.85, 0.95])
@pytest.mark.parametrize(
    ("name", "bugs"),
    [
        *((name, (bug,)) for name in ("lake", "lake8", "grid-4x3") for bug in SLIPPERY + ANYWHERE),
        *(("taxi", (bug,)) for bug in ("ignored-done", "discounted-reward", "other-rewards")),
        *((name, ("unweighted-reward",)) for name in ("lake", "grid-4x3")),
        *((name, ("argmin",)) for name in ("grid-4x3", "cliff")),
        ("taxi", ("ignored-done", "discounted-reward")),
        ("cliff", ("ignored-done", "uniform-policy")),
        ("taxi-rain", ("ignored-done", "last-outcome")),
        ("lake8", ("overwritten-outcomes", "discounted-reward")),
        ("lake8", ("zeroed-value", "unweighted-reward")),
        ("grid-4x3", ("zeroed-value", "uniform-policy")),
    ],
    ids=str,
)
def test_each_mistake_is_named_and_no_other(name, bugs, gamma):
    values, _ = solved_by_hand(name, gamma, *bugs)
    codes, ambiguous = named(values, name, gamma)
    assert codes >= set(bugs) if ambiguous else codes == set(bugs)


@pytest.mark.parametrize("bugs", [(), ("overwritten-outcomes",), ("zeroed-value",)], ids=str)
@pytest.mark.parametrize("in_place", [True, False])
def test_a_loose_theta_is_named_with_whatever_else_is_wrong(bugs, in_place):
    values, _ = solved_by_hand("lake8", 0.99, *bugs, theta=2e-3, in_place=in_place)
    assert named(values, "lake8", 0.99)[0] == {"not-converged", *bugs}


def test_another_prize_for_the_fare_is_not_taken_for_ignoring_done(taxi):
    table = {
        s: {a: [(p, to, 100 if d else r, d) for p, to, r, d in o] for a, o in actions.items()}
        for s, actions in taxi.make_env().unwrapped.P.items()
    }
    first = bellcab.check(bellcab.solve(table, gamma=0.99).values, taxi, gamma=0.99).findings[0]
    assert first.code == "other-rewards" and "100 for the goal" in first.message


def test_tables_in_another_order_are_named():
    values, q = solved_by_hand("lake8", 0.95)
    assert named(values.reshape(8, 8).T.ravel(), "lake8", 0.95)[0] == {"transposed"}
    assert named(q[:, [3, 1, 0, 2]], "lake8", 0.95)[0] == {"action-order"}
    assert named(np.array([2, 1, 3, 0])[q.argmax(axis=1)], "lake8", 0.95)[0] == {"action-order"}


def test_berkeleys_exits_are_named():
    theirs = bellcab.solve(bellcab.load("grid-4x3", exits="action"), gamma=0.9)
    assert "exits-by-action" in named(theirs.values, "grid-4x3", 0.9)[0]


@pytest.mark.parametrize(
    ("file", "code", "gamma"),
    [
        ("last-outcome", "last-outcome", 0.9),
        ("overwritten", "overwritten-outcomes", 0.99),
        ("loose-theta", "not-converged", 0.9),
        ("other-rewards", "other-rewards", 0.7),
        ("one-policy", "one-policy", 1),
    ],
)
def test_files_that_people_made(inputs, file, code, gamma):
    report = bellcab.check(inputs / f"lake-values-{file}.txt", "lake")
    assert (report.findings[0].code, report.gamma) == (code, gamma)


@pytest.mark.parametrize(
    "file", ["policy-arrows.txt", "two-tables-printed.txt", "agent-object.pkl"]
)
def test_right_answers_in_other_forms(inputs, file):
    gamma = None if "arrows" in file else 0.9
    assert bellcab.check(inputs / f"lake-{file}", "lake", gamma=gamma).optimal
