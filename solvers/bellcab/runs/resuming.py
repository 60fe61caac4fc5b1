"""Going on with a run after its world or its γ has changed."""

import numpy as np

from bellcab.exact.optimum import optimum_of
from bellcab.exact.undiscounted import has_free_loops
from bellcab.learning.methods import LearningMethod
from bellcab.mdp.arrays import Ints
from bellcab.mdp.policy import Deterministic, uniform_policy
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot


def resumed(problem: Problem, old: Snapshot, former: Ints) -> Snapshot:
    """The start of a run that takes over another's values and policy.

    `former` has each state's number in the old world, or −1 for a new state; shape (S,).
    """
    model, values = problem.model, old.values[former]
    if isinstance(method := problem.method, LearningMethod) and old.q is not None:
        kept = (former >= 0) & ~model.terminal & np.isfinite(old.q[:, former])
        return method.start(problem, np.where(kept, old.q[:, former], 0.0))
    values = np.where((former < 0) | model.terminal | ~np.isfinite(values), 0.0, values)
    if problem.gamma == 1 and has_free_loops(model):
        best = optimum_of(model, 1.0) if problem.settings.ignore_done else problem.optimum
        values = np.where(np.isfinite(best.values), np.minimum(values, best.values), 0.0)
    if not isinstance(old.pi, Deterministic):
        return Snapshot(values, uniform_policy(model))
    return Snapshot(values, Deterministic(np.where(former < 0, 0, old.pi.array[former])))
