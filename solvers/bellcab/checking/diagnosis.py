"""Naming a bug by making it again and getting the same numbers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice, product
from typing import NamedTuple, get_args

import numpy as np

from bellcab.checking.discount import (
    FINER_GAMMAS,
    USUAL_GAMMAS,
    candidate_gammas,
    next_values,
    settled_gammas,
)
from bellcab.checking.measures import RIGHT, SAME, Measure
from bellcab.dp.sweeps import step_cost
from bellcab.exact.evaluation import policy_values
from bellcab.exact.optimum import optimum_of
from bellcab.mdp.arrays import Floats, Mask, difference, largest
from bellcab.mdp.bellman import action_values
from bellcab.mdp.model import Model
from bellcab.mdp.policy import Policy, Stochastic, uniform_policy
from bellcab.solving.problem import Problem
from bellcab.solving.settings import SolverSettings, Sweep
from bellcab.solving.snapshot import Snapshot, Step

BY_CHANCE = 1e-6  # the most that a random policy's odds of fitting a bug may be
MOST_STEPS = 1500  # of one method, in the search for the sweep that a table stopped at
EARLY = 60  # steps, for a table that is far from any policy's values
SEARCH_BUDGET = 1_200_000_000  # outcomes visited by that search in all, at about a nanosecond each
SCHEDULES = [
    SolverSettings(method, theta=1e-8 if method == "vi" else 1e-5, sweep=sweep, eval_sweeps=k)
    for method, k in (("vi", None), ("pi", None), ("pi", 5), ("pi", 10), ("pi", 100))
    for sweep in get_args(Sweep)
]


class Finding(NamedTuple):
    code: str
    message: str


UNFINISHED = "not-converged"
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
    alternatives: tuple[Finding, ...] = ()  # other bugs that give the same numbers


class Suspect(NamedTuple):
    model: Model  # as code with these bugs sees it
    bugs: tuple[Finding, ...]


class BugMatcher:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.optimum_of = cache(optimum_of)  # which holds on to them
        # Fewest bugs first, and none that changes nothing.
        endless = model.ignoring_done
        self.suspects = [Suspect(model, ()), Suspect(endless, (IGNORED_DONE,))]
        last = np.repeat(model.reward[model.row_starts[1:] - 1], np.diff(model.row_starts))
        if not np.array_equal(last, model.reward):
            self.suspects.append(Suspect(replace(model, reward=last), (LAST_REWARD,)))
            self.suspects.append(
                Suspect(replace(endless, reward=last), (IGNORED_DONE, LAST_REWARD))
            )

    def of_numbers(self, measure: Measure, gamma: float, infer: bool) -> Diagnosis | None:
        """What makes these numbers, if anything known does. With `infer`, `gamma` is a guess."""
        found = next(self._finished(measure, gamma, infer), None)
        if found is None:
            gammas = [gamma]
            if infer:
                settled = settled_gammas(self.model, measure, gamma)
                gammas += [*USUAL_GAMMAS, *settled]
            late = any(_is_evaluated(s.model, measure, g) for s in self.suspects for g in gammas)
            budget = SEARCH_BUDGET // (1 if late else 8)
            found = next(self._unfinished(measure, gammas, self.suspects, budget, late), None)
            # The search may have turned up the γ for which they are close enough to finished.
            for each in [found.gamma] if found else FINER_GAMMAS * infer:
                found = next(self._finished(measure, each, infer=False), found)
        if found is None or not found.findings:
            return found
        return found._replace(alternatives=self._alternatives(measure, found))

    def right_gamma(self, measure: Measure, guess: float) -> float | None:
        """A γ for which these are the optimal numbers, if there is one."""
        candidates = candidate_gammas(self.model, measure, guess, uniform=False).items()
        return next(
            (g for g, share in candidates if self._solves(self.model, measure, g, False, share)),
            None,
        )

    def of_policy(self, policy: Policy, played: Mask, gamma: float) -> tuple[Finding, ...]:
        """The bugs that would force a policy's mistakes, where chance or another γ would not."""
        if isinstance(policy, Stochastic) and np.allclose(policy.array, policy.array[:, :1]):
            return (UNIFORM_POLICY,)
        right, found = self.optimum_of(self.model, gamma).costs == 0, list[Finding]()
        for model, bugs in self.suspects[1:]:
            wrong = self.optimum_of(model, gamma)
            best = wrong.costs == 0
            forced = (played & ~(best & right).any(axis=0)).any()
            by_chance = np.log(best.mean(axis=0)[played]).sum() > np.log(BY_CHANCE)
            fits = policy.keeps_to(best)[played].all() and np.isfinite(wrong.values).all()
            if fits and forced and not by_chance and not set(found) & set(bugs):
                found += bugs
        starts = self.model.start > 0
        if found and any(
            self.optimum_of(self.model, g).is_optimal(policy, starts) for g in USUAL_GAMMAS
        ):
            return ()
        return tuple(found)

    def _alternatives(self, measure: Measure, found: Diagnosis) -> tuple[Finding, ...]:
        """The findings of any other account of the same numbers with no needless bug in it."""

        def codes(diagnosis: Diagnosis) -> set[str]:
            return {finding.code for finding in diagnosis.findings}

        others = [
            s for s in self.suspects if not codes(found) <= {*(b.code for b in s.bugs), UNFINISHED}
        ]
        accounts = [
            found,
            *self._finished(measure, found.gamma, infer=False),
            *islice(self._unfinished(measure, [found.gamma], others, SEARCH_BUDGET // 50), 1),
        ]
        shortest = [a for a in accounts if not any(codes(b) < codes(a) for b in accounts)]
        more = {f.code: f for a in shortest for f in a.findings if f.code not in codes(found)}
        return tuple(more.values())

    def _finished(self, measure: Measure, guess: float, infer: bool) -> Iterator[Diagnosis]:
        """Each suspect whose optimal values, or random policy's values, the table holds."""
        for uniform, (model, bugs) in product((False, True), self.suspects):
            gammas = candidate_gammas(model, measure, guess, uniform) if infer else {guess: RIGHT}
            for gamma, share in gammas.items():
                if self._solves(model, measure, gamma, uniform, share):
                    yield Diagnosis(model, gamma, (*bugs, UNIFORM_POLICY) if uniform else bugs)
                    break

    def _solves(
        self, model: Model, measure: Measure, gamma: float, uniform: bool, share: float
    ) -> bool:
        # Far cheaper than the exact values, and true of anything close to them.
        q = model.rewards + gamma * next_values(model, measure, uniform)
        backed_up = q if measure.kind == "q" else q.mean(axis=0) if uniform else q.max(axis=0)
        residual = measure.errors(backed_up)[..., measure.counted & np.isfinite(measure.values)]
        allowed = share * largest(measure.numbers) + measure.rounding.max()
        if residual.size and np.median(residual) > 2.1 * allowed:
            return False
        if uniform:
            values = policy_values(model, uniform_policy(model), gamma)
        else:
            values = self.optimum_of(model, gamma).values
        expected = action_values(model, values, gamma) if measure.kind == "q" else values
        return not np.isnan(values).any() and measure.matches(expected, share)

    def _unfinished(
        self,
        measure: Measure,
        gammas: list[float],
        suspects: list[Suspect],
        budget: int,
        late: bool = True,
    ) -> Iterator[Diagnosis]:
        """Each run that passes through these numbers: the likeliest first, within a budget."""
        close = 2 * (SAME * largest(measure.numbers) + measure.rounding.max())
        for settings, (model, bugs), gamma in product(SCHEDULES, suspects, dict.fromkeys(gammas)):
            if (settings.eval_sweeps and gamma != gammas[0]) or (
                gamma == 1 and IGNORED_DONE in bugs
            ):
                continue
            problem = Problem(model, gamma, settings)
            for now in islice(problem.run(), 1, MOST_STEPS if late else EARLY):
                budget -= step_cost(problem) + 25_000
                if budget < 0:
                    return
                if now.step is not Step.IMPROVE and _reproduces(
                    model, measure, now.values, gamma, close
                ):
                    random = [UNIFORM_POLICY] * isinstance(now.pi, Stochastic)
                    stopped = _stopped_at(now, settings, _fine_theta(measure, gamma))
                    yield Diagnosis(model, gamma, (*bugs, *random, stopped))
                    break


def _is_evaluated(model: Model, measure: Measure, gamma: float) -> bool:
    """Whether the numbers are close to some policy's own, as they are deep into a run."""
    q = action_values(model, np.nan_to_num(measure.values, True, 0, 0, 0), gamma)
    gaps = np.abs(difference(q, np.broadcast_to(measure.values, q.shape))).min(axis=0)
    return bool(
        np.median(gaps[measure.counted] if measure.counted.any() else 0) <= RIGHT * measure.size
    )


def _stopped_at(now: Snapshot, settings: SolverSettings, fine_theta: float) -> Finding:
    sweeps = f"{settings.eval_sweeps} sweeps a round, " if settings.eval_sweeps else ""
    return Finding(
        UNFINISHED,
        f"These are the numbers after sweep {now.sweeps} of {settings.title} "
        f"({sweeps}{settings.sweep.replace('-', ' ')}), when Δ was still {now.delta:.2g}. "
        f"Keep going until the policy is stable and Δ is below {fine_theta:.0e}.",
    )


def _fine_theta(measure: Measure, gamma: float) -> float:
    """A power of ten at which the values would be right."""
    enough = RIGHT * (measure.size or 1.0) * max(1 - gamma, 1e-3)
    return float(10 ** np.floor(np.log10(enough)))


def _reproduces(model: Model, measure: Measure, values: Floats, gamma: float, close: float) -> bool:
    """Whether the table is these values, or their Q. One state rules most sweeps out."""
    state = measure.probe
    if measure.kind == "values":
        return abs(values[state] - measure.values[state]) <= close and measure.matches(values, SAME)
    action = int(model.available[:, state].argmax())
    outcomes = model.outcomes(state, action)
    ahead = sum(o.probability * values[o.next_state] for o in outcomes if not o.done)
    near = (
        abs(model.rewards[action, state] + gamma * ahead - measure.numbers[action, state]) <= close
    )
    return near and measure.matches(action_values(model, values, gamma), SAME)
