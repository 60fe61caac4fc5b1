"""Grading a table by what it would do."""

import math
from functools import partial

import numpy as np

from bellcab.checking.diagnosis import UNFINISHED, BugMatcher, Diagnosis, Finding
from bellcab.checking.discount import Discount, choose_discount, fitted_gamma
from bellcab.checking.hints import hints
from bellcab.checking.interpreting import FROM_ONE, Table
from bellcab.checking.measures import RIGHT, Measure
from bellcab.checking.policies import policy_of
from bellcab.checking.report import Mistake, Report, WrongValue
from bellcab.errors import InputError
from bellcab.exact.answer import Answer, prospects
from bellcab.exact.evaluation import policy_values
from bellcab.mdp.arrays import Floats, Ints, Mask, Policy, difference
from bellcab.mdp.bellman import under
from bellcab.mdp.graph import finishes, loops, reached_from
from bellcab.worlds.world import World

LISTED = 5
UNKNOWN_POLICY = "What policy came with these values cannot be told: hand it in too."
SAME_NUMBERS = "More than one mistake gives these same numbers: any of them may be yours."


def grade(table: Table, world: World, gamma: float | None, files_gamma: float | None) -> Report:
    """Grade at the user's `gamma`, or the file's, or one that the numbers give away."""
    model, matcher = world.model, BugMatcher(world.model)
    discount = choose_discount(world, gamma, files_gamma, partial(matcher.answer, model))
    measure = diagnosis = None
    if table.kind != "policy":
        measure = Measure(table, model)
        diagnosis = matcher.of_numbers(measure, discount.gamma, discount.open)
        if discount.open:
            discount = _inferred(matcher, measure, diagnosis, discount)
    truth = matcher.answer(model, discount.gamma)
    notes = [*world.notes, *table.notes, *discount.notes]
    findings = [*diagnosis.findings, *diagnosis.alternatives] if diagnosis else []
    notes += [SAME_NUMBERS] if diagnosis and diagnosis.alternatives else []
    values_right = None if measure is None else bool(diagnosis and not findings)

    policy = policy_of(table, measure, diagnosis.model if diagnosis else model, truth)
    starts, chain = model.start > 0, model.follow(policy)
    reached = reached_from(starts, chain)
    optimal_starts = int(truth.optimal_from(policy)[starts].sum())
    acts_optimally = bool(optimal_starts == starts.sum())
    optimal = acts_optimally and (values_right or table.kind != "values")
    # Wrong values come of a wrong backup, with which their owner also chose actions.
    known = acts_optimally or diagnosis or table.kind != "values" or table.policy is not None
    faulty = known and not acts_optimally

    if measure is None and faulty:
        notes += _numbered_from_one(policy, table.played, truth)
        findings += matcher.of_policy(policy, table.played, truth.gamma)
    if measure and not diagnosis and acts_optimally:
        findings += _never_updated(measure, truth, policy, reached)
    if not (findings or (optimal and values_right is not False)):
        notes += [] if known else [UNKNOWN_POLICY]
        notes += hints(table, world, matcher, discount, acts_optimally)
    if faulty and (stuck := int((starts & truth.can_finish & ~finishes(chain)).sum())):
        findings.append(_never_finishes(world, loops(chain), reached, stuck))

    optimum = prospects(model, truth.policy, world.time_limit)
    ahead = optimum._replace(expected_return=math.nan, success_rate=math.nan)
    if known:
        same = np.array_equal(policy, truth.policy)
        ahead = optimum if same else prospects(model, policy, world.time_limit)
    if measure:
        errors = measure.errors(_expected(measure, truth))
    else:
        earned = policy_values(model, policy, truth.gamma) if faulty else truth.values
        errors = difference(truth.values, earned)[reached]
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
        starts=ahead.starts,
        optimal_starts=optimal_starts,
        max_error=float(errors.max()),
        findings=tuple(findings),
        notes=tuple(notes),
        optimum=optimum,
        costliest=_costliest(truth, policy, reached) if faulty else (),
        largest_errors=_largest_errors(measure, truth) if measure and not values_right else (),
        values=measure.values if measure else None,
        policy=policy,
    )


def _expected(measure: Measure, truth: Answer) -> Floats:
    return truth.values if measure.kind == "values" else truth.q


def _inferred(
    matcher: BugMatcher, measure: Measure, diagnosis: Diagnosis | None, usual: Discount
) -> Discount:
    """The γ that the numbers give away, or else the usual one."""
    if diagnosis:
        return Discount(diagnosis.gamma, "inferred")
    # Learning gets the states that it visits most right.
    gamma = round(fitted_gamma(matcher.model, measure, usual.gamma, False) or usual.gamma, 2)
    if gamma in (usual.gamma, round(usual.gamma, 2)):
        return usual
    values = matcher.answer(matcher.model, gamma).values
    right = np.isclose(measure.values, values, rtol=10 * RIGHT, atol=0)
    right = right[measure.counted & (measure.values != 0)]
    return Discount(gamma, "inferred") if right.sum() >= max(3, len(right) / 2) else usual


def _numbered_from_one(policy: Policy, played: Mask, truth: Answer) -> list[str]:
    """A note if the actions may be numbered from 1. If only that is optimal, it is refused."""
    if policy.ndim == 2 or not policy[played].all() or len(np.unique(policy[played])) < 2:
        return []
    if truth.is_optimal((policy - 1).clip(0), truth.model.start > 0):
        raise InputError(FROM_ONE)
    return ["No state takes action 0: if your actions are numbered from 1, subtract 1."]


def _never_updated(measure: Measure, truth: Answer, policy: Policy, reached: Mask) -> list[Finding]:
    """For a Q-table that is right along its own route, and still holds zeros elsewhere."""
    if measure.kind != "q" or policy.ndim == 2:
        return []
    wrong = measure.wrong(truth.q, 10 * RIGHT)
    untouched = int((wrong & (measure.numbers == 0)).sum())
    if not untouched or under(policy, wrong.astype(float))[reached].any():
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


def _costliest(truth: Answer, policy: Policy, reached: Mask) -> tuple[Mistake, ...]:
    costs = np.where(reached, under(policy, truth.costs), 0.0)

    def mistake(s: int) -> Mistake:
        action = (
            policy[s] if policy.ndim == 1 else np.argmax((policy[s] > 0) & (truth.costs[:, s] > 0))
        )
        return Mistake(s, int(action), int(truth.policy[s]), float(costs[s]))

    return tuple(mistake(s) for s in _worst(costs, truth.tolerance))


def _largest_errors(measure: Measure, truth: Answer) -> tuple[WrongValue, ...]:
    expected = _expected(measure, truth)
    errors = np.atleast_2d(np.where(measure.wrong(expected), measure.errors(expected), 0.0))

    def wrong(s: int) -> WrongValue:
        if measure.kind == "values":
            return WrongValue(s, None, float(measure.values[s]), float(expected[s]))
        a = int(errors[:, s].argmax())
        return WrongValue(s, a, float(measure.numbers[a, s]), float(expected[a, s]))

    return tuple(wrong(s) for s in _worst(errors.max(axis=0), 0.0))


def _worst(amounts: Floats, above: Floats | float) -> list[int]:
    states = np.flatnonzero(amounts > above)
    return [int(s) for s in states[np.argsort(-amounts[states], kind="stable")[:LISTED]]]
