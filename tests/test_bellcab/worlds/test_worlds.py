import json
import sys
import tracemalloc
import types
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import MAPS
from gymnasium.envs.toy_text.taxi import MAP
from gymnasium.utils.env_checker import check_env
from pytest import approx

import bellcab
from bellcab import InputError
from bellcab.worlds.catalog import NAMED, load_world
from bellcab.worlds.spec import WorldSpec
from support.oracles import table_of


def merged(outcomes):
    total = {}
    for p, *rest in outcomes:
        total[tuple(rest)] = total.get(tuple(rest), 0) + p
    return {key: approx(p) for key, p in total.items() if p}


@pytest.mark.parametrize(
    ("rows", "env_id", "options"),
    [
        (MAP, "Taxi-v4", {}),
        (MAP, "Taxi-v4", {"is_rainy": True}),
        (MAP, "Taxi-v4", {"is_rainy": True, "rainy_probability": 0.55}),
        (MAPS["8x8"], "FrozenLake8x8-v1", {}),
        (MAPS["4x4"], "FrozenLake-v1", {"is_slippery": False}),
        (MAPS["4x4"], "FrozenLake-v1", {"success_rate": 0.7, "reward_schedule": (5, -2, -1)}),
    ],
)
def test_our_builders_equal_gymnasiums_tables(rows, env_id, options):
    ours, theirs = bellcab.load(rows, **options), gymnasium.make(env_id, **options).unwrapped
    assert ours.model.start == approx(theirs.initial_state_distrib)
    for state, actions in table_of(ours).items():
        for action, outcomes in actions.items():
            assert merged(outcomes) == merged(theirs.P[state][action])


@pytest.mark.parametrize(
    ("name", "options"),
    [("grid", {}), ("grid-4x3", {}), ("city:4x3", {"is_rainy": True, "fickle_passenger": True})],
)
def test_our_worlds_are_real_environments(name, options):
    env = bellcab.load(name, **options).make_env()
    with warnings.catch_warnings(action="ignore"):
        check_env(env, skip_render_check=True)
    assert bellcab.load(env).model.n_states == len(env.P)


@pytest.mark.parametrize("name", NAMED)
def test_the_catalog_tells_the_truth(name):
    world = bellcab.load(name)
    assert (world.model.n_states, world.gamma) == (NAMED[name].states, NAMED[name].gamma)


@pytest.mark.parametrize("seed", range(5))
def test_cities_are_connected_and_repeatable(seed):
    solved = bellcab.solve("city:9x2:6", seed=seed)
    assert solved.success_rate == 1
    assert np.array_equal(solved.values, bellcab.solve("city:9x2:6", seed=seed).values)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Taxi-v3", "Taxi-v4"),
        ("FrozenLake-v0", "FrozenLake-v1"),
        ("CliffWalking-v0", "CliffWalking-v1"),
    ],
)
def test_retired_ids_open_the_current_world_and_say_so(old, new):
    world = bellcab.load(old)
    assert world.title == new and old in world.notes[0] and new in world.notes[0]


def test_an_environment_as_gym_make_returns_it():
    world = bellcab.load(gymnasium.make("Taxi-v4", fickle_passenger=True, max_episode_steps=50))
    assert (world.model.n_states, world.time_limit, world.gamma) == (1000, 50, 0.95)


def test_lake_options():
    assert bellcab.load("lake", map_name="8x8").model.n_states == 64
    assert bellcab.load("lake", map_name="none").model.n_states == 64
    assert bellcab.solve(bellcab.load("lake", desc="SF/FG", is_slippery="False")).values[0] == 0.99
    assert bellcab.load("lake", max_episode_steps="none").time_limit is None
    assert "does nothing" in bellcab.load("taxi", rainy_probability=0.5).notes[0]


class Coin(gymnasium.Env):
    observation_space, action_space = gymnasium.spaces.Discrete(2), gymnasium.spaces.Discrete(1)

    def __init__(self, prize=1):
        self.P = {0: {0: [(1.0, 1, prize, True)]}, 1: {0: [(1.0, 1, 0, True)]}}

    def reset(self, *, seed=None, options=None):
        return 0, {}


def test_an_environment_from_a_module_only_if_the_user_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "coins", types.ModuleType("coins"))
    monkeypatch.setitem(
        gymnasium.registry, "Coin-v0", gymnasium.envs.registration.EnvSpec("Coin-v0", Coin)
    )
    assert bellcab.solve(bellcab.load("coins:Coin-v0", prize="7")).start_value == 7
    with pytest.raises(InputError, match="would import code"):
        load_world(WorldSpec("coins:Coin-v0"))


def test_a_table_saved_as_json(tmp_path):
    path = tmp_path / "lake.json"
    path.write_text(json.dumps(gymnasium.make("FrozenLake-v1").unwrapped.P))
    assert bellcab.solve(bellcab.load(path, start=0)).start_value == approx(0.54202593)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (
            [[[[1, 0, 0, True]], [[0.5, 0, 0, True]]]],
            "state 0, action 1: the probabilities add up to 0.5",
        ),
        ([[[[1, 3, 0, True]]]], "no next state 3"),
        ([[[[1, 0, 0]]]], "state 0, action 0 must list"),
        ([[[]]], "no state has any action"),
        ([[[[1.5, 0, 0, True], [-0.5, 0, 0, True]]]], "-0.5 is not a probability"),
        ([[[[1, 0, float("nan"), True]]]], "reward nan"),
        ({"0": {"0": [[1, 0, 0, True]]}, "2": {}}, "no state 1"),
    ],
)
def test_bad_tables_are_refused_by_place(tmp_path, table, message):
    (tmp_path / "p.json").write_text(json.dumps(table))
    with pytest.raises(InputError, match=message):
        bellcab.load(tmp_path / "p.json")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("Blackjack-v1", {}, "no table of transitions"),
        ("CartPole-v1", {}, "continuous"),
        ("taxxi", {}, "no world, file or Gymnasium id"),
        ("missing.txt", {}, "no file"),
        ("lake", {"success_rate": 1.5}, "from 0 to 1"),
        ("lake", {"desc": "SX/FG"}, "'X'"),
        ("taxi", {"rain": True}, "is_rainy"),
        ("city:1x1", {}, "no room"),
        ("city:5x5:27", {}, "2 to 26"),
    ],
)
def test_refusals(name, options, message):
    with pytest.raises(InputError, match=message):
        bellcab.load(name, **options)


@pytest.mark.parametrize("name", ["city:99999x99999", "city:317x316", "city:60x60:26"])
def test_too_many_states_are_refused_before_anything_large_is_allocated(name):
    tracemalloc.start()
    with pytest.raises(InputError, match="limit is 2,000,000"):
        bellcab.load(name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
