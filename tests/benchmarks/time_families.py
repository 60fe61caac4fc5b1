"""`--method exact` against QuantEcon at its best, on other kinds of model than cities and lakes."""

from statistics import geometric_mean

import numpy as np
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from quantecon.markov import DiscreteDP
from time_solvers import WITHIN, by_state_with_an_end
from timing import fastest, ms

import bellcab
from bellcab.exact.linear import is_narrow
from bellcab.exact.solver import solve_exactly
from support.families import (
    SIZES,
    dense,
    forest,
    inventory,
    maze,
    queues,
    random_sparse,
    unequal_exits,
    walk,
)
from support.oracles import plain_sweep, table_of

GAMMAS = (0.9, 0.99, 0.999)
SEED = 7  # not the one that the solver was tuned on


def rows():
    ratios = []
    for family, sizes in SIZES.items():
        for size in sizes:
            world = family(size, SEED)
            found = [compared(world.model.prepare(), gamma) for gamma in GAMMAS]
            ratios += [theirs / ours for ours, theirs, _ in found if theirs > 0.002]
            cells = [f"**{theirs / ours:.1f}×** ({ms(ours)})" for ours, theirs, _ in found]
            whole, solved = fastest(lambda world=world: bellcab.solve(world), repeats=1)
            name = f"{family.__name__.replace('_', ' ')}, {world.model.n_states:,} states"
            yield name, ", ".join(cells) + f"; the rest {ms(whole - solved.seconds)}", "1×"
    yield (
        "all of those",
        f"geometric mean **{geometric_mean(ratios):.1f}×**, least {min(ratios):.1f}×",
        "2×",
    )
    yield scaling()
    yield from on_a_walk()


def compared(model, gamma):
    """Our time, QuantEcon's least, and the setting that gave it."""
    ours, found = fastest(lambda: solve_exactly(model, gamma), repeats=7, budget=1)
    dp = peer(model, gamma)
    truth = np.append(found.values, [0] * (dp.num_states - model.n_states))
    change = dp.bellman_operator(truth) - truth  # by its own operator, and MacQueen's bounds
    assert np.abs(change).max() <= 2 * WITHIN * (1 - gamma) + 1e-14 * np.abs(truth).max()

    best = (np.inf, "")
    for method, k in [*(("mpi", k) for k in (20, 5, 80, 320)), ("pi", 0)]:
        if method == "pi" and not worth_trying(model):
            continue
        for slack in (100, 1) if k else (1,):

            def solve(method=method, k=k, slack=slack):
                return dp.solve(
                    method, epsilon=2 * WITHIN * slack, max_iter=10**5 if k else 60, k=k
                ).v

            seconds, values = fastest(solve, repeats=5, budget=0.2)
            if np.abs(values - truth).max() <= 2 * WITHIN:
                best = min(best, (seconds, f"{method} {k}"))
                break
    return ours, *best


def worth_trying(model):
    """Its policy iteration solves by LU, which takes minutes on a large random model or grid."""
    return model.n_states <= 2_500 or is_narrow(model.transitions[: model.n_states])


def peer(model, gamma):
    """Dense if we are; and unless episodes end, with no extra state, which spoils its bounds."""
    if model.ending.any():
        transitions, rewards, states, actions = by_state_with_an_end(model)
    else:
        states, actions = np.nonzero(model.available.T)
        transitions = model.moves[actions * model.n_states + states]
        rewards = model.rewards[actions, states]
    return DiscreteDP(rewards, transitions, gamma, states, actions)


def scaling():
    """Whole solves, with the verdict and the figures."""
    sizes = {random_sparse: 30_000, forest: 100_000, queues: 20_000, inventory: 3_000, dense: 500}
    sizes |= {maze: 100_000, unequal_exits: 100_000, lake: 49_000}
    ratios = []
    for family, size in sizes.items():
        factor = 10**0.5 if family is dense else 10  # ten times the entries
        small, large = (family(round(n), SEED) for n in (size, size * factor))
        times = [
            fastest(lambda world=world: bellcab.solve(world), 2)[0] for world in (small, large)
        ]
        ratios.append(f"{family.__name__.replace('_', ' ')} {times[1] / times[0]:.0f}×")
    return "ten times the states", ", ".join(ratios), "15×"


def lake(n, seed):
    return bellcab.load(generate_random_map(round(n**0.5), 0.9, seed=seed))


def on_a_walk():
    world = walk(2_000)
    table = table_of(world)
    theirs, _ = fastest(
        lambda: [plain_sweep(table, np.zeros(2_000), 0.99, True) for _ in range(50)], 2
    )
    ours, _ = fastest(lambda: list(bellcab.run(world, method="vi", rounds=50)))
    yield (
        "value iteration in place, 2,000-state walk",
        f"**{theirs / ours:.1f}×** a plain loop",
        "1×",
    )
    times = []
    for world in (bellcab.load("taxi"), walk(2_000), walk(50_000), random_sparse(50_000)):
        noise = np.random.default_rng(0).random(world.model.n_states)
        times.append(
            ms(fastest(lambda noise=noise, world=world: bellcab.check(noise, world), 2)[0])
        )
    yield (
        "`check` of noise: Taxi; walks of 2,000 and 50,000; random, 50,000",
        ", ".join(times),
        "0.3 s; 3 s",
    )
