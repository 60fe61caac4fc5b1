"""An environment is solved as it really behaves, or refused by name."""

import types

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.envs.toy_text import FrozenLakeEnv
from pytest import approx

import bellcab
from bellcab import InputError


def mean_return(env, policy, episodes=300):
    total = 0.0
    for seed in range(episodes):
        (state, _), over = env.reset(seed=seed), False
        while not over:
            state, reward, done, truncated, _ = env.step(int(policy[state]))
            total, over = total + reward, done or truncated
    return total / episodes


class Doubled(gym.RewardWrapper):
    def reward(self, reward):
        return 2 * reward


@pytest.mark.parametrize(
    "wrap",
    [
        lambda env: wrappers.ClipReward(env, -1, 1),
        lambda env: Doubled(wrappers.ClipReward(env, -1, 1)),
        lambda env: wrappers.ClipReward(Doubled(env), -1, 1),
        lambda env: wrappers.RecordEpisodeStatistics(
            wrappers.TransformReward(env, lambda r: r - 3)
        ),
        lambda env: wrappers.TimeLimit(wrappers.TimeLimit(gym.Wrapper(env), 9), 500),
    ],
)
def test_wrapped_returns_are_those_of_real_episodes(wrap):
    env = wrap(gym.make("Taxi-v4"))
    solved = bellcab.solve(env)
    assert solved.expected_return == approx(mean_return(env, solved.policy), abs=0.7)


class Counting(gym.RewardWrapper):
    calls = 0

    def reward(self, reward):
        self.calls += 1
        return reward + self.calls


class ByState(gym.RewardWrapper):
    def reward(self, reward):
        return reward + (self.unwrapped.s == 9)


class ByTime(gym.RewardWrapper):
    def reward(self, reward):
        return reward * 0.9**self.env._elapsed_steps


class Penalty(gym.Wrapper):
    def step(self, action):
        state, reward, *rest = self.env.step(action)
        return state, reward - 1, *rest


class Shaped(FrozenLakeEnv):
    def step(self, a):
        return super().step((a + 1) % 4)


@pytest.mark.parametrize(
    "wrap",
    [
        *(
            Counting,
            ByState,
            ByTime,
            Penalty,
            wrappers.NormalizeReward,
            wrappers.FlattenObservation,
        ),
        lambda env: wrappers.StickyAction(env, 0.3),
        lambda env: wrappers.TransformAction(env, lambda a: 3 - a, env.action_space),
        lambda env: wrappers.TransformReward(env, lambda r: r * (np.random.random() > 0.01)),
        lambda env: wrappers.TransformReward(env, lambda r: r - (env.unwrapped.lastaction == 0)),
        lambda env: Shaped(),
    ],
)
def test_what_cannot_be_modelled_is_refused_by_name(wrap):
    env = wrap(gym.make("FrozenLake-v1"))
    env.reset(seed=0)
    with pytest.raises(InputError, match=type(env).__name__):
        bellcab.solve(wrappers.TimeLimit(env, 50))
    assert env.unwrapped.s == 0


def test_a_subclass_that_starts_elsewhere():
    class Late(FrozenLakeEnv):
        def reset(self, **options):
            self.s = 14
            return 14, {}

    assert bellcab.solve(Late()).start_value == approx(0.8628374)


def test_taxi_v2_has_its_own_map():
    assert bellcab.solve("Taxi-v2").expected_return == approx(8.4633, abs=5e-5)


def test_gymnasiums_own_arguments():
    desc = gym.make("FrozenLake8x8-v1").unwrapped.desc
    assert bellcab.load("FrozenLake-v1", desc=None, render_mode="human").model.n_states == 16
    assert bellcab.solve(bellcab.load("lake", desc=desc)).start_value == approx(0.41464036)
    assert bellcab.load(desc).model.n_states == 64
    assert bellcab.load("lake", desc=None, map_name=None).model.n_states == 64


@pytest.mark.parametrize(
    "world",
    [gym.make_vec("Taxi-v4", 2), types.SimpleNamespace(unwrapped=None), None, 7, [1, 2], {}],
)
def test_what_is_no_world_is_refused(world):
    with pytest.raises(InputError):
        bellcab.solve(world)
    if world is not None:
        with pytest.raises(InputError):
            bellcab.check(np.zeros(500), world)
