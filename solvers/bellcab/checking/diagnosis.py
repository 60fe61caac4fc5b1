"""Naming the mistake that made a table."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from bellcab.checking.accounts import ALL_UP_TO, TIGHT, Account, Equations
from bellcab.checking.discount import (
    FINER_GAMMAS,
    USUAL_GAMMAS,
    candidate_gammas,
    next_values,
    settled_gammas,
)
from bellcab.checking.early import early_sweeps, is_table
from bellcab.checking.measures import RIGHT, Measure
from bellcab.checking.mistakes import MISTAKES, Finding, Mistake
from bellcab.checking.orders import is_no_accident
from bellcab.exact.evaluation import policy_values
from bellcab.exact.optimum import optimum_of
from bellcab.mdp.arrays import Mask, largest
from bellcab.mdp.bellman import action_values, best_actions, first_action
from bellcab.mdp.model import Model
from bellcab.mdp.policy import Policy, Stochastic, uniform_policy
from bellcab.solving.settings import SolverSettings
from bellcab.solving.snapshot import Snapshot

SOLVED_UP_TO = 100_000  # outcomes; a larger model is not solved again for each mistake
UNFINISHED = "not-converged"
IMPROVE = "Make the policy greedy and evaluate again, until it stops changing."
UNIFORM_POLICY = Finding(
    "uniform-policy", f"This is the uniform random policy, evaluated but never improved. {IMPROVE}"
)
ONE_POLICY = Finding(
    "one-policy", f"These are the exact values of one policy, which can be bettered. {IMPROVE}"
)
ARGMIN = Finding("argmin", "It takes the worst action, not the best: use max and argmax.")


class Diagnosis(NamedTuple):
    model: Model  # as the code that made the table saw it
    gamma: float
    findings: tuple[Finding, ...]  # none: the numbers are right
    alternatives: tuple[Finding, ...] = ()  # other mistakes that give the same numbers
    policy: Policy | None = None  # whose values they are, if that is not the greedy one


class BugMatcher:
    """It keeps what it works out about its model, for any number of tables."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.optimum_of = cache(optimum_of)  # which holds on to them
        self._model_with = cache(self._model_with)  # type: ignore[method-assign]
        self._early = cache(lambda model, gamma: list(early_sweeps(model, gamma)))

    @cached_property
    def equations(self) -> Equations:
        return Equations(self.model)

    def of_numbers(self, measure: Measure, gamma: float, infer: bool) -> Diagnosis | None:
        """What makes these numbers, if anything known does. With `infer`, `gamma` is a guess."""
        right = self.right_gamma(measure, gamma) if infer else None
        if right is not None or self._is_right(measure, gamma, RIGHT):
            return Diagnosis(self.model, gamma if right is None else right, ())
        # Other γ are always tried: to be right for one of those is not to be unfinished for this.
        gammas = [gamma, *USUAL_GAMMAS, *FINER_GAMMAS]
        accounts = [*self.equations.accounts(measure, gammas)]
        least = min((each.size for each in accounts), default=np.inf)
        if least > TIGHT / 100:
            fitted = self.equations.other_rewards(measure, gamma, infer)
            accounts += [each for each in fitted if 20 * each.size < least]
        close = 3 * min((each.size for each in accounts), default=0.0) + 1e-7
        accounts = [
            each for each in accounts if each.size <= close and (infer or each.gamma == gamma)
        ]
        accounts.sort(key=lambda each: (each.faults, each.gamma not in gammas, each.size))
        best = accounts[0] if accounts else None
        if best is None or best.size > TIGHT / 100 or best.choice == "some":
            others = [*settled_gammas(self.model, measure, gamma), *USUAL_GAMMAS] if infer else []
            # At γ = 1 a run first looks for endless loops, which is too slow for a mere guess.
            others = [g for g in others if g < 1 or self.model.n_states <= 1_000]
            early = [best.gamma] if best and best.size <= TIGHT else [gamma, *others]
            if found := self._at_an_early_sweep(measure, early):
                return self._right_after_all(measure, found)
        if best is None:
            return None
        found = self._from(best, measure)
        rivals = (
            self._from(each, measure).findings
            for each in accounts[1:]
            if each.gamma == best.gamma and (each.faults == best.faults or best.rewards)
        )
        also = {f.code: f for each in rivals for f in each if f.code not in dict(found.findings)}
        rounded = measure.largest_rounding > 0 and best.choice == "mean"
        sweep = self._at_an_early_sweep(measure, [best.gamma]) if rounded else None
        if sweep and UNIFORM_POLICY not in sweep.findings:  # to so few digits, either may be so
            also |= {f.code: f for f in sweep.findings}
        return self._right_after_all(measure, found._replace(alternatives=tuple(also.values())))

    def right_gamma(self, measure: Measure, guess: float) -> float | None:
        """A γ for which these are the optimal numbers, if there is one."""
        candidates = candidate_gammas(self.model, measure, guess) | dict.fromkeys(
            FINER_GAMMAS, RIGHT
        )
        return next(
            (g for g, share in candidates.items() if self._is_right(measure, g, share)), None
        )

    def of_policy(self, policy: Policy, played: Mask, gamma: float) -> tuple[Finding, ...]:
        """The mistake that would force a policy's own, where chance or another γ would not."""
        if isinstance(policy, Stochastic) and np.allclose(policy.array, policy.array[:, :1]):
            return (UNIFORM_POLICY,)
        model, optimum = self.model, self.optimum_of(self.model, gamma)
        upside_down = np.where(model.available, -optimum.q, -np.inf)
        suspects = [(best_actions(upside_down), ARGMIN)]
        small = len(model.done) <= SOLVED_UP_TO
        for mistakes in self.equations.suspects[1:]:
            if len(mistakes) == 1 and (small or mistakes[0] in MISTAKES[:2]):
                wrong = self.optimum_of(self._model_with(mistakes, gamma), gamma)
                suspects += [(wrong.costs == 0, mistakes[0].finding)] * bool(
                    np.isfinite(wrong.values).all()
                )
        found = {
            finding.code: finding
            for best, finding in suspects
            if policy.keeps_to(best)[played].all()
            and (played & ~(best & (optimum.costs == 0)).any(axis=0)).any()
            and is_no_accident(best, played, 100)
        }
        starts = model.start > 0
        if found and any(
            self.optimum_of(model, g).is_optimal(policy, starts) for g in USUAL_GAMMAS
        ):
            return ()
        return tuple(found.values())

    def _is_right(self, measure: Measure, gamma: float, share: float) -> bool:
        # Far cheaper than the exact values, and true of anything close to them.
        q = self.model.rewards + gamma * next_values(self.model, measure)
        backed_up = q if measure.kind == "q" else q.max(axis=0)
        residual = measure.errors(backed_up)[..., measure.counted & np.isfinite(measure.values)]
        allowed = share * largest(measure.numbers) + measure.largest_rounding
        if residual.size and np.median(residual) > 2.1 * allowed:
            return False
        optimum = self.optimum_of(self.model, gamma)
        return measure.matches(optimum.q if measure.kind == "q" else optimum.values, share)

    def _right_after_all(self, measure: Measure, found: Diagnosis) -> Diagnosis:
        """The search may have turned up a γ for which the numbers are close enough."""
        right = self._is_right(measure, found.gamma, RIGHT)
        return Diagnosis(self.model, found.gamma, ()) if right else found

    def _model_with(self, mistakes: tuple[Mistake, ...], gamma: float) -> Model:
        if mistakes in ((), MISTAKES[:1]):
            return self.model.ignoring_done if mistakes else self.model
        return self.equations.terms(mistakes, gamma).as_model()

    def _from(self, account: Account, measure: Measure) -> Diagnosis:
        mistakes, choice, gamma, size, unfinished, terms, rewards = account
        model = terms.as_model() if rewards else self._model_with(mistakes, gamma)
        findings, policy = [each.finding for each in mistakes], None
        if rewards:
            changes = ", ".join(f"{theirs:.3g} for {name}" for name, (_, theirs) in rewards.items())
            findings.append(
                Finding(
                    "other-rewards",
                    f"These are right for other rewards: {changes}. Use the world's own.",
                )
            )
        if choice in ("some", "min") and measure.kind == "values":
            gaps = np.abs(
                action_values(model, np.nan_to_num(measure.values, True, 0, 0, 0), gamma)
                - measure.values
            )
            own = gaps <= gaps.min(axis=0) + TIGHT * measure.size
            policy = first_action(own)
            if choice == "some" and not (mistakes and mistakes[-1].code == "zeroed-value"):
                findings.append(self._never_improved(model, measure, gamma, own))
        findings += {"mean": [UNIFORM_POLICY], "min": [ARGMIN]}.get(choice, [])
        if not findings or (unfinished and size / max(1 - gamma, 0.02) > 2 * RIGHT):
            left = f"One more sweep would still change a value by {size * measure.size:.2g}."
            findings.append(_stopped(f"It stopped too soon. {left}", measure, gamma))
        return Diagnosis(model, gamma, tuple(findings), policy=policy)

    def _never_improved(self, model: Model, measure: Measure, gamma: float, own: Mask) -> Finding:
        """A policy that beats the random one everywhere has been improved, but not often enough."""
        played, random = measure.counted, policy_values(model, uniform_policy(model), gamma)
        best = self.optimum_of(model, gamma).costs == 0
        # An improvement would have brought in an action that is the only best one in many states.
        needed = (best & (best.sum(axis=0) == 1))[:, played].sum(axis=1) > 2
        if (
            own[:, played].all(axis=1).any()
            or (needed & ~(own & (own.sum(axis=0) == 1))[:, played].any(axis=1)).any()
            or (own & best).any(axis=0)[played].mean() < 0.5
            or (measure.values < random - RIGHT * measure.size)[played].any()
        ):
            return ONE_POLICY
        return Finding(
            UNFINISHED,
            f"These are the values of a policy that can be bettered: too few rounds. {IMPROVE}",
        )

    def _at_an_early_sweep(self, measure: Measure, gammas: list[float]) -> Diagnosis | None:
        small = len(self.model.done) <= SOLVED_UP_TO
        most = None if small else 1 + (len(self.model.done) <= ALL_UP_TO)
        for gamma in list(dict.fromkeys(gammas))[:most]:
            found: dict[frozenset[str], Diagnosis] = {}  # by their codes
            for mistakes in self.equations.suspects[: 1 + (gamma < 1)]:
                model = self._model_with(mistakes, gamma)
                for settings, now in (self._early if small else early_sweeps)(model, gamma):
                    if is_table(model, measure, now.values, gamma):
                        blameless = not mistakes and settings.method == "vi"
                        findings = (
                            *(m.finding for m in mistakes),
                            *_at_sweep(settings, now, measure, gamma, blameless),
                        )
                        if findings:
                            found.setdefault(
                                frozenset(dict(findings)), Diagnosis(model, gamma, findings)
                            )
            if found:
                first, *rest = found.values()
                codes = frozenset(dict(first.findings))
                # The first sweep of the random policy may be that of value iteration too.
                more = [
                    f
                    for each in rest[:1]
                    for f in each.findings
                    if f == UNIFORM_POLICY and f.code not in codes
                ]
                return first._replace(alternatives=tuple(more))
        return None


def _at_sweep(
    settings: SolverSettings, now: Snapshot, measure: Measure, gamma: float, blameless: bool
) -> list[Finding]:
    """If the backup is `blameless`, a table that is not right can only have stopped too soon."""
    method = "value iteration" if settings.method == "vi" else "evaluation"
    where = f"sweep {now.sweeps} of {method} ({settings.sweep.replace('-', ' ')})"
    words = f"These are the numbers after {where}, when Δ was still {now.delta:.2g}."
    moving = blameless or now.delta >= RIGHT * (1 - gamma) * measure.size
    random = [UNIFORM_POLICY] * isinstance(now.pi, Stochastic)
    return random + [_stopped(words, measure, gamma)] * moving


def _stopped(words: str, measure: Measure, gamma: float) -> Finding:
    enough = 10 ** np.floor(np.log10(RIGHT * (measure.size or 1.0) * max(1 - gamma, 1e-3)))
    return Finding(
        UNFINISHED, f"{words} Keep going until the policy is stable and Δ is below {enough:.0e}."
    )
