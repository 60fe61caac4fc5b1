"""Kinds of model to solve, each at any size. The benchmark and the tests share them."""

import numpy as np
import scipy

import bellcab


def from_outcomes(after, chances, rewards):
    """`after` and `chances` are (A, S, outcomes), and `rewards` is (S, A)."""
    _, n, k = after.shape
    chances = np.broadcast_to(chances, after.shape)
    rows = np.repeat(np.arange(n), k)
    matrices = [
        scipy.sparse.csr_array((p.ravel(), (rows, s.ravel())), shape=(n, n))
        for p, s in zip(chances, after, strict=True)
    ]
    return bellcab.from_arrays(matrices, rewards)


def random_sparse(n, seed=0, actions=4, outcomes=5):
    chance = np.random.default_rng(seed)
    after = chance.integers(n, size=(actions, n, outcomes))
    return from_outcomes(
        after, chance.dirichlet([1] * outcomes, (actions, n)), chance.random((n, actions))
    )


def dense(n, seed=0, actions=8):
    chance = np.random.default_rng(seed)
    return bellcab.from_arrays(
        chance.dirichlet([0.5] * n, (actions, n)), chance.random((n, actions))
    )


def forest(n, seed=0):
    """A chain with resets: wait, and the wood grows unless it burns; or cut it."""
    older, zero = np.minimum(np.arange(n) + 1, n - 1), np.zeros(n, dtype=int)
    rewards = np.column_stack([zero, np.arange(n) > 0]).astype(float)
    rewards[-1] = 4, 2
    return from_outcomes(np.stack([np.c_[older, zero], np.c_[zero, zero]]), [0.9, 0.1], rewards)


def queues(n, seed=0):
    """Two of them, and a server who picks one."""
    side = round(n**0.5)
    first, second = np.divmod(np.arange(side * side), side)

    def at(a, b):
        return a.clip(0, side - 1) * side + b.clip(0, side - 1)

    served = at(first - 1, second), at(first, second - 1)
    after = np.stack([np.c_[at(first + 1, second), at(first, second + 1), each] for each in served])
    cost = (first + 0.02 * second**2) / side
    return from_outcomes(after, [0.2, 0.25, 0.55], -np.c_[cost, cost])


def inventory(n, seed=0, orders=20, demands=25):
    stock, order, demand = np.ogrid[:n, :orders, :demands]
    chances = scipy.stats.poisson.pmf(np.arange(demands), 9)
    chances /= chances.sum()
    held = np.minimum(stock + order, n - 1)
    profit = (
        3 * np.minimum(held, demand) @ chances - (order + 4 * (order > 0) + 0.05 * held)[..., 0]
    )
    return from_outcomes((held - demand).clip(0).swapaxes(0, 1), chances, profit)


def walk(n, seed=0):
    """A line, with a prize at each end."""
    left, right = (np.arange(n) - 1).clip(0), (np.arange(n) + 1).clip(0, n - 1)
    rewards = np.full((n, 2), -0.01)
    rewards[0], rewards[-1] = 0.5, 1
    return from_outcomes(np.stack([np.c_[left, right], np.c_[right, left]]), [0.7, 0.3], rewards)


def maze(n, seed=0):
    side = round(n**0.5)
    cells = np.random.default_rng(seed).choice([".", "#"], (side, side), p=[0.75, 0.25])
    cells[:3, :3] = cells[-3:, -3:] = "."
    cells[0, 0], cells[-1, -1] = "S", "1"
    return bellcab.load("\n".join(map(" ".join, cells)), slip=0.2, step_reward=-0.01)


def unequal_exits(n, seed=0):
    side, chance = round(n**0.5), np.random.default_rng(seed)
    cells = np.full(side * side, ".", dtype=object)
    cells[chance.choice(len(cells), 6, replace=False)] = ["+1", "+2", "+5", "+10", "+20", "-5"]
    return bellcab.load(
        "\n".join(map(" ".join, cells.reshape(side, side))), slip=0.2, step_reward=-0.04
    )


def car_rental(n, seed=0):
    return bellcab.load("car-rental", cars=round(n**0.5) - 1)


SIZES = {
    random_sparse: (3_000, 100_000),
    forest: (10_000, 100_000),
    queues: (2_500, 40_000),
    inventory: (1_500, 15_000),
    dense: (400, 1_500),
    maze: (10_000, 90_000),
    unequal_exits: (10_000, 62_500),
    car_rental: (441, 961),
}
