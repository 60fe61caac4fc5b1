"""Diagnosing a table that was asked for on other terms, or whose numbers are out of place."""

import numpy as np

from bellcab.checking.diagnosis import ONE_POLICY, BugMatcher, Diagnosis
from bellcab.checking.discount import USUAL_GAMMAS, Discount
from bellcab.checking.interpreting import Table
from bellcab.checking.measures import Measure
from bellcab.checking.mistakes import MISTAKES, Finding
from bellcab.checking.orders import TRANSPOSED, is_no_accident, other_order, transposed
from bellcab.checking.terms import Assignment
from bellcab.mdp.policy import Deterministic
from bellcab.worlds.world import World

NOT_ASKED = Finding("not-asked", "These are the optimal numbers, which is not what was asked for.")


def as_asked(
    matcher: BugMatcher, measure: Measure, discount: Discount, asked: Assignment
) -> tuple[Diagnosis | None, Discount]:
    """For a table that is to be a given policy's values, or those after some sweeps."""
    model, done_ignored = matcher.model, MISTAKES[0].finding
    for gamma in dict.fromkeys([discount.gamma, *USUAL_GAMMAS * discount.may_infer]):
        found = discount if gamma == discount.gamma else Discount(gamma, "inferred")
        if asked.accepts(measure, matcher.optimum_of(model, gamma)):
            return Diagnosis(model, gamma, ()), found
        if gamma < 1 and asked.accepts(measure, matcher.optimum_of(model.ignoring_done, gamma)):
            return Diagnosis(model.ignoring_done, gamma, (done_ignored,)), found
    # The usual diagnosis holds, but for the part of it that is just what was asked for.
    usual = matcher.of_numbers(measure, discount.gamma, infer=False)
    wanted = {"not-converged"} if asked.sweeps is not None else set()
    wanted |= {"uniform-policy", "one-policy"} if asked.policy else set()
    if usual and not usual.findings:
        return usual._replace(findings=(NOT_ASKED,)), discount
    findings = tuple(f for f in usual.findings if f.code not in wanted) if usual else ()
    return (
        usual._replace(findings=findings, alternatives=()) if usual and findings else None
    ), discount


def misplaced(table: Table, world: World, matcher: BugMatcher, discount: Discount) -> list[Finding]:
    """If it would be right with its actions in another order, or with its grid transposed."""
    model, played, gamma = world.model, table.played, discount.gamma
    turned = transposed(table, world)
    if turned and turned.kind != "policy" and len(np.unique(table.numbers[:10_000])) > 3:
        found = matcher.of_numbers(Measure(turned, model), gamma, discount.may_infer)
        if found and found.findings != (ONE_POLICY,):
            return [TRANSPOSED, *found.findings]
    if table.kind == "values" or (table.kind == "policy" and table.numbers.ndim > 1):
        return []
    actions = table.numbers.argmax(axis=1) if table.kind == "q" else table.numbers.astype(int)
    for each in dict.fromkeys(
        [gamma, *USUAL_GAMMAS[:3] * (discount.may_infer and model.n_states < 20_000)]
    ):
        best = matcher.optimum_of(model, each).costs == 0
        if order := other_order(world, actions, best, played):
            return [order]
        other = (
            Deterministic(turned.numbers.astype(int)) if turned and table.kind == "policy" else None
        )
        if other and is_no_accident(best, played) and other.keeps_to(best)[played].all():
            return [TRANSPOSED]
    return []
