"""Tables that would be right with their actions in another order, or their grid turned over."""

import math

import numpy as np
import scipy

from bellcab.checking.interpreting import Table
from bellcab.checking.mistakes import Finding
from bellcab.mdp.arrays import Ints, Mask
from bellcab.worlds.world import World

BY_CHANCE = 1e-4  # the most that a random policy's odds of fitting may be
TRANSPOSED = Finding("transposed", "The grid is transposed. A state is row·columns + column.")


def is_no_accident(best: Mask, played: Mask, tries: int = 1) -> bool:
    """Whether a random policy would hardly ever keep to these actions, in so many tries."""
    return bool(
        np.log(best.mean(axis=0)[played].clip(1e-9)).sum() + math.log(tries) <= math.log(BY_CHANCE)
    )


def other_order(world: World, actions: Ints, best: Mask, played: Mask) -> Finding | None:
    """If the actions are all `best` once they are renumbered."""
    count = world.model.n_actions
    if count > 8 or not is_no_accident(best, played, math.factorial(count)):
        return None
    misses = np.array([(~best[:, played & (actions == a)]).sum(axis=1) for a in range(count)])
    theirs, meant = scipy.optimize.linear_sum_assignment(misses - 1e-3 * np.eye(count))
    if misses[theirs, meant].any() or (theirs == meant).all():
        return None
    order, right = (", ".join(world.actions[a].name for a in each) for each in (meant, theirs))
    return Finding("action-order", f"Its actions are numbered {order}. Here they are {right}.")


def transposed(table: Table, world: World) -> Table | None:
    """As it would be read column by column; None if the world is not a single grid."""
    layout = world.layout
    if layout is None or layout.tiles.size != len(table.numbers) or 1 in layout.tiles.shape:
        return None
    states = np.arange(layout.tiles.size).reshape(layout.columns, layout.rows).T.ravel()
    return table._replace(numbers=table.numbers[states], missing=table.missing[states], policy=None)
