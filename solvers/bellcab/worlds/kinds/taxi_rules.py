"""Taxi on any map, by the rules of Gymnasium's Taxi-v4.

state = ((row·columns + column)·(stands + 1) + passenger)·stands + destination,
where passenger = stands means "in the taxi".
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bellcab.mdp.arrays import Ints, Mask
from bellcab.mdp.model import Model
from bellcab.worlds.kinds.moves import Outcomes, assemble, neighbours

SOUTH, NORTH, EAST, WEST, PICK_UP, DROP_OFF = range(6)
HEADINGS = {SOUTH: (1, 0), NORTH: (-1, 0), EAST: (0, 1), WEST: (0, -1)}
SKIDS = {SOUTH: (EAST, WEST), NORTH: (WEST, EAST), EAST: (NORTH, SOUTH), WEST: (SOUTH, NORTH)}
STEP, ILLEGAL, DELIVERY = np.int8(-1), np.int8(-10), np.int8(20)


@dataclass(frozen=True, eq=False)
class Streets:
    walls: Mask  # [row, column]: a wall on the cell's east side
    stands: list[int]  # cells, in reading order
    letters: str

    @property
    def shape(self) -> tuple[int, int, int]:
        """A state is an index into this: cell, passenger, destination."""
        return self.walls.size, len(self.stands) + 1, len(self.stands)


def count_states(cells: int, stands: int, fickle: bool) -> int:
    return cells * (stands + 1) * stands * (2 if fickle else 1)


def taxi_model(streets: Streets, on_course: float | None = None) -> Model:
    """`on_course` is the chance that a move in rain goes where it is meant to; None is dry."""
    cells, _, aboard = streets.shape
    states = np.arange(np.prod(streets.shape), dtype=np.int32).reshape(streets.shape)
    here = np.arange(cells)
    to = {action: neighbours(streets.walls, heading) for action, heading in HEADINGS.items()}

    def drive(action: int) -> list[Outcomes]:
        ahead = Outcomes(1.0 if on_course is None else on_course, states[to[action]], STEP, False)
        if on_course is None:
            return [ahead]
        blocked = to[action] == here  # a taxi that does not move does not skid either
        skids = (np.where(blocked, here, to[side]) for side in SKIDS[action])
        return [ahead, *(Outcomes((1 - on_course) / 2, states[c], STEP, False) for c in skids)]

    stand, cell = np.arange(aboard), np.array(streets.stands)

    picked, pick_reward = states.copy(), np.full(streets.shape, ILLEGAL)
    picked[cell, stand], pick_reward[cell, stand] = states[cell, aboard], STEP

    dropped, drop_reward = states.copy(), np.full(streets.shape, ILLEGAL)
    dropped[cell, aboard], drop_reward[cell, aboard] = states[cell, stand], STEP
    drop_reward[cell, aboard, stand] = DELIVERY

    waiting = np.ones(streets.shape, dtype=bool)
    waiting[:, aboard] = waiting[:, stand, stand] = False
    return assemble(
        [
            *(drive(action) for action in HEADINGS),
            [Outcomes(1.0, picked, pick_reward, False)],
            [Outcomes(1.0, dropped, drop_reward, drop_reward == DELIVERY)],
        ],
        starts=waiting,
        goal=np.ones(streets.shape, dtype=bool),
    )


def with_fickle_passenger(model: Model, streets: Streets, chance: float) -> Model:
    """Double the states: s + S is s while the passenger may yet change their mind.

    They do so, or never will, on the taxi's first move with them aboard.
    """
    n, (_, places, stands) = model.n_states, streets.shape
    row = np.repeat(np.arange(len(model.row_starts) - 1), np.diff(model.row_starts))
    action, state = np.divmod(row, n)
    cell, passenger, destination = np.unravel_index(state, streets.shape)
    decides = (passenger == stands) & (model.next_state // (places * stands) != cell)

    # In the second half, a deciding outcome becomes one outcome for each destination.
    copies = np.where(decides, stands, 1)
    source = np.repeat(np.arange(len(row)), copies)
    shift = np.arange(len(source)) - np.repeat(np.cumsum(copies) - copies, copies)
    decides, destination = decides[source], destination[source]
    share = np.where(decides, np.where(shift == 0, 1 - chance, chance / (stands - 1)), 1.0)
    turn = np.where(decides, (destination + shift) % stands - destination, n)

    rows: Ints = np.concatenate([row + action * n, (row + action * n + n)[source]])
    order = np.argsort(rows, kind="stable")

    def both(settled: Any, undecided: Any) -> Any:
        return np.concatenate([settled, undecided])[order]

    return Model(
        row_starts=np.append(0, np.cumsum(np.bincount(rows))).astype(np.int32),
        probability=both(model.probability, model.probability[source] * share),
        next_state=both(model.next_state, model.next_state[source] + turn).astype(np.int32),
        reward=both(model.reward, model.reward[source]),
        done=both(model.done, model.done[source]),
        start=np.concatenate([np.zeros(n), model.start]),
        goal=np.tile(model.goal, 2),
    )
