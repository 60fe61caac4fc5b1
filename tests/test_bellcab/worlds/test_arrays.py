"""Models from arrays and from bare tables, and every route to their answer."""

import json

import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import bellcab
from bellcab import InputError
from bellcab.exact.evaluation import policy_values, reward_per_step
from bellcab.exact.inexact import inexact_policy_iteration
from bellcab.mdp.graph import is_well_connected
from bellcab.mdp.policy import uniform_policy
from support import families

P = np.array([[[0.5, 0.5, 0], [0, 1, 0], [1, 0, 0]], [[0, 0, 1], [0.2, 0, 0.8], [0, 0.3, 0.7]]])
R = np.array([[1, 0], [-np.inf, 2], [0.5, 3]])


def linear_program(model, gamma):
    rows = np.flatnonzero(model.available)
    own = scipy.sparse.eye_array(model.n_states, format="csr")[rows % model.n_states]
    found = scipy.optimize.linprog(
        np.ones(model.n_states),
        gamma * model.transitions[rows] - own,
        -model.rewards.take(rows),
        bounds=(None, None),
    )
    return found.x


def changed(array, at, value):
    array = array.astype(float)
    array[at] = value
    return array


def test_every_layout_gives_the_same_model(tmp_path):
    sparse, each_move = list(map(scipy.sparse.csr_matrix, P)), np.repeat(R.T[..., None], 3, 2)
    np.savez(tmp_path / "m.npz", p=P, R=R, gamma=0.99)
    (tmp_path / "m.json").write_text(json.dumps({"P": P.tolist(), "R": R.tolist()}))
    worlds = [
        bellcab.from_arrays(*arrays)
        for arrays in (
            (P, R),
            (P.tolist(), R.tolist()),
            (sparse, R),
            (np.array([*sparse, None], dtype=object)[:2], each_move),
            (P.swapaxes(0, 1), R),
            (P.swapaxes(0, 1), each_move.swapaxes(0, 1)),
            (changed(P, (0, 1), 0), R),
            (changed(P, (0, 1), 0), each_move),
        )
    ]
    right = linear_program(worlds[0].model, 0.99)
    for world in (*worlds, tmp_path / "m.npz", tmp_path / "m.json", worlds[0].make_env().P):
        assert bellcab.solve(world).values == approx(right)
    assert bellcab.from_arrays(P, [1, 2, 3]).model.rewards == approx(np.array([[1, 2, 3]] * 2))
    bellcab.save(bellcab.solve(tmp_path / "m.npz"), tmp_path / "saved.npz")
    (tmp_path / "m.npz").unlink()
    assert bellcab.check(tmp_path / "saved.npz").optimal


def test_a_square_p_is_asked_about():
    square, rewards = np.array([[[1, 0], [1, 0]], [[0, 1], [0, 1]]]), [[0, 1], [2, 0]]
    with pytest.raises(InputError, match=r"\(A, S, S\) or \(S, A, S\)"):
        bellcab.from_arrays(square, rewards)
    both = [bellcab.from_arrays(square, rewards, layout=each) for each in ("ass", "sas")]
    assert [bellcab.solve(w, gamma=0.5).values.tolist() for w in both] == [
        approx([8 / 3, 10 / 3]),
        [2, 4],
    ]


def test_a_state_that_is_never_left_and_pays_nothing_is_an_end():
    solved = bellcab.solve(bellcab.from_arrays([[[0.5, 0.5], [0, 1]]], [-1, 0]), gamma=1)
    assert (solved.values.tolist(), solved.expected_return, solved.success_rate) == ([-2, 0], -2, 1)


@pytest.mark.parametrize(
    ("chances", "rewards", "message"),
    [
        (changed(P, (1, 2, 2), 0.6), R, "state 2, action 1: the probabilities add up to 0.9"),
        (changed(P, (1, 2), 0), R, "state 2, action 1: the probabilities add up to 0,"),
        (changed(P, (0, 2), [1.5, -0.5, 0]), R, "state 2, action 0: -0.5 is not a probability"),
        (changed(P, (1, 0, 0), np.nan), R, "state 0, action 1: nan is not a probability"),
        (P, changed(R, (2, 0), np.nan), "state 2, action 0: the reward nan"),
        (P, changed(R, (0, 1), np.inf), "state 0, action 1: the reward inf"),
        (P, changed(R, 1, -np.inf), "state 1 has no action"),
        (P, R.T, "transpose it"),
        (P[0], R, r"P has shape \(3, 3\)"),
        ([[[1], [1, 0]]], R, "rows of equal length"),
        ("P", None, "real numbers"),
        (np.zeros((0, 0, 0)), R, "P has shape"),
    ],
)
def test_arrays_that_are_no_model(chances, rewards, message):
    with pytest.raises(InputError, match=message):
        bellcab.from_arrays(chances, rewards)


def test_states_and_actions_by_name(tmp_path, cli):
    table = {
        "cool": {
            "slow": [[1, "cool", 1, False]],
            "fast": [[0.5, "cool", 2, False], [0.5, "warm", 2, False]],
        },
        "warm": {
            "slow": [[0.5, "cool", 1, False], [0.5, "warm", 1, False]],
            "fast": [[1, "=off", -10, True]],
        },
        "=off": {},
    }
    assert bellcab.solve(table, gamma=0.5).values == approx([3.5, 2.5, 0])
    (tmp_path / "car.json").write_text(json.dumps({"P": table, "start": "warm"}))
    printed = cli("solve", tmp_path / "car.json", "--gamma", "0.5")[1]
    assert "cool     3.5000    fast" in printed and "start value      2.5" in printed
    listed = {
        "P": [[[[1, 0, 1, False]], [[1, 0, 2, False]]]],
        "states": ["on"],
        "actions": ["a", "b"],
    }
    assert [action.name for action in bellcab.load(listed).actions] == ["a", "b"]
    with pytest.raises(InputError, match="state 'on', action 'go' names the state 'of'"):
        bellcab.load({"on": {"go": [[1, "of", 0, True]]}})


