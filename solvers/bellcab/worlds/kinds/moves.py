"""Building a grid world's model by array arithmetic, all states at once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bellcab.mdp.arrays import Ints, Mask
from bellcab.mdp.model import Model


class Outcomes(NamedTuple):
    """One outcome of one action, for every state. A scalar holds for them all."""

    probability: ArrayLike
    next_state: ArrayLike
    reward: ArrayLike
    done: ArrayLike


def assemble(actions: Sequence[Sequence[Outcomes]], starts: Mask, goal: Mask) -> Model:
    """Interleave the outcomes into a model that starts anywhere in `starts`."""
    n = starts.size
    counts = np.repeat(np.array([len(outcomes) for outcomes in actions], dtype=np.int32), n)
    row_starts = np.zeros(len(counts) + 1, dtype=np.int32)
    np.cumsum(counts, out=row_starts[1:])
    reward_type = np.result_type(*(np.asarray(o.reward) for each in actions for o in each))
    columns = [np.empty(row_starts[-1], dtype) for dtype in (float, np.int32, reward_type, bool)]
    for action, outcomes in enumerate(actions):
        for place, outcome in enumerate(outcomes):
            span = slice(row_starts[action * n] + place, row_starts[action * n + n], len(outcomes))
            for column, items in zip(columns, outcome, strict=True):
                column[span] = np.ravel(items)
    probability, next_state, reward, done = columns
    start = starts.ravel() / starts.sum()
    return Model(row_starts, probability, next_state, reward, done, start, goal.ravel())


def neighbours(walls: Mask, heading: tuple[int, int]) -> Ints:
    """For each cell, where a step leads; `walls` are on cells' east sides."""
    rows, columns = walls.shape
    row, column = np.indices(walls.shape)
    to_row = (row + heading[0]).clip(0, rows - 1)
    to_column = (column + heading[1]).clip(0, columns - 1)
    blocked = walls[row, np.minimum(column, to_column)]
    cells: Ints = to_row * columns + np.where(blocked, column, to_column)
    return cells.ravel()


def without_impossible(model: Model) -> Model:
    """The same model, listing no outcome whose probability is 0."""
    kept = model.probability > 0
    return replace(
        model,
        row_starts=np.append(0, np.cumsum(kept))[model.row_starts].astype(np.int32),
        probability=model.probability[kept],
        next_state=model.next_state[kept],
        reward=model.reward[kept],
        done=model.done[kept],
    )
