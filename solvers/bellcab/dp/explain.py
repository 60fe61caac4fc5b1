"""Where a snapshot's numbers come from, for one state or a few."""

from typing import NamedTuple

import numpy as np

from bellcab.mdp.arrays import Floats, Ints, Mask, Policy, difference
from bellcab.mdp.bellman import action_values, best_actions, under
from bellcab.mdp.model import Model
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot, Step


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
    def action(self) -> int:
        """The action to look at first."""
        weights = self.best if self.equation is Step.ITERATE_VALUES else self.policy
        return int(np.lexsort((-self.q, -weights.astype(float)))[0])

    def leads_to(self, action: int) -> int:
        return _likeliest(self.state, [(t.probability, t.next_state) for t in self.terms[action]])


def likeliest_route(model: Model, policy: Policy, state: int, most: int = 200) -> list[int]:
    """Where a policy leads if nothing slips, until it ends, repeats or has no likeliest way."""
    route = [state]
    while policy.ndim == 1 and len(route) < most:
        outcome = max(model.outcomes(route[-1], int(policy[route[-1]])))
        if outcome.probability <= 0.5 or outcome.next_state in route:
            break
        route.append(outcome.next_state)
        if outcome.done:
            break
    return route


def _likeliest(here: int, outcomes: list[tuple[float, int]]) -> int:
    """The likeliest next state, preferring one that is somewhere else."""
    chance: dict[int, float] = {}
    for probability, state in outcomes:
        chance[state] = chance.get(state, 0.0) + probability
    return max(chance, key=lambda state: (state != here, round(chance[state], 12)))


def backup(problem: Problem, now: Snapshot, state: int) -> Backup:
    model = problem.model
    swept = now.step in (Step.EVALUATE, Step.ITERATE_VALUES) and not 0 < now.backed_up <= state
    before = now.before if now.before is not None and (swept or now.backed_up) else now.values

    def term(probability: float, next_state: int, reward: float, done: bool) -> Term:
        fresh = problem.settings.in_place and next_state < state and before is not now.values
        fresh = fresh and not 0 < now.backed_up <= next_state
        value = float((now.values if fresh else before)[next_state])
        return Term(probability, next_state, reward, None if done else value, fresh and not done)

    terms = [
        [term(*outcome) for outcome in model.outcomes(state, action) if outcome.probability > 0]
        for action in range(model.n_actions)
    ]
    q = np.array(
        [
            sum(t.probability * (t.reward + problem.gamma * (t.next_value or 0)) for t in each)
            for each in terms
        ]
    )
    q[np.isnan(q)] = -np.inf
    choice = now.policy[state]
    policy = choice if choice.ndim else (np.arange(model.n_actions) == choice).astype(float)
    best = best_actions(q[:, None])[:, 0]
    equation = now.step if swept else None
    return Backup(
        state, equation, terms, q, policy, best, float(before[state]), float(now.values[state])
    )


class Choices(NamedTuple):
    """The policy in some states, as it stood when it was made."""

    tied: Mask  # [action, state]
    lead: Floats  # of the best Q over the next best that is not tied with it
    unsure: Mask  # the lead may be nothing but leftover evaluation error
    flipped: Mask  # this step changed the action, for a better reason than that


def choices(problem: Problem, now: Snapshot, states: Ints | None = None) -> Choices | None:
    """None if the policy was not made by being greedy."""
    if now.basis is None:
        return None
    exact = now.step is Step.SOLVE_EXACTLY
    q = action_values(problem.model_of(now), now.basis, problem.gamma, states)
    these = slice(None) if states is None else states
    tied = best_actions(q)
    lead = difference(q.max(axis=0), q.max(axis=0, where=~tied, initial=-np.inf))
    noise = 0.0 if exact else problem.noise
    flipped = np.zeros(len(lead), dtype=bool)
    made_now = now.step in (Step.IMPROVE, Step.ITERATE_VALUES) and not now.backed_up
    if made_now and now.old_policy is not None:
        gain = difference(under(now.policy[these], q), under(now.old_policy[these], q))
        flipped = gain > noise
        if now.old_policy.ndim == 2:
            flipped &= lead >= noise
    return Choices(tied, lead, lead < noise, flipped)
