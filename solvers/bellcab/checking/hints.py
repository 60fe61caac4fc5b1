"""Notes for a wrong table that no finding explains. Following one makes the table pass."""

from dataclasses import replace

from bellcab.checking.diagnosis import BugMatcher
from bellcab.checking.discount import USUAL_GAMMAS, Discount
from bellcab.checking.interpreting import Table
from bellcab.checking.measures import Measure
from bellcab.checking.policies import policy_of
from bellcab.mdp.graph import played_states
from bellcab.parsing import as_text
from bellcab.worlds.catalog import build
from bellcab.worlds.world import World

SMALL = 20_000  # states: solving this many again, several times over, takes no time
WEATHER = ("is_slippery", "is_rainy")


def hints(
    table: Table, world: World, matcher: BugMatcher, discount: Discount, acts_optimally: bool
) -> list[str]:
    if table.kind != "policy" and not table.numbers.any():
        return ["The table is all zeros: nothing has been learned yet."]
    if world.model.n_states > SMALL:
        return []
    by_numbers = table.kind == "values" or acts_optimally
    what = "It is right" if by_numbers else "Its policy is optimal"
    # At γ = 1 any way to a lake's goal is optimal, which says nothing about a policy.
    others = [gamma for gamma in USUAL_GAMMAS if gamma < 1 and not by_numbers]
    if (gamma := _passing_gamma(table, matcher, discount.gamma, others)) is not None:
        return [f"{what} for γ = {gamma:g}: if that was yours, say --gamma {gamma:g}."]
    for flag in world.options.keys() & WEATHER:
        switched = not world.options[flag]
        other = build(replace(world.spec, options={**world.spec.options, flag: switched}))
        there = table._replace(played=played_states(other.model))
        gamma = _passing_gamma(
            there, BugMatcher(other.model), discount.gamma, [] if by_numbers else [discount.gamma]
        )
        if gamma is not None:
            stated = gamma == discount.gamma and discount.source == "given"
            option = f"--set {flag}={as_text(switched)}" + f" --gamma {gamma:g}" * (not stated)
            return [f"{what} for another world: {option}."]
    return []


def _passing_gamma(
    table: Table, matcher: BugMatcher, guess: float, gammas: list[float]
) -> float | None:
    """The γ that the table's numbers are right for, or one of these, if it then passes."""
    model = matcher.model
    measure = None if table.kind == "policy" else Measure(table, model)
    right = measure and matcher.right_gamma(measure, guess)
    for gamma in [*([right] if right else []), *gammas]:
        optimum = matcher.optimum_of(model, gamma)
        if optimum.is_optimal(policy_of(table, measure, model, optimum), model.start > 0):
            return gamma
    return None
