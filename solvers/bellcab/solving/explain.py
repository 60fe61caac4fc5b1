"""Where a snapshot's numbers come from, for one state or a few."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bellcab.mdp.arrays import Floats, Ints, Mask, difference
from bellcab.mdp.bellman import action_values, best_actions
from bellcab.mdp.model import Model
from bellcab.mdp.policy import Policy, Stochastic
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot, Step

MOST_TERMS = 12  # for an action: past that, the least likely are summed up in one
OTHERS = -1  # that one's next state


class Term(NamedTuple):
    probability: float
    next_state: int
    reward: float
    next_value: float | None  # None: the episode ends, and no value crosses an ending
    fresh: bool  # already backed up in the same in-place sweep


class Backup(NamedTuple):
    """One state's backup, with the numbers that it really read."""

    state: int
    equation: Step | None  # EVALUATE or ITERATE_VALUES; None if Q is only being compared
    terms: list[list[Term]]  # by action
    q: Floats
    policy: Floats  # π(a|s)
    best: Mask
    old_value: float
    value: float

    @property
    def available(self) -> Mask:
        return np.array([terms[0].reward > -np.inf for terms in self.terms])

    @property
    def action(self) -> int:
        """The action to look at first."""
        weights = self.best if self.equation is Step.ITERATE_VALUES else self.policy
        return int(np.lexsort((-self.q, -weights.astype(float)))[0])

    def leads_to(self, action: int) -> int:
        """The action's likeliest next state, preferring one that is somewhere else."""
        chance: dict[int, float] = defaultdict(float)
        for term in self.terms[action]:
            chance[term.next_state] += term.probability
        chance.pop(OTHERS, None)
        return max(chance, key=lambda state: (state != self.state, round(chance[state], 12)))


def likeliest_route(model: Model, policy: Policy, state: int, most: int = 200) -> list[int]:
    """Where a policy leads if nothing slips, until it ends, repeats or has no likeliest way."""
    route = [state]
    while (action := policy.sure_action(route[-1])) is not None and len(route) < most:
        outcome = max(model.outcomes(route[-1], action))
        if outcome.probability <= 0.5 or outcome.next_state in route:
            break
        route.append(outcome.next_state)
        if outcome.done:
            break
    return route


def explain_backup(
    problem: Problem,
    now: Snapshot,
    state: int,
    old_values: Floats,
    new_below: int = 0,
    equation: Step | None = None,
) -> Backup:
    """A backup that reads `old_values`, but the snapshot's own for states below `new_below`."""
    model = problem.model

    def terms_of(action: int) -> list[Term]:
        span = slice(*model.row_starts[action * model.n_states + state :][:2])
        p, after = model.probability[span], model.next_state[span]
        r, done = model.reward[span], model.done[span]
        fresh = (after < new_below) & ~done
        v = np.where(done, 0.0, np.where(fresh, now.values[after], old_values[after]))
        listed = (
            np.flatnonzero(p)
            if np.count_nonzero(p) <= MOST_TERMS
            else np.argsort(-p)[: MOST_TERMS - 1]
        )
        terms = [
            Term(
                float(p[n]),
                int(after[n]),
                float(r[n]),
                None if done[n] else float(v[n]),
                bool(fresh[n]),
            )
            for n in listed
        ]
        if len(listed) < np.count_nonzero(p):
            rest = (p > 0) & ~np.isin(np.arange(len(p)), listed)
            means = (float(np.average(each[rest], weights=p[rest])) for each in (r, v))
            terms.append(Term(float(p[rest].sum()), OTHERS, next(means), next(means), False))
        return terms

    terms = [terms_of(action) for action in range(model.n_actions)]
    q = np.array(
        [
            sum(t.probability * (t.reward + problem.gamma * (t.next_value or 0)) for t in each)
            for each in terms
        ]
    )
    q[np.isnan(q)] = -np.inf
    chances, best = now.pi.chances(state, model.n_actions), best_actions(q[:, None])[:, 0]
    old, new = float(old_values[state]), float(now.values[state])
    return Backup(state, equation, terms, q, chances, best, old, new)


class Choices(NamedTuple):
    """The policy in some states, as it stood when it was made."""

    tied: Mask  # (A, states); the other fields have shape (states,)
    lead: Floats  # of the best Q over the next best that is not tied with it
    unsure: Mask  # the lead may be nothing but leftover evaluation error
    flipped: Mask  # this step changed the action, for a better reason than that


def noise_in(problem: Problem) -> float:
    """How much evaluation error can be left in a value when Δ has fallen below θ."""
    return problem.settings.theta / ((1 - problem.gamma) or 1)


def choices(problem: Problem, now: Snapshot, states: Ints | None = None) -> Choices | None:
    """For these states, or all. None if the policy was not made by being greedy."""
    if now.greedy_for is None:
        return None
    q = action_values(problem.model, now.greedy_for, problem.gamma, states)
    tied = best_actions(q)
    lead = difference(q.max(axis=0), q.max(axis=0, where=~tied, initial=-np.inf))
    noise = 0.0 if now.step is Step.SOLVE_EXACTLY else noise_in(problem)
    flipped = np.zeros(len(lead), dtype=bool)
    if now.step in (Step.IMPROVE, Step.ITERATE_VALUES) and not now.backed_up and now.old_pi:
        these = slice(None) if states is None else states
        new, old = (policy.in_states(these).expected(q) for policy in (now.pi, now.old_pi))
        flipped = difference(new, old) > noise
        if isinstance(now.old_pi, Stochastic):
            flipped &= lead >= noise
    return Choices(tied, lead, lead < noise, flipped)
