"""Policy iteration that does only as much as it has to, for any model with γ < 1.

The answer is certain all the same. If one backup changes the values by between `low` and `high`,
then V* is above them by between low/(1−γ) and high/(1−γ) (MacQueen's bounds). Where states mix
well, those two meet long before either comes near 0.

Each policy is evaluated loosely while many actions still change: by sweeps; if they converge
slowly, by BiCGSTAB; and if that does too, by an LU. An improvement skips the actions that cannot
have caught up.
"""

import math
from collections.abc import Callable

import numpy as np

from bellcab.exact.chains import by_doubling
from bellcab.exact.iteration import ExactResult
from bellcab.exact.krylov import correction
from bellcab.exact.layered import CLOSE
from bellcab.exact.linear import factorised, is_narrow
from bellcab.mdp.arrays import Floats, Ints, spans
from bellcab.mdp.bellman import ROUNDING, action_values, first_action
from bellcab.mdp.model import Model
from bellcab.mdp.policy import Deterministic
from bellcab.progress import tick

MOST_ROUNDS = 2_000
LOOSELY = 0.1  # the share of its residual that an evaluation leaves, while any action changes
FEW = 0.002  # the share of states that change, below which a policy is worth an LU
SWEEPS = 2  # the fewest between one look at their progress and the next
KRYLOV_COST = 24  # in sweeps


def inexact_policy_iteration(model: Model, gamma: float) -> ExactResult | None:
    """Its error is at most CLOSE, and where rounding allows, that share of the least value."""
    n, horizon = model.n_states, 1 / (1 - gamma)
    current = _Policy(model, gamma)
    evaluation = _Evaluation(current)
    values, best = np.zeros(n), current.rewards
    for rounds in range(1, MOST_ROUNDS):
        tick(f"solving, policy {rounds}")
        low, high = current.bounds(best - values)
        shift, enough = gamma * horizon * (low + high) / 2, CLOSE / horizon
        if high - low <= enough or rounds > 1:
            sizes = np.abs(best + shift) + np.abs(current.rewards)
            least = sizes.min(where=~model.terminal, initial=1.0) if current.ends else sizes.min()
            enough = max(enough * min(least, 1.0), 2 * ROUNDING * float(np.abs(best).max()))
        if high - low <= enough:
            values = best + shift * (1 - model.ending.take(current.rows))
            return ExactResult(values, None, Deterministic(current.rows // n), enough * horizon / 2)
        loosely = (high - low) * LOOSELY * (1 if current.changed else LOOSELY**3)
        before, values = values, evaluation.run(best, max(enough / 2, loosely))
        best = current.improve(values, before)
    return None


class _Policy:
    """The greedy policy's rows of the model, and what is known of the other actions."""

    def __init__(self, model: Model, gamma: float) -> None:
        self.model, self.gamma, self.ends = model, gamma, bool(model.ending.any())
        self.ceiling = model.rewards.copy()  # (A, S): no Q is above it
        self.rows = self._greedy_rows(self.ceiling)
        self.moves, self.rewards = model.moves[self.rows], model.rewards.take(self.rows)
        self.changed = 1.0  # the share of states, in the last improvement

    def bounds(self, change: Floats) -> tuple[float, float]:
        """An ending is as a state whose value never changes."""
        low, high = float(change.min()), float(change.max())
        return (min(low, 0.0), max(high, 0.0)) if self.ends else (low, high)

    def sweep(self, values: Floats) -> Floats:
        after: Floats = self.moves @ values
        after *= self.gamma
        after += self.rewards
        return after

    def improve(self, values: Floats, before: Floats) -> Floats:
        """Turn greedy about `values`, having been so about `before`. Returns max Q, shape (S,)."""
        model, q, own = self.model, self.ceiling, self.sweep(values)
        q += self.gamma * self.bounds(values - before)[1]
        q.put(self.rows, own)
        rivals = np.flatnonzero(q > own)
        if len(rivals) > q.size / 4:  # to pick rows out costs three times what they do
            self.ceiling = q = action_values(model, values, self.gamma)
            own = q.take(self.rows)
        elif len(rivals):
            q.put(rivals, model.rewards.take(rivals) + self.gamma * (model.moves[rivals] @ values))
        best: Floats = q.max(axis=0)
        self._switch(np.flatnonzero(best > own))
        return best

    def _greedy_rows(self, q: Floats, states: Ints | None = None) -> Ints:
        actions = first_action(q == q.max(axis=0)).array.astype(np.intp)
        return actions * self.model.n_states + (
            np.arange(len(actions)) if states is None else states
        )

    def _switch(self, states: Ints) -> None:
        whole, rows = self.model.moves, self._greedy_rows(self.ceiling[:, states], states)
        self.changed, old = len(states) / len(self.rows), self.rows[states]
        self.rows[states], self.rewards[states] = rows, self.model.rewards.take(rows)
        if isinstance(whole, np.ndarray):
            self.moves[states] = whole[rows]
            return
        lengths = whole.indptr[rows + 1] - whole.indptr[rows]
        if self.changed > 0.1 or (lengths != whole.indptr[old + 1] - whole.indptr[old]).any():
            self.moves = whole[self.rows]
        else:  # the new rows fit where the old ones are
            to, source = (
                spans(self.moves.indptr[states], lengths),
                spans(whole.indptr[rows], lengths),
            )
            self.moves.data[to], self.moves.indices[to] = whole.data[source], whole.indices[source]


class _Evaluation:
    """It remembers which ways have proved too slow for this model."""

    def __init__(self, policy: _Policy) -> None:
        self.policy, self.gamma = policy, policy.gamma
        self.krylov_fails = self.narrow = False
        self.last_lu: Callable[[Floats], Floats] | None = None

    def run(self, values: Floats, target: float) -> Floats:
        """Values whose next sweep would have bounds within about `target` of each other."""
        policy, span, swept = self.policy, math.inf, 0
        lu_cost, batch = 8 * math.sqrt(len(values)), 1  # in sweeps, as on a map
        while not self.narrow:
            for _ in range(batch):
                before, values, swept = values, policy.sweep(values), swept + 1
            low, high = policy.bounds(change := values - before)
            if not target < high - low < span:
                return values
            rate, span = ((high - low) / span) ** (1 / batch), high - low
            to_go = math.log(target / span) / math.log(rate) if 0 < rate < 1 else 0
            first_look, batch = swept == 1 + SWEEPS, min(max(int(to_go), SWEEPS), 2 * swept + 1)
            if to_go < KRYLOV_COST:
                continue
            tick("evaluating a policy")
            if policy.model.deterministic and not isinstance(policy.moves, np.ndarray):
                return by_doubling(policy.moves, policy.rewards, self.gamma)
            if first_look and is_narrow(policy.moves):
                break
            if not self.krylov_fails or (self.last_lu and to_go > lu_cost / 4):
                change -= 0.0 if policy.ends else (low + high) / 2  # a constant moves no bound
                steps = 6 if self.last_lu else 12 + int(2 * math.log(span / target))
                found = correction(
                    policy.moves, self.gamma, change, target / span / 2, steps, self.last_lu
                )
                if found is not None:
                    return np.asarray(before + found)
                self.krylov_fails, self.last_lu = True, None
            if policy.changed > FEW and swept > 2 * KRYLOV_COST:
                return values  # this policy will not last
            if policy.changed <= FEW and to_go > lu_cost and (swept > lu_cost / 4):
                break
        self.narrow = is_narrow(policy.moves)
        self.last_lu = factorised(policy.moves, self.gamma)
        return self.last_lu(policy.rewards)
