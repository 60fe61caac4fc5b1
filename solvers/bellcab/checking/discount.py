"""Which γ a table is graded at, and reading γ off its numbers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bellcab.checking.measures import RIGHT, SAME, Measure
from bellcab.exact.optimum import Optimum
from bellcab.mdp.arrays import Floats
from bellcab.mdp.bellman import first_action
from bellcab.mdp.model import Model
from bellcab.mdp.policy import uniform_policy
from bellcab.worlds.world import World

USUAL_GAMMAS = (0.99, 0.95, 0.9, 1.0, 0.8)
FINER_GAMMAS = (0.999, 0.995)  # with more digits, and still often chosen
SMALLEST_GAMMA = 0.05  # that is inferred: near 0, any table of rewards would pass for a solution


class Discount(NamedTuple):
    gamma: float
    source: str  # "given", "file", "inferred" or "world"
    refused: float | None = None  # the file's γ, if it was passed over

    @property
    def may_infer(self) -> bool:
        """Whether nobody has said what γ is, so that a table's numbers may."""
        return self.source == "world" and self.refused is None

    @property
    def notes(self) -> list[str]:
        if self.source == "given":
            return []
        where = {"file": "the file's", "inferred": "inferred from the table"}
        why = (
            ""
            if self.refused is None
            else (f", since the file's γ = {self.refused:g} would pass the random policy too")
        )
        source = where.get(self.source, "the world's usual one")
        return [f"γ = {self.gamma:.12g} is {source}{why}; --gamma sets it."]


def choose_discount(
    world: World, given: float | None, in_file: float | None, optimum: Callable[[float], Optimum]
) -> Discount:
    """The user's γ, or else the file's if it can tell policies apart, or else the world's."""

    def passes_anything(gamma: float) -> bool:
        random, starts = uniform_policy(world.model), world.model.start > 0
        return optimum(gamma).is_optimal(random, starts)

    if given is not None:
        return Discount(given, "given")
    if in_file is None:
        return Discount(world.gamma, "world")
    if passes_anything(in_file) and not passes_anything(world.gamma):
        return Discount(world.gamma, "world", refused=in_file)
    return Discount(in_file, "file")


def candidate_gammas(model: Model, measure: Measure, guess: float) -> dict[float, float]:
    """Each γ that the table may have been made with, and how closely it must match to show that.

    A γ with many digits can be fitted to almost any table, so it takes a match to as many.
    """
    fitted = fitted_gamma(model, measure, guess)
    near = sorted(USUAL_GAMMAS, key=lambda gamma: abs(gamma - (fitted or guess)))
    if fitted is None:
        return dict.fromkeys([guess, *near], RIGHT)
    gammas = dict.fromkeys([guess, round(fitted, 2), *near], RIGHT)
    some = measure.numbers[..., measure.counted].ravel()[:10_000]
    if len(np.unique(some)) > 2:  # fewer numbers fit some γ whatever they are
        for digits in (3, 4, 6):
            gammas.setdefault(round(fitted, digits), SAME)
    return gammas


def settled_gammas(model: Model, measure: Measure, guess: float) -> list[float]:
    """The γ on which most states agree: in an unfinished table, those that have settled."""
    ahead = next_values(model, measure)
    ratios = _implied_gammas(model, measure, ahead, guess).round(3)
    seen, counts = np.unique(ratios[(ratios >= SMALLEST_GAMMA) & (ratios <= 1)], return_counts=True)
    return [float(gamma) for gamma in seen[np.argsort(-counts)[:2]]]


def fitted_gamma(model: Model, measure: Measure, guess: float) -> float | None:
    """The γ with which most states satisfy the Bellman equation, if it is a possible one."""
    gamma, ahead = guess, next_values(model, measure)
    for _ in range(6):  # which action is greedy depends on γ in turn
        ratios = _implied_gammas(model, measure, ahead, gamma)
        if not len(ratios):
            return None
        if gamma == (gamma := float(np.median(ratios))):
            break
    return min(gamma, 1.0) if SMALLEST_GAMMA <= gamma <= 1.005 else None


def _implied_gammas(model: Model, measure: Measure, ahead: Floats, guess: float) -> Floats:
    """v = r + γ·v' solved for γ, in each state where v' is large enough to tell."""
    q = measure.numbers if measure.kind == "q" else model.rewards + guess * ahead
    policy = first_action(q == q.max(axis=0))
    later = policy.expected(ahead)
    telling = measure.counted & (
        np.abs(later) > 0.2 * np.abs(later[measure.counted]).max(initial=0)
    )
    telling &= np.isfinite(measure.values) & (measure.values != 0)
    now = measure.values - policy.expected(model.rewards)
    return np.asarray(now[telling] / later[telling])


def next_values(model: Model, measure: Measure) -> Floats:
    """The expected value of the next state, by the table, shape (A, S)."""
    known = np.isfinite(measure.values) & measure.counted
    return model.expected_next(np.where(known, measure.values, 0.0))
