"""Small models solved in exact rational arithmetic, by trying every policy."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st


def solve(rows):
    """Gauss-Jordan on an augmented matrix."""
    for k in range(len(rows)):
        pivot = next(n for n in range(k, len(rows)) if rows[n][k])
        rows[k], rows[pivot] = rows[pivot], rows[k]
        rows[k] = [x / rows[k][k] for x in rows[k]]
        for n, row in enumerate(rows):
            if n != k and row[k]:
                rows[n] = [x - row[k] * y for x, y in zip(row, rows[k], strict=True)]
    return [row[-1] for row in rows]


def values(table, policy, gamma, pay=lambda reward, done: reward):
    """`policy` has an action, or a list of probabilities, for each state."""
    rows = []
    for state, choice in enumerate(policy):
        row = [Fraction(state == other) for other in range(len(table) + 1)]
        weights = {choice: 1} if isinstance(choice, int) else dict(enumerate(choice))
        for action, weight in weights.items():
            total = sum(Fraction(p) for p, *_ in table[state][action])
            for p, after, reward, done in table[state][action]:
                chance = Fraction(weight) * Fraction(p) / total
                row[-1] += chance * Fraction(pay(reward, done))
                row[after] -= 0 if done else chance * Fraction(gamma)
        rows.append(row)
    return solve(rows)


def sizes(table, policy, gamma):
    """The values if no rewards cancelled: what rounding is in proportion to."""
    return values(table, policy, gamma, lambda reward, done: abs(reward))


def policies(table):
    return list(product(range(len(table[0])), repeat=len(table)))


def optimum(table, gamma):
    """V*, and a policy that earns it. At γ = 1 every policy must finish."""
    return max(((values(table, p, gamma), p) for p in policies(table)), key=lambda v: sum(v[0]))


@st.composite
def wide_tables(draw):
    """Rewards from 1e-12 to 1e12. Every action may end the episode, though perhaps rarely."""
    states, actions = draw(st.integers(1, 4)), draw(st.integers(2, 3))
    reward = st.builds(
        lambda digit, power: digit * 10.0**power, st.integers(-9, 9), st.integers(-12, 12)
    )
    state = st.integers(0, states - 1)

    def outcomes():
        ending = draw(st.sampled_from([1, 1 / 2, 1 / 8, 2**-10, 2**-20]))
        share = draw(st.sampled_from([1, 1 / 2, 1 / 4]))
        chances = (
            (ending, True),
            ((1 - ending) * share, False),
            ((1 - ending) * (1 - share), False),
        )
        return [(p, draw(state), draw(reward), done) for p, done in chances]

    return {s: {a: outcomes() for a in range(actions)} for s in range(states)}
