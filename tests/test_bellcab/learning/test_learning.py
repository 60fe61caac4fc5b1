"""The learners against the textbook's loops, Gymnasium's own steps and the reference figures."""

import json
import pickle
from collections import Counter, defaultdict

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pytest import approx

import bellcab
from bellcab.learning import rules
from bellcab.runs.history import History
from bellcab.runs.scenario import problem_for
from bellcab.solving.settings import SolverSettings

LEARNERS = ["q-learning", "sarsa", "monte-carlo", "dyna-q"]


def history_of(world, **given):
    problem = problem_for(world, SolverSettings.parse(given))
    return History(problem, problem.method.start(problem))


def textbook(method, episodes, shape, alpha, gamma, draws):
    """An episode is a list of (S, A, R, S', A', terminated)."""
    Q, returns, model = np.zeros(shape), defaultdict(list), {}
    for episode in episodes:
        for S, A, R, S2, A2, terminated in episode:
            if method == "sarsa":
                Q[S, A] += alpha * (R + gamma * Q[S2, A2] * (not terminated) - Q[S, A])
            elif method != "monte-carlo":
                Q[S, A] += alpha * (R + gamma * Q[S2].max() * (not terminated) - Q[S, A])
                model[S, A] = R, S2, terminated
                for u in next(draws) if method == "dyna-q" else ():
                    (s, a), (r, s2, end) = list(model.items())[int(u * len(model))]
                    Q[s, a] += alpha * (r + gamma * Q[s2].max() * (not end) - Q[s, a])
        G = Q[S2, A2] * (not terminated)
        for t in reversed(range(len(episode)) if method == "monte-carlo" else ()):
            S, A, R, *_ = episode[t]
            G = gamma * G + R
            if (S, A) not in [step[:2] for step in episode[:t]]:
                returns[S, A].append(G)
                Q[S, A] = np.mean(returns[S, A])
    return Q


@given(st.sampled_from(LEARNERS), st.integers(0, 99))
def test_each_rule_on_steps_that_were_recorded_in_gymnasium(method, seed):
    env, chance, episodes = (
        gym.make("FrozenLake-v1", max_episode_steps=6, reward_schedule=(5, -2, -1)),
        np.random.default_rng(seed),
        [],
    )
    for n in range(25):
        (S, _), A, over = env.reset(seed=seed + n), int(chance.integers(4)), False
        episodes.append([])
        while not over:
            S2, R, terminated, truncated, _ = env.step(A)
            episodes[-1].append((S, A, R, S2, A2 := int(chance.integers(4)), terminated))
            S, A, over = S2, A2, terminated or truncated
    draws, alpha = chance.random((200, 5)).tolist(), 0.3 * (method != "monte-carlo")
    kind = dict(
        zip(LEARNERS, (rules.QLearning, rules.Sarsa, rules.MonteCarlo, rules.DynaQ), strict=True)
    )
    rule = kind[method](np.zeros((16, 4)).tolist(), alpha, 0.9)
    rule.draws = iter(draws).__next__
    for episode in episodes:
        for S, A, R, S2, A2, terminated in episode:
            rule.update(S, A, R, None if terminated else S2, A2)
        rule.end_episode(None if terminated else S2, A2)
    assert np.array(rule.q) == approx(textbook(method, episodes, (16, 4), alpha, 0.9, iter(draws)))


@pytest.mark.parametrize("method", ["q-learning", "sarsa"])
def test_a_real_run_is_the_textbooks_and_bootstraps_at_a_time_out(method):
    history = history_of(
        bellcab.load("taxi-rain", max_episode_steps=30), method=method, episodes=30, alpha=0.4
    )
    Q, bootstrapped = np.zeros((500, 6)), 0
    while history.forward():
        learned, step = history.now.experience, history.now.experience.update
        allowed = Q[step.next_state] if method == "sarsa" else [Q[step.next_state].max()]
        assert step.ahead is None if step.reward == 20 else step.ahead in allowed
        assert step.exploring or step.old >= Q[step.state].max() or method == "sarsa"
        Q[step.state, step.action] += 0.4 * (step.reward + 0.95 * (step.ahead or 0) - step.old)
        bootstrapped += learned.over and step.ahead is not None
    assert approx(Q) == history.now.q.T and bootstrapped > 20


