"""Which Bellman equation a table satisfies, if not the right one. Nothing is solved or replayed."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bellcab.checking.discount import SMALLEST_GAMMA, USUAL_GAMMAS
from bellcab.checking.measures import Measure
from bellcab.checking.mistakes import MISTAKES, Mistake, Terms
from bellcab.mdp.arrays import Floats, Mask
from bellcab.mdp.model import Model
from bellcab.progress import tick

# A residual, as a share of the largest value: that any usual θ leaves, and a very loose one.
TIGHT, LOOSE = 1.5e-4, 0.04
PAIRS_UP_TO, ALL_UP_TO = 20_000, 1_500_000  # outcomes; past that, only the commonest are tried
CHOICES = ("max", "mean", "min", "some")  # how a state's value comes from its Q


class Account(NamedTuple):
    mistakes: tuple[Mistake, ...]
    choice: str
    gamma: float
    size: float  # of the largest residual, rounding apart, as a share of the largest value
    unfinished: bool  # the residual is all on one side and widespread, as a run leaves it
    terms: Terms
    rewards: dict[str, tuple[float, float]] = {}  # noqa: RUF012 (by kind: the world's, and theirs)

    @property
    def faults(self) -> float:
        """The vaguer an account, the more it counts for."""
        return (
            len(self.mistakes)
            + {"max": 0, "some": 1.5}.get(self.choice, 1)
            + 2 * bool(self.rewards)
        )

    @property
    def plausible(self) -> bool:
        return self.size <= TIGHT or (
            self.size <= LOOSE and self.unfinished and self.choice != "some"
        )


class Equations:
    """A model's backup, with each mistake that changes it and each pair of those."""

    def __init__(self, model: Model) -> None:
        self.model, self.right = model, Terms.right(model)
        outcomes = len(model.done)
        tried = MISTAKES if outcomes <= ALL_UP_TO else MISTAKES[:2]
        singles = [each for each in tried if self._differs(each.make(self.right, 0.5), self.right)]
        pairs = [
            (a, b)
            for a, b in combinations(singles, 2)
            if a.code != b.code and (a is MISTAKES[0] or outcomes <= PAIRS_UP_TO)
        ]
        self.suspects: list[tuple[Mistake, ...]] = [(), *((each,) for each in singles), *pairs]

    def terms(self, mistakes: Sequence[Mistake], gamma: float) -> Terms:
        return reduce(lambda terms, mistake: mistake.make(terms, gamma), mistakes, self.right)

    def accounts(self, measure: Measure, gammas: Sequence[float]) -> Iterator[Account]:
        """The plausible ones, at these γ; and those that fit closely at a γ of their own."""
        table = _Table(measure)
        for mistakes in self.suspects:
            tick("looking for the mistake")
            fixed = None if any(m.by_gamma for m in mistakes) else self.terms(mistakes, 1.0)
            for choice in CHOICES[: 3 + (measure.kind == "values")]:
                sums = table.sums(fixed, choice) if fixed else None

                def at(gamma: float) -> tuple[Terms, Floats, Floats]:
                    terms = fixed or self.terms(mistakes, gamma)  # noqa: B023
                    return terms, *(sums or table.sums(terms, choice))  # noqa: B023

                if choice != "max" and len(mistakes) > 1:
                    continue
                own = table.fitted_gamma(at, choice, gammas[0])
                # Far from the γ that most states imply, no equation can be close.
                near = [g for g in gammas if own is None or abs(g - own) < 0.06 or g == gammas[0]]
                for gamma in dict.fromkeys(
                    [*near, *([round(own, 2), round(own, 3)] if own else [])]
                ):
                    terms, rewards, ahead = at(gamma)
                    size, unfinished = table.judge(
                        left := table.residual(rewards + gamma * ahead, choice)
                    )
                    found = Account(
                        mistakes,
                        choice,
                        gamma,
                        size,
                        unfinished and gamma in gammas[: 1 + len(USUAL_GAMMAS)],
                        terms,
                    )
                    if found.plausible and table.is_evidence(found, left):
                        yield found

    def other_rewards(self, measure: Measure, gamma: float, infer: bool) -> Iterator[Account]:
        """By least squares, with one unknown for each kind of outcome, and perhaps γ."""
        model, table, right = self.model, _Table(measure), self.right
        kinds = np.column_stack(
            [right.reward, model.done, model.done & model.goal[model.next_state]]
        )
        if (
            len(np.unique(right.reward[:: 1 + len(right.reward) // 5_000])) > 5
            or len(kinds) > ALL_UP_TO
        ):
            return
        _, examples, kind = np.unique(
            kinds @ [1, 1e-7, 1e-8], return_index=True, return_inverse=True
        )
        chances = np.array(
            [right.of.summed(right.paying * (kind == k)) for k in range(len(examples))]
        )
        names = [_name(model, n) for n in examples]
        for mistakes in ((), MISTAKES[:1]):
            terms = self.terms(mistakes, gamma)
            rewards, ahead = table.sums(terms, "max")
            if mistakes and np.allclose(ahead, table.sums(right, "max")[1]):
                return  # nothing lies beyond the endings to be carried across
            for first in (
                rewards + gamma * ahead,
                ahead + np.where(model.available, 0, -np.inf),
                ahead - table.size * chances[np.argmin(right.reward[examples])],
                ahead - table.size * (model.ending - model.winning),
                ahead + 3 * table.size * model.winning,
            ):
                changes, found = table.fit(first, rewards, ahead, chances, gamma, infer)
                if infer and SMALLEST_GAMMA <= (found := round(found, 3)) <= 1:
                    q = rewards + np.tensordot(changes, chances, 1) + found * ahead
                    changes, _ = table.fit(q, rewards, ahead, chances, found, False)
                theirs = terms._replace(reward=terms.reward + changes[kind])
                size, _ = table.judge(table.residual(theirs.rewards + found * ahead, "max"))
                changed = (
                    np.abs(changes) > 3 * (size * table.size + table.rounding) + 1e-6 * table.size
                )
                was = right.reward[examples]
                listed = {
                    names[k]: (float(was[k]), float(was[k] + changes[k]))
                    for k in np.flatnonzero(changed)
                }
                account = Account(mistakes, "max", found, size, False, theirs, listed)
                if (
                    listed
                    and size <= TIGHT
                    and SMALLEST_GAMMA <= found <= 1
                    and table.distinct > len(examples) + 3
                    and not table.coarse
                ):
                    yield account
                    break

    def _differs(self, one: Terms, other: Terms) -> bool:
        probe, acts = (
            np.sin(np.arange(self.model.n_states) + 1.0),
            self.model.available & ~self.model.terminal,
        )
        ours, theirs = ((t.rewards + t.expected_next(probe))[acts] for t in (one, other))
        return not np.allclose(ours, theirs, rtol=1e-12, atol=1e-12)


class _Table:
    """The numbers that count, ready to be held against many equations."""

    def __init__(self, measure: Measure) -> None:
        self.measure, self.is_q, self.size = measure, measure.kind == "q", measure.size or 1.0
        self.open: Mask = measure.model.available
        self.states = np.flatnonzero(measure.counted & np.isfinite(measure.values))
        self._known = self.open & measure.counted & np.isfinite(measure.values)
        self.rounding = float(measure.rounding.max())
        self.coarse = self.rounding > 2e-3 * self.size
        self.distinct = len(np.unique(measure.values[self.states[:10_000]].round(9)))
        self._next = {
            c: np.nan_to_num(
                self.chosen(measure.numbers, c) if self.is_q else measure.values, True, 0, 0, 0
            )
            for c in CHOICES[:3]
        }

    def chosen(self, q: Floats, choice: str) -> Floats:
        if choice == "mean":
            return np.asarray(q.mean(axis=0, where=self.open))
        return np.asarray(
            q.min(axis=0, where=self.open, initial=np.inf) if choice == "min" else q.max(axis=0)
        )

    def sums(self, terms: Terms, choice: str) -> tuple[Floats, Floats]:
        return terms.rewards, terms.expected_next(self._next.get(choice, self._next["max"]))

    def residual(self, q: Floats, choice: str) -> Floats:
        numbers, states = self.measure.numbers, self.states
        if self.is_q:
            return np.asarray(q[self._known] - numbers[self._known])
        if choice != "some":
            return np.asarray(self.chosen(q, choice)[states] - numbers[states])
        return np.asarray(np.abs(q[:, states] - numbers[states]).min(axis=0))

    def judge(self, residual: Floats) -> tuple[float, bool]:
        if not len(residual):
            return np.inf, False
        small, large = sorted((max(0.0, residual.max()), max(0.0, -residual.min())))
        one_sided = small <= 0.1 * large + 2 * self.rounding
        widespread = np.mean(np.abs(residual) > 0.01 * large) > 0.3
        size = max(0.0, large - 2 * self.rounding) / self.size
        return size, bool(one_sided and widespread)

    def is_evidence(self, account: Account, residual: Floats) -> bool:
        """A few numbers, or a few digits, fit many an equation."""
        if account.choice in ("max", "mean") and set(account.mistakes) <= set(MISTAKES[:2]):
            return self.distinct > 2 or account.gamma == round(account.gamma, 2)
        vague = account.choice == "some" and any(m.code != "zeroed-value" for m in account.mistakes)
        return self.distinct > (12 if vague else 3) and not (
            self.coarse and np.abs(residual).max() > 1e-9 * self.size
        )

    def fitted_gamma(
        self, at: Callable[[float], tuple[Terms, Floats, Floats]], choice: str, gamma: float
    ) -> float | None:
        """The γ that most states imply, if that is a possible one."""
        for _ in range(3):  # which action counts depends on γ in turn
            _, rewards, ahead = at(gamma)
            here, there = (
                self.residual(rewards + g * ahead, "max" if choice == "some" else choice)
                for g in (gamma, gamma + 1e-6)
            )
            slope = (there - here) * 1e6
            if not (telling := np.abs(slope) > 0.1 * np.abs(slope).max(initial=0)).any():
                return None
            step = float(np.median(here[telling] / slope[telling]))
            if not SMALLEST_GAMMA <= (gamma := gamma - step) <= 1.02:
                return None
            if abs(step) < 1e-4:
                break
        return None if choice == "some" else min(gamma, 1.0)

    def fit(
        self, q: Floats, rewards: Floats, ahead: Floats, chances: Floats, gamma: float, infer: bool
    ) -> tuple[Floats, float]:
        """The changes of reward, and γ, that fit best, from the actions that `q` favours."""
        changes, states = np.zeros(len(chances)), self.states
        for _ in range(1 if self.is_q else 6):
            at = np.nonzero(self._known) if self.is_q else (q[:, states].argmax(axis=0), states)
            wanted = (
                self.measure.numbers[at] if self.is_q else self.measure.values[states]
            ) - rewards[at]
            columns = [*chances[:, *at], *[ahead[at]] * infer]
            found = np.linalg.lstsq(
                np.column_stack(columns), wanted - gamma * ahead[at], rcond=1e-9
            )[0]
            changes, gamma = found[: len(chances)], gamma + float(found[-1]) * infer
            q = rewards + np.tensordot(changes, chances, 1) + gamma * ahead
        return changes, gamma


def _name(model: Model, outcome: int) -> str:
    if model.done[outcome]:
        return "the goal" if model.goal[model.next_state[outcome]] else "a hole or a trap"
    return f"a step that pays {model.reward[outcome]:g} here"
