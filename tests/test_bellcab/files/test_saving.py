"""A saved table carries its world, and saving loses nothing."""

import json
import os
import sys

import gymnasium as gym
import numpy as np
import pandas as pd
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import bellcab
from bellcab import InputError
from bellcab.worlds import identity
from support.oracles import maps, tables

SUFFIXES = [".npz", ".csv", ".json"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="modes and symlinks")


def edited():
    env = gym.make("FrozenLake-v1")
    env.unwrapped.P[0][1] = [(1.0, 15, 0.9, True)]
    return env


def assert_round_trip(solved, path, world=None):
    bellcab.save(solved, path)
    report = bellcab.check(path, world)
    assert (report.optimal, report.values_right, report.findings) == (True, True, ())
    assert (report.expected_return, report.success_rate) == approx(
        (solved.expected_return, solved.success_rate), nan_ok=True
    )
    assert not any("made" in note for note in report.notes)


WAYS = {
    "rain": lambda: gym.make("Taxi-v4", is_rainy=True, rainy_probability=0.6),
    "fickle": lambda: gym.make("Taxi-v4", fickle_passenger=True),
    "desc": lambda: gym.make("FrozenLake-v1", desc=["SFH", "FFG"], reward_schedule=(5, -1, 0)),
    "random": lambda: gym.make("FrozenLake-v1", map_name=None),
    "limit": lambda: gym.make("FrozenLake8x8-v1", max_episode_steps=30),
    "unwrapped": lambda: gym.make("FrozenLake-v1").unwrapped,
    "class": lambda: FrozenLakeEnv(success_rate=0.7),
    "edited": edited,
    "clipped": lambda: gym.wrappers.ClipReward(gym.make("Taxi-v4"), -1, 1),
    "other id": lambda: "CliffWalkingSlippery-v1",
    "old taxi": lambda: "Taxi-v2",
    "ours": lambda: bellcab.load("grid-4x3").make_env(),
    "inline": lambda: generate_random_map(60, seed=0),
    "long desc": lambda: bellcab.load("lake", desc=generate_random_map(50, seed=0)),
    "seeded lake": lambda: bellcab.load("lake", map_name=None, seed=4),
}


@pytest.mark.parametrize("way", WAYS)
def test_any_way_of_loading_a_world_is_read_back(tmp_path, way):
    source = WAYS[way]()
    solved = bellcab.solve(source)
    for suffix in SUFFIXES:
        assert_round_trip(solved, tmp_path / f"out{suffix}")
    assert_round_trip(solved, tmp_path / "out.npz", source)


@given(
    maps() | tables().map(lambda t: (json.dumps(t, default=int) + "\n", {})),
    st.sampled_from(SUFFIXES),
    st.booleans(),
)
def test_random_worlds_are_read_back(tmp_path, drawn, suffix, as_env):
    world = bellcab.load(drawn[0], **drawn[1], max_episode_steps=30)
    assert_round_trip(bellcab.solve(world.make_env() if as_env else world), tmp_path / f"o{suffix}")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_map_that_was_edited_since_and_no_folder_names(tmp_path, suffix):
    (path := tmp_path / "pond.txt").write_text("SFF\nFHG\n")
    solved = bellcab.solve(path)
    bellcab.save(solved, out := tmp_path / f"out{suffix}")
    path.write_text("SFG\nFHF\n")
    assert bellcab.check(out).expected_return == solved.expected_return
    assert "earlier map" in " ".join(bellcab.check(out, path).notes)
    saved = str(dict(np.load(out))) if suffix == ".npz" else out.read_text()
    assert tmp_path.name not in saved and "pond.txt" in saved


def test_a_csv_may_be_sorted_and_saved_again(tmp_path):
    bellcab.save(bellcab.solve(generate_random_map(70, seed=0)), path := tmp_path / "out.csv")
    frame = pd.read_csv(path, float_precision="round_trip").sort_values("value")
    frame.to_csv(path, sep=";", decimal=",", index=False)
    assert bellcab.check(path).optimal and frame["map"].str.len().max() < 2100


def test_a_world_too_large_to_carry_is_known_by_its_fingerprint(tmp_path, monkeypatch):
    monkeypatch.setattr(identity, "MOST_OUTCOMES", 10)
    assert_round_trip(bellcab.solve(edited()), tmp_path / "out.npz", edited())
    with pytest.raises(InputError, match="give the world"):
        bellcab.check(tmp_path / "out.npz")


def test_a_named_city_takes_the_files_seed(tmp_path):
    assert_round_trip(bellcab.solve("city:6x6", seed=3), tmp_path / "out.npz", "city:6x6")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_files_of_format_2_stay_readable(inputs, suffix):
    report = bellcab.check(inputs / f"saved-format-2{suffix}")
    assert (report.optimal, report.gamma, report.world.title) == (True, 0.9, "my pond.txt")
    assert report.values[0] == approx(2 * 0.9**2)


def test_the_worlds_own_file_is_never_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lake.csv").write_text("S,G\n")
    solved = bellcab.solve("lake.csv")
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(InputError, match="the world itself"):
        bellcab.save(solved, tmp_path / "lake.csv")
    assert (tmp_path / "lake.csv").read_text() == "S,G\n"


@posix
def test_out_keeps_the_mode_and_writes_through_a_symlink(cli, tmp_path):
    (real := tmp_path / "real.json").touch(mode=0o640)
    (link := tmp_path / "link.json").symlink_to(real)
    assert cli("solve", "lake", "--out", link)[0] == 0
    assert (
        link.is_symlink() and real.stat().st_mode & 0o777 == 0o640 and bellcab.check(real).optimal
    )


@posix
@pytest.mark.parametrize("command", ["solve", "compare"])
def test_a_symlink_loop_is_one_line(cli, tmp_path, command):
    os.symlink("loop.csv", tmp_path / "loop.csv")  # noqa: PTH211
    status, _, err = cli(command, "lake", "--out", tmp_path / "loop.csv")
    assert status == 2 and "symbolic links" in err
