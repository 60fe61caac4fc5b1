"""Grading a table by what it would do."""

import numpy as np

from bellcab.arrays import Floats, Ints, Mask, Policy, difference
from bellcab.bellman import action_values, best_actions, greedy, under
from bellcab.checking.diagnosis import Doctor, Finding, fitted_gammas
from bellcab.checking.fitting import Table
from bellcab.checking.hints import hints
from bellcab.checking.measures import RIGHT, Measure
from bellcab.checking.report import Mistake, Report, WrongValue
from bellcab.exact.answer import Answer, prospects
from bellcab.exact.evaluation import chain_values
from bellcab.finishing import finishing_policy
from bellcab.graph import finishes, loops, reached_from
from bellcab.model import Model
from bellcab.worlds.world import World

LISTED = 5


def grade(table: Table, world: World, gamma: float | None = None) -> Report:
    """Without `gamma`, it is inferred from the numbers where it can be."""
    model, doctor, infer = world.model, Doctor(world.model), gamma is None
    gamma = world.gamma if gamma is None else gamma
    notes, findings = [*world.notes, *table.notes], list[Finding]()
    measure, right, their_model = None, False, model
    if table.kind != "policy":
        measure = Measure(table, model)
        if diagnosis := doctor.of_numbers(measure, gamma, infer):
            gamma, findings, right = diagnosis.gamma, [*diagnosis.findings], not diagnosis.findings
            their_model = diagnosis.model
        elif infer:
            gamma = _gamma_of_learned(doctor, measure, gamma)
        if infer:
            inferred = diagnosis or gamma != world.gamma
            source = "inferred from the table" if inferred else "the world's usual one"
            notes.append(f"γ = {gamma:g} is {source}; --gamma sets it.")

    truth = doctor.answer(model, gamma)
    if measure is None or table.policy is not None:
        policy = _as_policy(table.numbers if table.policy is None else table.policy)
    else:
        policy = _policy_of(measure, their_model, truth)
    starts, chain = model.start > 0, model.follow(policy)
    optimal_starts = int(truth.optimal_from(policy)[starts].sum())
    acts_optimally = optimal_starts == starts.sum()
    reached = reached_from(starts, chain)

    if measure is None:
        max_error = 0.0
        if not acts_optimally:
            max_error = float(difference(truth.values, chain_values(chain, gamma))[reached].max())
            findings += doctor.of_policy(policy, gamma)
    else:
        max_error = float(measure.errors(_expected(measure, truth)).max())
    if not (findings or right or (measure is None and acts_optimally)):
        found = hints(world, doctor, truth, measure, policy)
        notes += found
        if table.kind == "q" and acts_optimally and not found:
            message = (
                f"It acts optimally, but Q has not converged: it is up to {max_error:.3g} out."
            )
            findings.append(Finding("not-converged", message))
    if stuck := int((starts & truth.can_finish & ~finishes(chain)).sum()):
        findings.append(_never_finishes(world, loops(chain), reached, stuck))

    ahead = prospects(model, policy, world.time_limit)
    return Report(
        world,
        kind=table.kind,
        gamma=gamma,
        optimal=bool(acts_optimally and (right or table.kind != "values")),
        expected_return=ahead.expected_return,
        success_rate=ahead.success_rate,
        starts=ahead.starts,
        optimal_starts=optimal_starts,
        max_error=max_error,
        findings=tuple(findings),
        notes=tuple(notes),
        optimum=prospects(model, truth.policy, world.time_limit),
        costliest=() if acts_optimally else _costliest(truth, policy, reached),
        largest_errors=_largest_errors(measure, truth) if measure and not right else (),
        values=measure.values if measure else None,
        policy=policy,
    )


def _expected(measure: Measure, truth: Answer) -> Floats:
    return truth.values if measure.kind == "values" else truth.q


def _as_policy(numbers: Floats) -> Policy:
    if numbers.ndim == 1:
        return numbers.astype(int)
    return numbers.argmax(axis=1) if np.all(numbers.max(axis=1) == 1) else numbers


def _policy_of(measure: Measure, their_model: Model, truth: Answer) -> Policy:
    """Greedy. A tie is broken in the table's favour, unless it is a tie of ignorance."""
    if measure.kind == "q":
        q, slack = measure.numbers, 0.0
    else:
        # Code with a bug in its backup has the same bug when it looks ahead to choose actions.
        q = action_values(their_model, measure.values, truth.gamma)
        # Values that are right to within an error cannot tell actions apart any more finely.
        errors = measure.errors(truth.values)
        slack = 2 * min(float(errors.max()), measure.allowance(truth.values))
    first = greedy(q)
    close = RIGHT * np.abs(truth.values) + measure.allowance(truth.values, 0.0)
    known = np.abs(difference(measure.values, truth.values)) <= close
    if measure.kind == "values":
        known |= measure.matches(truth.values)
    else:  # a row that was never visited is all zeros
        known |= (under(first, truth.costs) == 0) & ~best_actions(q).all(axis=0)
    allowed = np.where(known, best_actions(q, slack), np.arange(len(q))[:, None] == first)
    ranked = np.where(allowed, -np.minimum(truth.costs, 1e300), -np.inf)
    return finishing_policy(truth.model, best_actions(ranked))


def _gamma_of_learned(doctor: Doctor, measure: Measure, guess: float) -> float:
    """Learning gets the states that it visits most right, and they give γ away."""
    gamma = fitted_gammas(doctor.model, measure, guess, uniform=False)[0]
    values = doctor.answer(doctor.model, gamma).values
    right = measure.errors(values, of_values=True) <= measure.allowance(values, 10 * RIGHT)
    return gamma if right[measure.counted].mean() >= 0.5 else guess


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

    def wrong(s: int) -> WrongValue:
        if measure.kind == "values":
            return WrongValue(s, None, float(measure.values[s]), float(expected[s]))
        a = int(np.abs(difference(measure.numbers[:, s], expected[:, s])).argmax())
        return WrongValue(s, a, float(measure.numbers[a, s]), float(expected[a, s]))

    return tuple(wrong(s) for s in _worst(measure.errors(expected), measure.allowance(expected)))


def _worst(amounts: Floats, above: Floats | float) -> list[int]:
    states = np.flatnonzero(amounts > above)
    return [int(s) for s in states[np.argsort(-amounts[states], kind="stable")[:LISTED]]]