def test_the_files_that_people_bring(inputs):
    assert bellcab.solve(inputs / "table-uneven-actions.json").values == approx(
        [100.5, 99.5], abs=0.005
    )
    assert bellcab.solve(inputs / "arrays-P-R.npz").values == approx([99, 100])


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("m.mat", b"MATLAB 5.0 \0"),
        ("m.txt", b"discount: 0.9\nvalues: reward\nstates: 2\nactions: 1\nT: 0 : 0 : 1 1.0\n"),
        ("m.csv", b"state,action,next_state,probability,reward\n0,0,1,1.0,5\n1,0,1,1.0,0\n"),
        ("m.bin", b"\x80\x04K\x01."),
    ],
)
def test_another_format_is_told_which_are_read(name, data, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=r"not read: .* JSON, or P and R in an \.npz"):
        bellcab.load(tmp_path / name)


@given(st.integers(0, 10**6), st.sampled_from([0.5, 0.9, 0.99]), st.booleans(), st.integers(2, 25))
def test_random_models_agree_with_a_linear_program_by_every_route(seed, gamma, ends, n):
    chance = np.random.default_rng(seed)

    def outcomes():
        chances = chance.dirichlet([1] * chance.integers(1, 4))
        return [
            (p, chance.integers(n), chance.normal(), ends and chance.random() < 0.2)
            for p in chances
        ]

    world = bellcab.load(
        [{a: outcomes() for a in chance.choice(4, chance.integers(1, 5))} for _ in range(n)]
    )
    right = linear_program(world.model, gamma)
    assert inexact_policy_iteration(world.model, gamma).values == approx(right, abs=1e-6)
    sweeping = [
        {"method": m, "sweep": s, "theta": 1e-9}
        for m in ("pi", "vi")
        for s in ("in-place", "synchronous")
    ]
    for settings in ({}, *sweeping[: 4 if gamma < 0.99 else 0]):
        solved = bellcab.solve(world, gamma=gamma, **settings)
        assert solved.optimal and solved.values == approx(right, abs=1e-6)


@pytest.mark.parametrize("gamma", [0.9, 0.999])
@pytest.mark.parametrize("family", [*families.SIZES, families.walk])
def test_each_family_against_a_dense_solve(family, gamma):
    """Its policy's own values, which no action betters, are the optimal ones."""
    world = family(250 if family in (families.dense, families.car_rental) else 1100, seed=3)
    solved, model = bellcab.solve(world, gamma=gamma), world.model
    chain = solved.snapshot.pi.chain(model)
    own = np.linalg.solve(
        np.eye(model.n_states) - gamma * chain.transitions.toarray(), chain.rewards
    )
    best = (model.rewards + gamma * model.expected_next(own)).max(axis=0)
    assert solved.values == approx(own, abs=2e-6) and best == approx(own, abs=2e-6)


@pytest.mark.parametrize("gamma", [0.95, 1.0])
def test_a_well_connected_model_with_endings(gamma):
    chance, n = np.random.default_rng(0), 900
    table = [
        [
            [(0.33, s, chance.normal(), False) for s in chance.integers(n, size=3)]
            + [(0.01, 0, 5, True)]
            for _ in range(2)
        ]
        for _ in range(n)
    ]
    model = bellcab.load(table).model
    assert is_well_connected(model.transitions)
    assert not is_well_connected(bellcab.load("city:30x30", is_rainy=True).model.transitions)
    assert bellcab.solve(table, gamma=gamma).values == approx(
        linear_program(model, gamma), abs=1e-6
    )
    chain = uniform_policy(model).chain(model)
    dense = np.linalg.solve(np.eye(n) - gamma * chain.transitions.toarray(), chain.rewards)
    assert policy_values(model, uniform_policy(model), gamma) == approx(dense, abs=1e-9)


@given(st.integers(0, 10**6), st.integers(1, 3))
def test_the_reward_per_step_with_cycles_and_several_loops(seed, outcomes):
    model = families.random_sparse(12, seed, actions=1, outcomes=outcomes).model
    chain = uniform_policy(model).chain(model)
    limit = (np.eye(12) + chain.transitions.toarray()) / 2
    for _ in range(50):
        limit = limit @ limit
        limit /= limit.sum(axis=1, keepdims=True)
    assert reward_per_step(chain, model.start) == approx(
        model.start @ limit @ chain.rewards, rel=1e-4
    )


def test_in_place_in_single_file_is_the_plain_loop():
    model = families.walk(300).model
    values = np.zeros(300)
    for snapshot in list(bellcab.run(families.walk(300), method="vi", rounds=3))[1:]:
        for s in range(300):
            values[s] = max(
                sum(p * (r + 0.99 * values[t]) for p, t, r, _ in model.outcomes(s, a))
                for a in (0, 1)
            )
        assert snapshot.values == approx(values, rel=1e-12)
