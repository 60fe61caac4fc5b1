"""Grading a table by what it would do."""

import math
from functools import partial

import numpy as np

from bellcab.checking.diagnosis import UNFINISHED, BugMatcher, Diagnosis
from bellcab.checking.discount import Discount, choose_discount, fitted_gamma
from bellcab.checking.hints import hints
from bellcab.checking.interpreting import FROM_ONE, Table
from bellcab.checking.measures import RIGHT, Measure
from bellcab.checking.mistakes import Finding
from bellcab.checking.policies import policy_of
from bellcab.checking.report import CostlyAction, Report, WrongValue
from bellcab.checking.special import as_asked, misplaced
from bellcab.checking.terms import Assignment
from bellcab.errors import InputError
from bellcab.exact.evaluation import policy_values, prospects
from bellcab.exact.optimum import Optimum
from bellcab.mdp.arrays import Floats, Ints, Mask, difference
from bellcab.mdp.graph import finishes, loops, reached_from
from bellcab.mdp.policy import Deterministic, Policy, Stochastic
from bellcab.worlds.world import World

LISTED = 5
UNKNOWN_POLICY = "What policy came with these values cannot be told: hand it in too."
SAME_NUMBERS = "More than one mistake gives these same numbers: any of them may be yours."


def grade(
    table: Table,
    world: World,
    matcher: BugMatcher,
    gamma: float | None,
    files_gamma: float | None,
    asked: Assignment,
) -> Report:
    """Grade at the user's `gamma`, or the file's, or one that the numbers give away."""
    model = world.model
    discount = choose_discount(world, gamma, files_gamma, partial(matcher.optimum_of, model))
    measure = None if table.kind == "policy" else Measure(table, model)
    diagnosis, discount = _diagnose(measure, matcher, discount, asked)
    optimum = matcher.optimum_of(model, discount.gamma)
    check_bounded(optimum, asked)
    notes = [*world.notes, *table.notes, *discount.notes]
    findings = [*diagnosis.findings, *diagnosis.alternatives] if diagnosis else []
    notes += [SAME_NUMBERS] if diagnosis and diagnosis.alternatives else []
    values_right = None if measure is None else bool(diagnosis and not findings)

    policy = policy_of(table, measure, diagnosis.model if diagnosis else model, optimum)
    if table.policy is None:
        policy = (diagnosis and diagnosis.policy) or policy
    policy = asked.policy or policy
    starts, chain = model.start > 0, policy.chain(model)
    reached = reached_from(starts, chain)
    optimal_starts = int(optimum.optimal_from(policy)[starts].sum())
    acts_optimally = bool(optimal_starts == starts.sum())
    optimal = acts_optimally and (values_right or table.kind != "values")
    # Wrong values come of a wrong backup, with which their owner also chose actions.
    known = acts_optimally or diagnosis or table.kind != "values" or table.policy is not None
    faulty = known and not acts_optimally and not asked.asks_for_numbers
    if asked.asks_for_numbers:
        optimal = bool(values_right)
    elif asked.theta and not optimal and values_right is not False:
        own_greedy = measure is not None and table.policy is None
        optimal = own_greedy or asked.could_choose(policy, optimum, table.played)
    faulty = faulty and not optimal

    policy_at_fault = faulty and (measure is None or (values_right and table.policy is not None))
    if policy_at_fault:
        notes += _numbered_from_one(policy, table.played, optimum)
    if not (diagnosis or acts_optimally or optimal or asked.asks_for_numbers):
        findings += misplaced(table, world, matcher, discount)
    if policy_at_fault and not findings:
        findings += matcher.of_policy(policy, table.played, optimum.gamma)
    if measure and not diagnosis and acts_optimally:
        findings += _never_updated(measure, optimum, policy, reached)
    if not (findings or asked.asks_for_numbers or (optimal and values_right is not False)):
        notes += [] if known else [UNKNOWN_POLICY]
        notes += hints(table, world, matcher, discount, acts_optimally)
    if "first-outcome" in dict(findings):  # which, on ice, is much like having no ice
        notes += hints(table, world, matcher, discount, acts_optimally)
    if faulty and (stuck := int((starts & optimum.can_finish & ~finishes(chain)).sum())):
        findings.append(_never_finishes(world, loops(chain), reached, stuck))

    best = prospects(model, optimum.policy, world.time_limit)
    ahead = best._replace(expected_return=math.nan, success_rate=math.nan, reward_per_step=math.nan)
    if known:
        ahead = best if policy == optimum.policy else prospects(model, policy, world.time_limit)
    if asked.min_return is not None:
        optimal = bool(
            known and ahead.expected_return >= asked.min_return - 1e-9 * abs(asked.min_return)
        )
    if measure:
        errors = measure.errors(expected := asked.expected(measure, optimum))
    else:
        earned = (
            policy_values(model, policy, optimum.gamma) if not acts_optimally else optimum.values
        )
        errors = difference(optimum.values, earned)[reached]
    return Report(
        world,
        kind=table.kind,
        gamma=discount.gamma,
        gamma_source=discount.source,
        optimal=bool(optimal),
        policy_optimal=acts_optimally if known else None,
        values_right=values_right,
        expected_return=ahead.expected_return,
        success_rate=ahead.success_rate,
        reward_per_step=ahead.reward_per_step,
        starts=ahead.starts,
        optimal_starts=optimal_starts,
        max_error=float(errors.max()),
        findings=tuple(findings),
        notes=tuple(notes),
        optimum=best,
        costliest=_costliest(optimum, policy, reached) if faulty else (),
        largest_errors=_largest_errors(measure, expected, asked.tolerance)
        if measure and not values_right
        else (),
        values=measure.values if measure else None,
        q=measure.numbers if measure and table.kind == "q" else None,
        pi=policy,
        asked=asked,
    )


