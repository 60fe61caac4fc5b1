"""The first sweeps of a run, which are too far from any equation for a residual to tell."""

from collections.abc import Iterator
from itertools import islice
from typing import get_args

import numpy as np

from bellcab.checking.measures import SAME, Measure
from bellcab.dp.sweeps import step_cost
from bellcab.mdp.arrays import Floats
from bellcab.mdp.bellman import action_values
from bellcab.mdp.model import Model
from bellcab.solving.problem import Problem
from bellcab.solving.settings import SolverSettings, Sweep
from bellcab.solving.snapshot import Snapshot

EARLY = 50  # sweeps
BUDGET = 100_000_000  # outcomes that one method's may visit, at about a nanosecond each


def early_sweeps(
    model: Model, gamma: float, most: int = EARLY, methods: tuple[str, ...] = ("vi", "pi")
) -> Iterator[tuple[SolverSettings, Snapshot]]:
    """From zeros, in both orders: of value iteration, and of evaluating the random policy."""
    for method in methods:
        for order in get_args(Sweep):
            settings = SolverSettings(
                method, theta=1e-300, sweep=order, eval_sweeps=most if method == "pi" else None
            )
            problem, spent = Problem(model, gamma, settings), 0
            for now in islice(problem.run(), 1, most + 1):
                yield settings, now
                if (spent := spent + step_cost(problem)) > BUDGET and most == EARLY:
                    break


def is_table(model: Model, measure: Measure, values: Floats, gamma: float) -> bool:
    """Whether the table is these values, or their Q. One state rules most sweeps out."""
    state, close = measure.probe, 2 * (SAME * measure.size + measure.largest_rounding)
    if measure.kind == "values":
        return abs(values[state] - measure.values[state]) <= close and measure.matches(values, SAME)
    action = int(np.argmax(model.available[:, state]))
    q = sum(
        o.probability * (o.reward + gamma * values[o.next_state] * (not o.done))
        for o in model.outcomes(state, action)
    )
    near = abs(q - measure.numbers[action, state]) <= close
    return near and measure.matches(action_values(model, values, gamma), SAME)
