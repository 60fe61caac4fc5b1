"""`--method exact` against QuantEcon and mdplib, and the textbook run against a plain loop."""

from collections import deque

import gymnasium
import numpy as np
import scipy.sparse
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from mdp._core import _mdp_core
from quantecon.markov import DiscreteDP
from timing import fastest, ms

import bellcab
from bellcab.exact.solver import solve_exactly
from support.oracles import plain_q, plain_sweep, table_of

GAMMA, WITHIN = 0.99, 1e-6
SEED = 11  # not the cities that the solver was tuned on


def rows():
    for city in ("city:50x50", "city:100x100:8"):
        yield against_peers("dry city", bellcab.load(city, seed=SEED), "8×")
        for on_course in (0.95, 0.8, 0.6):
            world = bellcab.load(city, seed=SEED, is_rainy=True, rainy_probability=on_course)
            yield against_peers(f"city, slip {1 - on_course:.2g}", world, "2×")
    for ice in (0.8, 0.95):
        world = bellcab.load(generate_random_map(200, ice, seed=SEED))
        yield against_peers(f"slippery lake, {1 - ice:.0%} holes", world, "1×")
    yield against_a_plain_loop()
    yield against_the_usual_learner()


def against_peers(name, world, target):
    model = world.model.prepare()
    transitions, rewards, states, actions = by_state_with_an_end(model)
    dp = DiscreteDP(rewards, transitions, GAMMA, states, actions)
    ours, found = fastest(lambda: solve_exactly(model, GAMMA), repeats=9)
    truth = np.append(found.values, 0)
    while np.abs((after := dp.bellman_operator(truth)) - truth).max() > 1e-11:
        truth = after  # the peer's own operator, to well beyond the accuracy that is asked for
    assert np.abs(found.values - truth[:-1]).max() <= WITHIN

    entries = transitions.tocoo()
    row = entries.row
    table = np.column_stack([states[row], actions[row], entries.col, entries.data, rewards[row]])
    index, zeros = _mdp_core.build_transition_index(table), [0.0] * len(truth)

    def quantecon(method, k):
        return lambda slack: dp.solve(method, epsilon=2 * WITHIN * slack, max_iter=10**5, k=k).v

    def mdplib(slack):
        tolerance = WITHIN * (1 - GAMMA) * slack
        return _mdp_core.vigs_cpp(table, index, len(truth), GAMMA, tolerance, zeros, 10**5, 1)[
            "value"
        ]

    peers = {"mdplib Gauss-Seidel": mdplib, "QuantEcon VI": quantecon("vi", 0)}
    # Where every step is certain, modified policy iteration is several times slower still.
    for k in () if model.deterministic and model.n_states > 10**5 else (5, 10, 20, 40):
        peers[f"QuantEcon MPI, k = {k}"] = quantecon("mpi", k)
    theirs, peer = min((at_its_loosest(solve, truth), name) for name, solve in peers.items())
    measured = f"**{theirs / ours:.1f}×**: {ms(ours)} against {ms(theirs)} ({peer})"
    return f"exact, {name}, {model.n_states:,} states", measured, target


def at_its_loosest(solve, truth):
    """A peer's time at the loosest tolerance with which it is still accurate enough."""
    for slack in (100, 10, 1):
        seconds, values = fastest(lambda slack=slack: solve(slack), repeats=3, budget=1)
        if np.abs(values - truth).max() <= WITHIN:
            return seconds
    return np.inf


def by_state_with_an_end(model):
    """The peers know no endings, so these lead to one more state, in which nothing happens."""
    n, actions = model.n_states, model.n_actions
    order = (np.arange(n)[:, None] + np.arange(actions) * n).ravel()
    ending = scipy.sparse.csr_array(model.ending.reshape(-1, 1))
    last = scipy.sparse.csr_array(([1.0], ([0], [n])), shape=(1, n + 1))
    rest = scipy.sparse.hstack([model.transitions, ending], format="csr")[order]
    transitions = scipy.sparse.vstack([rest, last], format="csr")
    return (
        transitions,
        np.append(model.rewards.take(order), 0),
        *np.divmod(np.arange(n * actions + 1), actions),
    )


def against_a_plain_loop():
    taxi = bellcab.load("taxi")
    table = table_of(taxi)

    def textbook():
        values, policy, sweeps = np.zeros(500), np.full((500, 6), 1 / 6), 0
        while True:
            delta = 1
            while delta >= 1e-5:
                old, values = values, plain_sweep(table, values, 0.95, True, policy)
                delta, sweeps = np.abs(values - old).max(), sweeps + 1
            q = np.array([plain_q(table, values, 0.95, state) for state in table])
            old, policy = policy, np.eye(6)[q.argmax(axis=1)]
            if np.array_equal(old, policy):
                return sweeps

    theirs, sweeps = fastest(textbook, repeats=3)
    ours, [last] = fastest(lambda: deque(bellcab.run(taxi), maxlen=1), repeats=20)
    assert sweeps == last.sweeps == 492
    return (
        "Taxi, the 492-sweep run",
        f"**{theirs / ours:.0f}×**: {ms(ours)} against {ms(theirs)} (a plain loop)",
        "40×",
    )


def against_the_usual_learner():
    def usual(steps=50_000):
        env, q, chance = gymnasium.make("Taxi-v4"), np.zeros((500, 6)), np.random.default_rng(0)
        state, _ = env.reset(seed=0)
        for _ in range(steps):
            action = env.action_space.sample() if chance.random() < 0.5 else np.argmax(q[state])
            after, reward, done, truncated, _ = env.step(action)
            q[state, action] += 0.5 * (
                reward + 0.95 * np.max(q[after]) * (not done) - q[state, action]
            )
            state = env.reset()[0] if done or truncated else after
        return steps

    (theirs, steps), (ours, solved) = (
        fastest(usual, 3),
        fastest(lambda: bellcab.solve(method="q-learning"), 3),
    )
    theirs, ours = 1e6 * theirs / steps, 1e6 * ours / solved.steps
    return (
        "Q-learning on Taxi, through `solve`",
        f"**{theirs / ours:.0f}×**: {ours:.2f} µs a step against {theirs:.1f} (`env.step`)",
        "12×",
    )
