"""Naming a bug by making it again and getting the same numbers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from bellcab.arrays import Floats, Policy, largest
from bellcab.bellman import action_values, lowest, under
from bellcab.checking.measures import RIGHT, SAME, Measure
from bellcab.exact.answer import Answer
from bellcab.exact.evaluation import policy_values
from bellcab.model import Model
from bellcab.problem import Problem
from bellcab.settings import Settings
from bellcab.snapshot import Step
from bellcab.steps import run

USUAL_GAMMAS = (0.99, 0.95, 0.9, 1.0, 0.8)
SMALLEST_GAMMA = 0.05  # that is inferred: near 0, any table of rewards would pass for a solution
MOST_STEPS = 1500  # of one method, in the search for the sweep that a table stopped at
SEARCH_BUDGET = 250_000_000  # outcomes visited by that search in all: a few seconds
METHODS = [
    Settings(method=method, eval_sweeps=k, sweep=sweep, theta=1e-8 if method == "vi" else 1e-5)
    for method, k in (("vi", None), ("pi", None), ("pi", 5), ("pi", 10), ("pi", 100))
    for sweep in ("in-place", "synchronous")
]


class Finding(NamedTuple):
    code: str
    message: str


IGNORED_DONE = Finding(
    "ignored-done",
    "This is what comes of carrying value across the end of an episode. "
    "When done is true, the backup is r alone, without γ·V(s').",
)
LAST_REWARD = Finding(
    "last-reward",
    "This is what comes of using the last outcome's reward for the whole action. "
    "The reward belongs inside the sum: Σ p·(r + γ·V(s')).",
)
UNIFORM_POLICY = Finding(
    "uniform-policy",
    "This is the uniform random policy, evaluated but never improved. "
    "Make the policy greedy and evaluate again, until it stops changing.",
)


class Diagnosis(NamedTuple):
    model: Model  # as the code that made the table saw it
    gamma: float
    findings: tuple[Finding, ...]  # none: the numbers are right


class Doctor:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.answer = cache(Answer)
        # Fewest bugs first, and none that changes nothing.
        self.suspects: list[tuple[Model, tuple[Finding, ...]]] = [(model, ())]
        endless = model.ignoring_done()
        self.suspects.append((endless, (IGNORED_DONE,)))
        last = np.repeat(model.reward[model.first[1:] - 1], np.diff(model.first))
        if not np.array_equal(last, model.reward):
            self.suspects.append((replace(model, reward=last), (LAST_REWARD,)))
            self.suspects.append((replace(endless, reward=last), (IGNORED_DONE, LAST_REWARD)))

    def of_numbers(self, measure: Measure, gamma: float, infer: bool) -> Diagnosis | None:
        """With `infer`, `gamma` is only the first guess."""
        for uniform in (False, True):
            for model, bugs in self.suspects:
                fitted = fitted_gammas(model, measure, gamma, uniform) if infer else [gamma]
                for each in fitted:
                    if self._is_fixed_point(model, measure, each, uniform):
                        return Diagnosis(model, each, (*bugs, UNIFORM_POLICY) if uniform else bugs)
        gammas = [gamma]
        if infer:
            # In an unfinished table, the states that have settled agree on γ.
            ahead = _next_values(self.model, measure, uniform=False)
            ratios = implied_gammas(self.model, measure, ahead, gamma, uniform=False).round(3)
            seen, counts = np.unique(
                ratios[(ratios >= SMALLEST_GAMMA) & (ratios <= 1)], return_counts=True
            )
            gammas += [*USUAL_GAMMAS, *seen[np.argsort(-counts)[:2]].tolist()]
        return self._unfinished(measure, list(dict.fromkeys(gammas)))

    def right_gamma(self, measure: Measure, guess: float) -> float | None:
        """A γ for which these are the optimal numbers, if there is one."""
        gammas = fitted_gammas(self.model, measure, guess, uniform=False)
        return next(
            (g for g in gammas if self._is_fixed_point(self.model, measure, g, False)), None
        )

    def of_policy(self, policy: Policy, gamma: float) -> tuple[Finding, ...]:
        """For a policy that is not optimal."""
        if policy.ndim == 2 and np.allclose(policy, policy[:, :1]):
            return (UNIFORM_POLICY,)
        for model, bugs in self.suspects[1:]:
            # It must be greedy for the bug where being greedy for the truth would differ.
            truth, wrong = self.answer(self.model, gamma), self.answer(model, gamma)
            greedy = not under(policy, wrong.costs).any() and np.isfinite(wrong.values).all()
            if greedy and under(policy, truth.costs).any():
                return bugs
        return ()

    def _is_fixed_point(self, model: Model, measure: Measure, gamma: float, uniform: bool) -> bool:
        # Far cheaper than the exact values, and true of anything close to them.
        q = model.rewards + gamma * _next_values(model, measure, uniform)
        backed_up = q if measure.kind == "q" else q.mean(axis=0) if uniform else q.max(axis=0)
        residual = measure.errors(backed_up)[measure.counted & np.isfinite(measure.values)]
        if len(residual) and np.median(residual) > 2.1 * measure.allowance(measure.numbers):
            return False
        if not uniform:
            answer = self.answer(model, gamma)
            return measure.matches(answer.values if measure.kind == "values" else answer.q)
        values = policy_values(model, model.uniform_policy(), gamma)
        return measure.matches(
            action_values(model, values, gamma) if measure.kind == "q" else values
        )

    def _unfinished(self, measure: Measure, gammas: list[float]) -> Diagnosis | None:
        budget = SEARCH_BUDGET
        for settings, gamma, (model, bugs) in self._searches(gammas):
            for now in islice(run(Problem(model, gamma, settings)), 1, MOST_STEPS):
                budget -= len(model.next_state) + 5_000
                if budget < 0:
                    return None
                if now.step is Step.IMPROVE or not _reproduces(model, measure, now.values, gamma):
                    continue
                sweeps = f"{settings.eval_sweeps} sweeps a round, " if settings.eval_sweeps else ""
                unfinished = Finding(
                    "not-converged",
                    f"These are the numbers after sweep {now.sweeps} of {settings.method_name} "
                    f"({sweeps}{settings.sweep.replace('-', ' ')}), when Δ was still "
                    f"{now.delta:.2g}. Keep going until the policy is stable and "
                    f"Δ is below {_fine_theta(measure, gamma):.0e}.",
                )
                if settings.method == "pi" and not now.improvements:
                    bugs = (*bugs, UNIFORM_POLICY)
                return Diagnosis(model, gamma, (*bugs, unfinished))
        return None

    def _searches(
        self, gammas: list[float]
    ) -> Iterator[tuple[Settings, float, tuple[Model, tuple[Finding, ...]]]]:
        """The likeliest and cheapest first, since the budget may run out."""
        for settings in METHODS:
            for suspect in self.suspects:
                for gamma in gammas[:1] if settings.eval_sweeps else gammas:
                    if gamma < 1 or IGNORED_DONE not in suspect[1]:
                        yield settings, gamma, suspect


def _fine_theta(measure: Measure, gamma: float) -> float:
    """A power of ten at which the values would be right."""
    enough = RIGHT * (largest(measure.values) or 1.0) * max(1 - gamma, 1e-3)
    return float(10 ** np.floor(np.log10(enough)))


def _reproduces(model: Model, measure: Measure, values: Floats, gamma: float) -> bool:
    """Whether the table is these values, or their Q. One state rules most sweeps out."""
    state, close = measure.probe, 2 * measure.own_allowance
    if measure.kind == "values":
        return abs(values[state] - measure.values[state]) <= close and measure.matches(values, SAME)
    ahead = sum(
        o.probability * values[o.next_state] for o in model.outcomes(state, 0) if not o.done
    )
    near = abs(model.rewards[0, state] + gamma * ahead - measure.numbers[0, state]) <= close
    return near and measure.matches(action_values(model, values, gamma), SAME)


def fitted_gammas(model: Model, measure: Measure, guess: float, uniform: bool) -> list[float]:
    """The γ with which most states satisfy the Bellman equation: roundest first, then others."""
    gamma, ahead = guess, _next_values(model, measure, uniform)
    for _ in range(6):  # which action is greedy depends on γ in turn
        ratios = implied_gammas(model, measure, ahead, gamma, uniform)
        gamma = float(np.median(ratios)) if len(ratios) else guess
    if not SMALLEST_GAMMA <= gamma <= 1.005:
        return [guess, *USUAL_GAMMAS]
    rounded = [min(1.0, round(gamma, digits)) for digits in (2, 3, 4, 6)]
    ordered = [guess, *rounded] if abs(gamma - guess) < 0.005 else [*rounded, guess]
    # Coarse rounding throws the fit off, but then a usual γ nearby may still match.
    return list(dict.fromkeys([*ordered, *sorted(USUAL_GAMMAS, key=lambda g: abs(g - gamma))]))


def implied_gammas(
    model: Model, measure: Measure, ahead: Floats, guess: float, uniform: bool
) -> Floats:
    """v = r + γ·v' solved for γ, in each state where v' is large enough to tell."""
    if uniform and measure.kind == "values":
        policy = model.uniform_policy()
    else:
        q = measure.numbers if measure.kind == "q" else model.rewards + guess * ahead
        policy = lowest(q == q.max(axis=0))
    later = under(policy, ahead)
    telling = measure.counted & (np.abs(later) > 0.2 * np.abs(later).max())
    telling &= np.isfinite(measure.values) & (measure.values != 0)
    now = measure.values - under(policy, model.rewards)
    return np.asarray(now[telling] / later[telling])


def _next_values(model: Model, measure: Measure, uniform: bool) -> Floats:
    """The expected value of the next state, by the table, at [action, state]."""
    numbers = measure.numbers if uniform else measure.values
    numbers = np.where(np.isfinite(numbers), numbers, 0.0)
    values = numbers if numbers.ndim == 1 else numbers.mean(axis=0)
    ahead: Floats = model.transitions @ values
    return ahead.reshape(model.rewards.shape)
