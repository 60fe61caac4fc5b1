"""`paint`: the player writes the policy, and is scored on what it earns in expectation."""

import math
from functools import cached_property

import numpy as np

from bellcab.errors import InputError
from bellcab.exact.evaluation import expected_visits, policy_values
from bellcab.game.puzzles.level import Level
from bellcab.game.puzzles.paintings import policy_of, read_painting, shortest_routes
from bellcab.game.puzzles.puzzle import NONE, Puzzle, Trial, cannot_be_won
from bellcab.game.puzzles.search import optimal_paintings
from bellcab.game.saved import Answer, Attempt
from bellcab.mdp.arrays import Floats, Ints, Mask, largest
from bellcab.mdp.graph import routes_to
from bellcab.mdp.policy import uniform_policy
from bellcab.parsing import Count, Flag, parse, whole_between

DAILY_RUNS = 6


class PaintPuzzle(Puzzle):
    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.model, terms, n = self.world.model, level.terms, len(self.start)
        self.given, self._named_obvious = self._read("given"), self._read("obvious")
        self.locked = np.isin(np.arange(n), self._cells("locked"))
        self.fog: bool = parse("fog", terms.get("fog", False), Flag)
        self.most_arrows: int | None = parse("arrows", terms.get("arrows"), Count | None)
        self._star: int | None = parse("star", terms.get("star"), whole_between(1, 100) | None)
        self.first_answer, self.choices = tuple(self.given.tolist()), self.model.n_actions

    def trial(self, answer: Answer) -> Trial:
        """Score = 100·(V^π − V^random) / (V* − V^random) at the start, rounded down."""
        policy = policy_of(self.model, np.array(answer))
        values = policy_values(self.model, policy, self.gamma)
        values[np.abs(values) < 1e-13 * largest(values)] = 0.0  # rounding, which would print as -0
        random, best = self._range
        share = np.nan_to_num((self._at_start(values) - random) / (best - random)).clip(0, 1)
        # Where V* is 0, rounding is large beside it, but not beside the range.
        if share > 1 - 1e-13 or self.problem.optimum.is_optimal(policy, self.start > 0):
            return Trial(100, self.world, self.gamma, policy, values)
        return Trial(
            min(99, math.floor(100 * share + 1e-9)), self.world, self.gamma, policy, values
        )

    def hint(self, answer: Answer) -> int | None:
        """The state in which the most is lost: discounted visits times V* − Q*."""
        optimum, policy = self.problem.optimum, policy_of(self.model, np.array(answer))
        if self.trial(answer).score == 100:
            return None
        visits = expected_visits(policy.chain(self.model), self.start, self.gamma)
        visited = (visits > 0) & ~self.locked
        loss = np.where(visited, policy.expected(optimum.costs), 0.0) * visits
        # At γ = 1 a loop can cost nothing at each step, and lose everything.
        differs = visited & (np.array(answer) != optimum.policy.array)
        return int((loss if loss.any() else visits * differs).argmax())

    def evaluations_from(self, answer: Answer) -> int:
        """How many policy iteration takes, with the last one, which finds nothing to improve."""
        seen, fixed = set(), self.locked | ~self.paintable
        while answer not in seen:
            seen.add(answer)
            trial = self.trial(answer)
            best = (q := trial.q) == q.max(axis=0)
            keep = fixed | trial.policy.keeps_to(best)
            answer = tuple(np.where(keep, answer, best.argmax(axis=0)).tolist())
        return len(seen)

    def painted(self, answer: Answer, state: int, action: int) -> Answer:
        """With this arrow, or with NONE. What the level does not allow raises an `InputError`."""
        if action == answer[state] or not self.paintable[state]:
            return answer
        if self.locked[state]:
            raise InputError("this cell is locked")
        answer = (*answer[:state], action, *answer[state + 1 :])
        if self.most_arrows and self.arrows_used(answer) > self.most_arrows:
            raise InputError("the paint has run out: u undoes, and x restores a cell")
        return answer

    @cached_property
    def paintable(self) -> Mask:
        """Where a cab may be, and its arrow makes a difference: not on a jump. Shape (S,)."""
        outcomes, actions = self.model.outcomes, range(1, self.model.n_actions)
        return np.array(
            [
                played and any(outcomes(state, a) != outcomes(state, 0) for a in actions)
                for state, played in enumerate(self.played.tolist())
            ]
        )

    def arrows_used(self, answer: Answer) -> int:
        return int(np.count_nonzero(np.array(answer) != self.given))

    def is_over(self, attempt: Attempt) -> bool:
        return attempt.won or bool(self.level.day and len(attempt.scores) >= DAILY_RUNS)

    @cached_property
    def obvious(self) -> Answer:
        """The given arrows, and in their gaps the level's `obvious` or the shortest routes."""
        gaps = self._named_obvious
        gaps = gaps if "obvious" in self.level.terms else shortest_routes(self.world, self.played)
        painting = np.where(self.given == NONE, gaps, self.given)
        painting = np.where(self.locked | ~self.paintable, self.given, painting)
        if self.most_arrows:  # they go where the cabs come first
            forwards = policy_of(self.model, painting).chain(self.model).transitions.T.tocsr()
            order = routes_to(self.start > 0, forwards).order
            spent = order[painting[order] != self.given[order]][: self.most_arrows]
            painting = np.where(np.isin(np.arange(len(painting)), spent), painting, self.given)
        return tuple(painting.tolist())

    @cached_property
    def first_star(self) -> int:
        """By default, halfway from the obvious policy's score to 100."""
        obvious = self.trial(self.obvious).score
        if self._star and self._star <= obvious < 100:
            raise InputError(f"star must be above {obvious}, which the obvious policy scores")
        return self._star or (50 if obvious == 100 else (obvious + 101) // 2)

    @cached_property
    def par(self) -> int:
        _ = self._range, self.solution, self.first_star
        if self.trial(self.first_answer).score == 100:
            raise InputError("the given arrows are optimal already: there is nothing to paint")
        return self.evaluations_from(self.obvious)

    @cached_property
    def solution(self) -> Answer:
        """An optimal painting that keeps to the locks and to the number of arrows."""
        optimum = self.problem.optimum
        if not (self.locked.any() or self.most_arrows):
            return tuple(np.where(self.paintable, optimum.policy.array, self.given).tolist())
        budget = self.most_arrows or len(self.given)
        for answer in optimal_paintings(
            optimum, self.start, self.first_answer, self.locked, budget
        ):
            if self.trial(answer).score == 100:  # tied arrows may go round in a circle
                return answer
        terms = [f"has only {budget} new arrows"] * bool(self.most_arrows)
        terms += ["keeps the locked cells as they are given"] * bool(self.locked.any())
        raise cannot_be_won(f"no optimal policy {' and '.join(terms)}")

    @cached_property
    def _range(self) -> tuple[float, float]:
        """What driving at random earns, and the most that can be earned."""
        model = self.model
        if model.goal.any() and not model.winning[:, self.played].any():
            raise cannot_be_won("no exit can be reached from the start")
        random = self._at_start(policy_values(model, uniform_policy(model), self.gamma))
        best = self._at_start(self.problem.optimum.values)
        if not math.isfinite(best - random):
            raise cannot_be_won("driving on for ever has no total at gamma 1: lower gamma")
        if self.problem.optimum.is_optimal(uniform_policy(model), self.start > 0):
            raise cannot_be_won("driving at random earns as much as any policy")
        return random, best

    def _at_start(self, values: Floats) -> float:
        return float(self.start[self.start > 0] @ values[self.start > 0])

    def _read(self, key: str) -> Ints:
        if key not in self.level.terms:
            return np.full(len(self.start), NONE)
        if self.level.terms[key] == "shortest":
            return shortest_routes(self.world, self.played)
        slice_ = self.layout.locate(self.state).slice
        return read_painting(self.world, slice_, key, self.level.terms[key])