def check_bounded(optimum: Optimum, asked: Assignment) -> None:
    if optimum.pays_for_ever and not asked.asks_for_numbers and asked.min_return is None:
        raise InputError("at gamma 1 a loop here pays for ever, so no policy is best: use less")


def _diagnose(
    measure: Measure | None, matcher: BugMatcher, discount: Discount, asked: Assignment
) -> tuple[Diagnosis | None, Discount]:
    """What made the numbers, if that is known, and the γ that they give away."""
    model, diagnosis = matcher.model, None
    if asked.asks_for_numbers:
        if measure is None:
            raise InputError(
                "values are asked for, and this reads as a policy: if it is not, say --kind values"
            )
        diagnosis, discount = as_asked(matcher, measure, discount, asked)
    elif measure:
        diagnosis = matcher.of_numbers(measure, discount.gamma, discount.may_infer)
        if discount.may_infer:
            discount = _inferred(matcher, measure, diagnosis, discount)
        if asked.theta and asked.accepts(measure, matcher.optimum_of(model, discount.gamma)):
            diagnosis = Diagnosis(model, discount.gamma, ())
    return diagnosis, discount


def _inferred(
    matcher: BugMatcher, measure: Measure, diagnosis: Diagnosis | None, usual: Discount
) -> Discount:
    """The γ that the numbers give away, or else the usual one."""
    if diagnosis:
        # The first sweeps may be the same for every γ, and the usual one is tried first.
        unfinished = any(finding.code == UNFINISHED for finding in diagnosis.findings)
        guessed = unfinished and diagnosis.gamma == usual.gamma
        return usual if guessed else Discount(diagnosis.gamma, "inferred")
    # Learning gets the states that it visits most right.
    gamma = round(fitted_gamma(matcher.model, measure, usual.gamma) or usual.gamma, 2)
    if gamma in (usual.gamma, round(usual.gamma, 2)):
        return usual
    values = matcher.optimum_of(matcher.model, gamma).values
    right = np.isclose(measure.values, values, rtol=10 * RIGHT, atol=0)
    right = right[measure.counted & (measure.values != 0)]
    return Discount(gamma, "inferred") if right.sum() >= max(3, len(right) / 2) else usual


def _numbered_from_one(policy: Policy, played: Mask, optimum: Optimum) -> list[str]:
    """A note if the actions may be numbered from 1. If only that is optimal, it is refused."""
    actions = policy.array[played]
    if isinstance(policy, Stochastic) or not actions.all() or len(np.unique(actions)) < 2:
        return []
    if optimum.is_optimal(Deterministic((policy.array - 1).clip(0)), optimum.model.start > 0):
        raise InputError(FROM_ONE)
    return ["No state takes action 0: if your actions are numbered from 1, subtract 1."]


def _never_updated(
    measure: Measure, optimum: Optimum, policy: Policy, reached: Mask
) -> list[Finding]:
    """For a Q-table that is right along its own route, and still holds zeros elsewhere."""
    if measure.kind != "q":
        return []
    wrong = measure.wrong(optimum.q, 10 * RIGHT)
    untouched = int((wrong & (measure.numbers == 0)).sum())
    if not untouched or not policy.keeps_to(~wrong)[reached].all():
        return []
    message = f"Q is right along its own route, but {untouched:,} other numbers are still 0."
    return [Finding(UNFINISHED, message)]


def _never_finishes(world: World, loop: Ints, reached: Mask, stuck: int) -> Finding:
    states = np.flatnonzero(loop == loop[np.argmax(reached & (loop >= 0))])
    listed = ", ".join(map(str, states[:6])) + (", ..." if len(states) > 6 else "")
    where = f"stays in state {listed}" if len(states) == 1 else f"goes round states {listed}"
    place = world.describe(int(states[0]))
    return Finding(
        "never-finishes",
        f"From {stuck:,} of {np.count_nonzero(world.model.start):,} starts it may never finish: "
        f"it {where}{f' ({place})' if place else ''} for ever.",
    )


def _costliest(optimum: Optimum, policy: Policy, reached: Mask) -> tuple[CostlyAction, ...]:
    costs = np.where(reached, policy.expected(optimum.costs), 0.0)

    def mistake(s: int) -> CostlyAction:
        taken = policy.chances(s, optimum.model.n_actions) > 0
        action = int(np.argmax(taken & (optimum.costs[:, s] > 0)))
        return CostlyAction(s, action, optimum.policy.sure_action(s), float(costs[s]))

    return tuple(mistake(s) for s in _worst(costs, optimum.tolerance))


def _largest_errors(measure: Measure, expected: Floats, share: float) -> tuple[WrongValue, ...]:
    errors = np.atleast_2d(np.where(measure.wrong(expected, share), measure.errors(expected), 0.0))

    def wrong(s: int) -> WrongValue:
        if measure.kind == "values":
            return WrongValue(s, None, float(measure.values[s]), float(expected[s]))
        a = int(errors[:, s].argmax())
        return WrongValue(s, a, float(measure.numbers[a, s]), float(expected[a, s]))

    return tuple(wrong(s) for s in _worst(errors.max(axis=0), 0.0))


def _worst(amounts: Floats, above: Floats | float) -> list[int]:
    states = np.flatnonzero(amounts > above)
    return [int(s) for s in states[np.argsort(-amounts[states], kind="stable")[:LISTED]]]
