import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import bellcab
from bellcab.exact.evaluation import prospects
from bellcab.exact.optimum import Optimum
from bellcab.game.episode import Agent, End, Episode, Tally
from bellcab.game.match import Match
from bellcab.mdp.policy import Deterministic


def fewest_steps(table, start):
    """Breadth first through Gymnasium's own table."""
    frontier, steps = {start}, 1
    while not any(o[3] for s in frontier for outcomes in table[s].values() for o in outcomes):
        frontier = {o[1] for s in frontier for outcomes in table[s].values() for o in outcomes}
        steps += 1
    return steps


def test_the_agent_delivers_all_300_fares_in_the_fewest_steps(taxi):
    env, agent = taxi.make_env(), Agent(taxi, bellcab.solve(taxi, method="pi").snapshot.pi)
    starts = np.flatnonzero(env.unwrapped.initial_state_distrib)
    assert type(env.unwrapped).__name__ == "TaxiEnv" and len(starts) == 300
    for start in starts.tolist():
        route = agent.play(Episode(taxi, env, 0, start))
        assert route.end is End.SUCCESS
        assert len(route.moves) == fewest_steps(env.unwrapped.P, start)


def test_the_first_episode_is_gymnasiums_reset(taxi):
    assert Episode(taxi, taxi.make_env(), seed=42).state == 386


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("taxi", {"fickle_passenger": True, "fickle_probability": 0.7, "is_rainy": True}),
        ("city:4x4", {"fickle_passenger": True}),
        ("lake", {}),
        ("cliff", {"is_slippery": True}),
        ("grid-4x3", {}),
    ],
)
def test_played_episodes_average_to_the_exact_prediction(name, options):
    world = bellcab.load(name, **options)
    solved, env = bellcab.solve(world), world.make_env()
    agent = Agent(world, solved.snapshot.pi)
    routes = [agent.play(Episode(world, env, seed)) for seed in range(600)]
    returns = [route.total for route in routes]
    assert np.mean(returns) == approx(solved.expected_return, abs=4 * np.std(returns) / 600**0.5)
    assert np.mean([r.end is End.SUCCESS for r in routes]) == approx(solved.success_rate, abs=0.06)


def test_an_agent_that_cannot_finish_is_stopped_and_tallied_as_gymnasium_would(taxi):
    policy = Deterministic(np.where(np.arange(500) < 100, 0, 1))  # south from the top row, or north
    agent, episode = Agent(taxi, policy), Episode(taxi, taxi.make_env(), 0, 228)
    route = agent.play(episode)
    assert (route.end, route.loop) == (End.LOOP, [128, 28])
    tally = Tally().plus(route.end, agent.full_return(episode))
    assert tally[:4] == (1, prospects(taxi.model, policy, 200).expected_return, 0, 1)


def new_match(world, seed, start=None):
    optimum = Optimum(world.model, world.gamma)
    return Match(world, optimum, Agent(world, optimum.policy), world.make_env(), seed, start)


def test_the_reference_detour(taxi):
    match = new_match(taxi, 0, 328)
    for action in (1, 2, 3):
        match.move(action)
    while not match.episode.end:
        match.move(match.optimum.policy.sure_action(match.episode.state))
    assert (match.episode.route.total, match.agents.total, len(match.agents.moves)) == (9, 11, 10)
    assert (match.verdict.mistakes, match.verdict.worst) == (1, 1)
    assert match.verdict.cost * taxi.gamma == approx(2.458, abs=1e-3)


WORLDS = [bellcab.load(name, max_episode_steps=25) for name in ("taxi-rain", "lake", "grid-4x3")]


@given(st.sampled_from(WORLDS), st.integers(0, 99), st.lists(st.integers(0, 3), max_size=25))
def test_a_return_is_the_value_less_mistakes_plus_luck(world, seed, actions):
    match = new_match(world, seed)
    for action in actions:
        match.move(action)
    before = match.episode.route
    match.take_back(2)
    for move in before.moves[-2:]:
        match.move(move.action)
    assert match.episode.route == before, "undoing must not draw the luck again"
    while not match.episode.end:
        match.move(match.optimum.policy.sure_action(match.episode.state))
    route, values, gamma = match.episode.route, match.optimum.values, world.gamma
    earned = sum(gamma**t * move.reward for t, move in enumerate(route.moves))
    left = gamma ** len(route.moves) * values[route.state] * (route.end is End.TIME_OUT)
    judged = sum(gamma**t * (each.luck - each.cost) for t, each in enumerate(match.judgements))
    assert earned + left == approx(values[route.start] + judged, abs=1e-9)
