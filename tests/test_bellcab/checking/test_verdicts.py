"""Verdicts and findings say no more than is so."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import bellcab
from bellcab import InputError
from bellcab.worlds.kinds.outcomes import read_table
from bellcab.worlds.kinds.table import table_world
from support.oracles import table_of


def codes(report):
    return [finding.code for finding in report.findings]


def verdicts(report):
    return report.optimal, report.policy_optimal, report.values_right


def test_a_q_table_is_graded_by_its_own_argmax(taxi):
    report = bellcab.check(np.tile(bellcab.solve(taxi).values[:, None], 6), taxi)
    assert verdicts(report) == (False, False, False) and report.expected_return == -200


@pytest.mark.parametrize("name", ["lake8", "lake-20-many-ties.txt"])
def test_right_numbers_get_the_optimums_own_policy(inputs, name):
    world = bellcab.load(inputs / name if "." in name else name)
    solved = bellcab.solve(world, gamma=1)
    swept = bellcab.solve(world, gamma=1, method="vi", theta=1e-12)
    for table in (solved.values, solved.q, solved.values.round(4), swept.values):
        report = bellcab.check(table, world, gamma=1)
        assert verdicts(report) == (True, True, True)
        assert report.success_rate == approx(solved.success_rate) == report.optimum.success_rate


@pytest.mark.parametrize("slippery", [True, False])
def test_values_that_have_not_reached_the_start_do_not_pass(slippery):
    world = bellcab.load("lake8", is_slippery=slippery)
    early = bellcab.solve(world, gamma=0.5, method="vi", sweep="synchronous", rounds=11).values
    report = bellcab.check(early, world, gamma=0.5)
    assert verdicts(report) == (False, False, False) and "not-converged" in codes(report)
    assert bellcab.check(-np.ones(48), "cliff").gamma_source == "world"


def test_each_verdict_stands_by_itself(taxi, cli, tmp_path):
    solved = bellcab.solve(taxi)
    np.savez(tmp_path / "a.npz", values=solved.values, policy=np.zeros(500, dtype=int))
    np.savez(tmp_path / "b.npz", values=solved.values + 1, policy=solved.policy)
    assert verdicts(bellcab.check(tmp_path / "a.npz")) == (False, False, True)
    assert verdicts(bellcab.check(tmp_path / "b.npz")) == (False, True, False)
    assert verdicts(bellcab.check(solved.policy)) == (True, True, None)
    assert "policy is not optimal, but the values are right" in cli("check", tmp_path / "a.npz")[1]
    assert "policy is optimal, but the values are wrong" in cli("check", tmp_path / "b.npz")[1]


def test_a_huge_number_elsewhere_excuses_no_error(tmp_path):
    world = bellcab.load("S . . 1\n. . . -1e12\n", slip=0.0)
    q = bellcab.solve(world, gamma=0.9).q.copy()
    assert bellcab.check(q, world, gamma=0.9).values_right
    q[0, 1] += 0.1
    assert not bellcab.check(q, world, gamma=0.9).values_right


@pytest.mark.parametrize("useless", [0, 1e-300])
def test_a_files_gamma_that_passes_anything_is_passed_over(useless):
    table = {"policy": np.ones(64, dtype=int), "gamma": useless}
    report = bellcab.check(table, "lake8")
    assert (report.optimal, report.gamma, report.gamma_source) == (False, 0.99, "world")
    assert "would pass the random policy too" in report.notes[0]
    assert bellcab.check(table, "lake8", gamma=useless).gamma_source == "given"


def test_it_says_where_gamma_came_from():
    solved = bellcab.solve("lake", gamma=0.9)
    for table, source, words in (
        ({"policy": solved.policy, "gamma": 0.9}, "file", "γ = 0.9 is the file's"),
        (solved.values, "inferred", "γ = 0.9 is inferred"),
        (solved.policy, "world", "γ = 0.99 is the world's"),
    ):
        report = bellcab.check(table, "lake")
        assert report.gamma_source == source and any(words in note for note in report.notes)


@pytest.mark.parametrize("gamma", [0.9, 0.975, 0.8765, 0.999])
def test_an_unusual_gamma_is_inferred_from_right_values(gamma):
    for theta in (1e-7, 1e-12):
        report = bellcab.check(
            bellcab.solve("lake", gamma=gamma, method="vi", theta=theta).values, "lake"
        )
        assert (report.gamma, report.optimal) == (approx(gamma, abs=1e-9), True)


def test_no_gamma_is_invented_for_a_run_that_stopped_early(inputs):
    free, told = (
        bellcab.check(inputs / "lake-values-stopped-early.txt", "lake", gamma=g)
        for g in (None, 0.9)
    )
    assert (free.gamma, verdicts(free), codes(free)) == (0.9, verdicts(told), ["not-converged"])


@pytest.mark.parametrize("gamma", [0.9, 0.99, 1])
@pytest.mark.parametrize("theta", [1e-2, 1e-3, 1e-4, 1e-5])
def test_the_verdict_is_the_same_with_and_without_gamma(gamma, theta):
    values = bellcab.solve("lake", gamma=gamma, method="vi", theta=theta).values
    free, told = bellcab.check(values, "lake"), bellcab.check(values, "lake", gamma=gamma)
    assert (free.gamma, verdicts(free), codes(free)) == (gamma, verdicts(told), codes(told))


@pytest.mark.parametrize(
    ("name", "world"),
    [("taxi-values-ends-at-zero.txt", "taxi"), ("grid-4x3-values-as-printed.txt", "grid-4x3")],
)
def test_states_in_which_play_never_acts_do_not_count(inputs, name, world):
    assert verdicts(bellcab.check(inputs / name, world)) == (True, True, True)


def test_a_safe_route_is_not_a_bug(inputs):
    report = bellcab.check(inputs / "cliff-policy-safe-route.txt", "cliff")
    assert (report.optimal, report.expected_return, codes(report)) == (False, -17, [])


def test_a_q_table_that_converged_for_other_rules_is_not_called_unfinished():
    other = bellcab.solve(bellcab.load("lake", reward_schedule="10,0,0"))
    report = bellcab.check(other.q, "lake")
    assert verdicts(report) == (True, True, False) and codes(report) == ["other-rewards"]


def test_a_q_table_with_numbers_never_updated_is(taxi):
    q = bellcab.solve(taxi, gamma=1).q.copy()
    q[:, 4:][q[:, 4:] < q.max(axis=1, keepdims=True) - 5] = 0
    assert codes(bellcab.check(q, taxi, gamma=1)) == ["not-converged"]


def test_a_policy_is_diagnosed_only_if_the_bug_forces_it():
    world = bellcab.load("lake8")
    table = {
        s: {a: [(p, to, o[-1][2], d) for p, to, _, d in o] for a, o in actions.items()}
        for s, actions in table_of(world).items()
    }
    policy = bellcab.solve(table_world("", read_table(table)), gamma=0.99).policy
    assert "last-reward" in codes(bellcab.check(policy, world))


def test_where_two_bugs_give_the_same_numbers_both_are_named():
    # One sweep gives 0.8, and the random policy is worth 0.77: to one decimal, the same.
    report = bellcab.check([0.8, 0], bellcab.load("S 1\n", slip=0.2), gamma=0.9)
    assert set(codes(report)) == {"uniform-policy", "not-converged"}
    assert any("same numbers" in note for note in report.notes)


def test_the_policy_of_unexplained_values_is_not_called_theirs(tmp_path, cli):
    np.save(tmp_path / "v.npy", np.random.default_rng(0).normal(-8, 3, 48))
    report = bellcab.check(tmp_path / "v.npy", "cliff", gamma=0.9)
    assert verdicts(report) == (False, None, False) and not report.findings
    assert report.to_dict()["expected_return"] is None and not report.costliest
    assert "yours" not in cli("check", tmp_path / "v.npy", "cliff")[1]


@pytest.mark.parametrize("given", [[], ["--gamma", "0.95"]])
@pytest.mark.parametrize("kind", ["values", "q", "policy"])
@pytest.mark.parametrize(("options", "gamma"), [({"is_slippery": False}, 0.9), ({}, 0.8)])
def test_a_hint_passes_when_it_is_followed(cli, tmp_path, options, gamma, kind, given):
    solved = bellcab.solve(bellcab.load("lake", **options), gamma=gamma)
    np.save(tmp_path / "t.npy", getattr(solved, kind))
    status, out, _ = cli("check", tmp_path / "t.npy", "lake", *given)
    if status:
        hint = re.search(r"(?:world:|say) (--.*)\.$", out, re.MULTILINE)[1]
        assert cli("check", tmp_path / "t.npy", "lake", *given, *hint.split())[0] == 0


def test_a_learned_policy_is_told_what_it_is_optimal_for(inputs):
    assert "γ = 0.95" in bellcab.check(inputs / "lake-q-other-gamma.txt", "lake").notes[-1]
    assert "is_slippery=false" in bellcab.check(inputs / "lake-q-learned-dry.txt", "lake").notes[-1]


WORLDS = [
    bellcab.load(name) for name in ("lake", "lake8", "cliff", "grid", "grid-goal", "grid-4x3")
]


@given(
    st.sampled_from(WORLDS),
    st.sampled_from(["values", "q", "policy"]),
    st.sampled_from([None, 0.9, 1]),
    st.sampled_from([0.01, 1, -1, -20, 100]),
    st.sampled_from([0, 1, 2, 12]),
    st.integers(0, 10**6),
)
def test_random_tables_are_never_diagnosed(world, kind, gamma, size, digits, seed):
    random, states = np.random.default_rng(seed), world.model.n_states
    table = (size * random.random((states, 4) if kind == "q" else states)).round(digits)
    if kind == "policy":
        table = random.integers(4, size=states)
    if table.any():
        assert set(codes(bellcab.check(table, world, gamma=gamma, kind=kind))) <= {"never-finishes"}


def test_actions_numbered_from_one_are_never_silently_misread():
    dry = bellcab.load("lake", is_slippery=False)
    for world in (dry, "lake", "cliff", "grid-goal"):
        with pytest.raises(InputError, match="numbered from 1"):
            bellcab.check(bellcab.solve(world).policy + 1, world)
    assert "numbered from 1" in " ".join(bellcab.check(np.arange(16) % 2 + 1, dry).notes)
    assert bellcab.check(bellcab.solve(dry).policy.clip(1), dry).optimal
