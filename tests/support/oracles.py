"""Independent ways to the right answer: the textbook's loops, and a linear program."""

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog


def plain_q(table, values, gamma, state):
    return [
        sum(p * (r + (0 if done else gamma * values[after])) for p, after, r, done in outcomes)
        for outcomes in table[state].values()
    ]


def plain_sweep(table, values, gamma, in_place, policy=None):
    """An evaluation sweep under `policy` (rows of probabilities), or else value iteration's."""
    new = list(values)
    for state in range(len(table)):
        q = plain_q(table, new if in_place else values, gamma, state)
        new[state] = (
            max(q)
            if policy is None
            else sum(p * each for p, each in zip(policy[state], q, strict=True))
        )
    return np.array(new)


def linear_program(table, gamma, floor=None):
    """The least V with V(s) ≥ Q(s, a) everywhere, and V ≥ `floor`; None if there is none."""
    rows, bounds = [], []
    for state in range(len(table)):
        for outcomes in table[state].values():
            row = np.zeros(len(table))
            row[state] = -1
            for p, after, _, done in outcomes:
                row[after] += 0 if done else gamma * p
            rows.append(row)
            bounds.append(-sum(p * r for p, _, r, _ in outcomes))
    limits = [(None, None)] * len(table) if floor is None else [(each, None) for each in floor]
    result = linprog(np.ones(len(table)), rows, bounds, bounds=limits)
    return result.x if result.status == 0 else None


def undiscounted_optimum(table):
    """V* at γ = 1, if it is finite. A state that can idle for nothing is worth 0 or more."""
    idle = set(table)
    while stuck := {
        state
        for state in idle
        if not any(
            sum(p * r for p, _, r, _ in outcomes) == 0
            and all(not done and after in idle for p, after, _, done in outcomes if p)
            for outcomes in table[state].values()
        )
    }:
        idle -= stuck
    return linear_program(table, 1.0, [0 if state in idle else None for state in table])


def table_of(world):
    return dict(world.make_env().unwrapped.P)


@st.composite
def tables(draw):
    """Random `P` tables, with repeated next states, zero probabilities and numpy integers."""
    states, actions = draw(st.integers(1, 7)), draw(st.integers(1, 3))

    def outcomes():
        weights = [draw(st.integers(1, 3)), *draw(st.lists(st.integers(0, 3), max_size=2))]
        return [
            (
                weight / sum(weights),
                np.int64(draw(st.integers(0, states - 1))),
                draw(st.integers(-3, 2)),
                draw(st.sampled_from([False, False, False, True])),
            )
            for weight in weights
        ]

    return {state: {action: outcomes() for action in range(actions)} for state in range(states)}


@st.composite
def maps(draw):
    """The text and options of a small random Taxi map, lake or grid."""
    rows, columns = draw(st.integers(1, 4)), draw(st.integers(2, 4))

    def cells(choices, *needed):
        drawn = [draw(st.sampled_from(choices)) for _ in range(rows * columns)]
        for place, cell in zip(draw(st.permutations(range(len(drawn)))), needed, strict=False):
            drawn[place] = cell
        return [drawn[row * columns : (row + 1) * columns] for row in range(rows)]

    kind = draw(st.sampled_from(["taxi", "lake", "grid"]))
    if kind == "taxi":
        lines = [
            "|" + "".join(cell + draw(st.sampled_from("::|")) for cell in row)[:-1] + "|"
            for row in cells(" ", "R", "G")
        ]
        options = {"is_rainy": draw(st.booleans()), "fickle_passenger": draw(st.booleans())}
    elif kind == "lake":
        lines = ["".join(row) for row in cells("FFFHG", "S")]
        schedules = ["1,0,0", "1,-1,0", "10,-5,-1", "1,0,0.1"]
        options = {
            "is_slippery": draw(st.booleans()),
            "reward_schedule": draw(st.sampled_from(schedules)),
        }
    else:
        lines = [" ".join(row) for row in cells([".", ".", ".", "#", "1", "-1", "5"], ".")]
        options = {
            "step_reward": draw(st.sampled_from([0, -0.1, -1])),
            "slip": draw(st.sampled_from([0, 0.2])),
        }
    return "\n".join(lines) + "\n", options