@pytest.mark.parametrize("options", [{"is_rainy": True}, {"fickle_passenger": True}])
def test_sampled_steps_have_gymnasiums_frequencies(options, monkeypatch):
    def kind(state, action, reward, after):
        moved = divmod(after // 20, 5)[0] - state // 100, after // 20 % 5 - state // 20 % 5
        return (action, reward, moved) if after % 4 == state % 4 else "changed their mind"

    ours, theirs, update = Counter(), Counter(), rules.QLearning.update

    def counting(self, s, a, r, s2, a2):
        ours[kind(s, a, r, s if s2 is None else s2)] += 1
        update(self, s, a, r, s2, a2)

    monkeypatch.setattr(rules.QLearning, "update", counting)
    solved = bellcab.solve(
        bellcab.load("taxi", **options), method="q-learning", epsilon=1, episodes=600
    )
    env, chance = gym.make("Taxi-v4", **options), np.random.default_rng(0)
    state, _ = env.reset(seed=0)
    for action in chance.integers(6, size=solved.steps).tolist():
        after, reward, *over, _ = env.step(action)
        theirs[kind(state, action, reward, state if over[0] else after)] += 1
        state = env.reset()[0] if any(over) else after
    assert ours.keys() == theirs.keys() and ("changed their mind" in ours) == (
        "is_rainy" not in options
    )
    assert all(abs(ours[k] - theirs[k]) < 6 * theirs[k] ** 0.5 + 0.04 * theirs[k] for k in theirs)
    assert np.array_equal(solved.q[:500], solved.q[-500:]), "it cannot see whether they may"


@given(st.sampled_from(LEARNERS), st.lists(st.integers(0, 5000), min_size=1, max_size=6))
@example("sarsa", [4796])  # past the end
def test_a_seed_gives_the_same_numbers_after_any_rewinding(method, moments):
    given = {"method": method, "episodes": 700, "seed": 4}
    history, direct = (history_of(bellcab.load("lake"), **given) for _ in range(2))
    for index in moments:
        history.go_to(index)
        history.leap(index + 1)
    direct.leap(history.now.index)
    assert np.array_equal(history.now.q, direct.now.q)
    assert history.now.experience[4:] == direct.now.experience[4:]
    history.leap()
    solved = bellcab.solve("lake", **given)
    assert np.array_equal(history.now.q.T, solved.q)
    assert np.array_equal(history.now.experience.returns, solved.returns)


@pytest.mark.parametrize("seed", [None, 1, 2])
def test_with_no_options_q_learning_ends_optimal_on_taxi(seed):
    solved = bellcab.solve(method="q-learning", seed=seed)
    assert solved.optimal and solved.expected_return == approx(7.93)
    assert bellcab.check(solved.q, "taxi", gamma=0.95).optimal_starts == 300


def test_the_cliffs_figures():
    cliff, settings = (
        bellcab.load("cliff"),
        {"gamma": 1, "epsilon": 0.1, "alpha": 0.5, "episodes": 500},
    )
    q, sarsa = (
        [bellcab.solve(cliff, method=m, seed=s, **settings) for s in range(50)]
        for m in LEARNERS[:2]
    )
    means = [np.mean([each.returns[-100:] for each in runs]) for runs in (q, sarsa)]
    assert means == approx([-49, -28], abs=3) and {each.expected_return for each in q} == {-13}
    routes = Counter(each.expected_return for each in sarsa)
    assert routes[-17] > 22 and 5 < routes[-np.inf] < 25 and -13 not in routes


def test_the_best_soft_policy_is_what_sarsa_is_graded_against(cli, tmp_path):
    soft = bellcab.solve("cliff", gamma=1, epsilon=0.1)
    assert soft.start_value == approx(-20.7077, abs=1e-4) and "worth -15." in soft.notes[0]
    model = soft.world.model
    ahead = 0.9 * soft.q.max(axis=1) + 0.1 * soft.q.mean(axis=1)
    assert approx(model.rewards + model.expected_next(ahead)) == soft.q.T, "SARSA's fixed point"
    np.save(tmp_path / "q.npy", soft.q)
    arguments = "check", tmp_path / "q.npy", "cliff", "--gamma", "1"
    assert (
        cli(*arguments)[0] == 1 and "Q-values are right" in cli(*arguments, "--epsilon", "0.1")[1]
    )
    bold = bellcab.check(bellcab.solve("cliff", gamma=1).q, "cliff", gamma=1, epsilon=0.1)
    assert not bold.optimal and bold.expected_return == approx(-45.8033, abs=1e-4)


@pytest.mark.parametrize("method", LEARNERS)
@pytest.mark.parametrize("world", ["gambler", "grid-ab", "S . # 1\n. . # .\n"])
def test_missing_actions_and_episodes_that_would_never_end(method, world):
    solved = bellcab.solve(world, method=method, episodes=20)
    assert np.isfinite(solved.returns).all() and solved.steps <= 20_000 and solved.episodes == 20
    assert solved.world.model.available[solved.policy, np.arange(len(solved.policy))].all()
    assert np.array_equal(pickle.loads(pickle.dumps(solved)).q, solved.q)


def test_the_commands(cli):
    printed = json.loads(cli("solve", "lake", "--method", "SARSA", "--episodes", "30", "--json")[1])
    assert (printed["episodes"], len(printed["returns"]), len(printed["q"])) == (30, 30, 16)
    assert printed["steps"] == list(bellcab.run("lake", method="sarsa", episodes=30))[-1].index
    runs = json.loads(cli("compare", "grid-goal", "--runs", "2", "--episodes", "200", "--json")[1])[
        "runs"
    ]
    assert [run["method"] for run in runs] == [*LEARNERS, "vi"] and runs[0]["optimal_runs"] == 2
    each = [
        bellcab.solve("grid-goal", method="sarsa", episodes=200, seed=seed).steps for seed in (0, 1)
    ]
    assert runs[1]["steps"] == round(np.mean(each))
    for arguments, message in (
        ("--method pi --alpha 0.1", "alpha is for a learner"),
        ("--method sarsa --epsilon 2", "epsilon must be a number from 0 to 1"),
        ("--method exact --epsilon 1:0.1", "decaying epsilon is for a learner"),
        ("--method sarsa --episodes 0", "from 1 to 10,000,000"),
        ("city:100x100 --method sarsa", "up to 100,000 states"),
    ):
        status, _, error = cli("solve", *arguments.split())
        assert status == 2 and message in error
