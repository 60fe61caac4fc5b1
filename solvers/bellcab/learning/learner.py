"""The loop that all learners share: act ε-greedily, see what happens, and update."""

import math
from bisect import bisect
from copy import copy
from typing import Any

import numpy as np

from bellcab.learning.rules import PLANNING_STEPS, Rule
from bellcab.learning.sampling import BLOCK, Draws, Simulator, epsilon_greedy
from bellcab.mdp.arrays import Floats
from bellcab.progress import tick
from bellcab.solving.experience import Schedule


class Learner:
    """It changes as it learns, so a snapshot's own is never run: `copy` is."""

    state: int  # where it is
    action: int  # what it will do next
    exploring: bool  # that was drawn at random
    reward: float  # of the last step
    route: list[int]  # this and the next four are of the latest episode
    total: float
    epsilon: float
    over: bool
    ended: bool  # and not by a time-out

    def __init__(
        self, rule: Rule, world: Simulator, schedule: Schedule, seed: int, returns: Floats
    ) -> None:
        self.rule, self.world, self.schedule, self.returns = rule, world, schedule, returns
        self.for_outcomes, self.for_actions, self.for_starts, self.for_plans = (
            Draws(seed, n) for n in range(4)
        )
        self.visits = [0] * len(world.rows)
        self.steps = self.episodes = self.began = 0  # `began`: the steps before this episode
        self._begin_episode()

    def run(self, steps: float, episodes: int) -> None:
        """Until it has taken that many steps in all, or finished that many episodes."""
        self.rule.draws = self._plans  # type: ignore[attr-defined]
        while self.steps < steps and self.episodes < episodes:
            if self.over:
                self._begin_episode()
            number, first = divmod(self.steps, BLOCK)
            if not first:
                tick(f"episode {self.episodes + 1:,}")
            time_out = self.began + self.schedule.longest
            stop = int(min(steps, time_out, self.steps - first + BLOCK)) - number * BLOCK
            seen = self._take_steps(
                self.for_outcomes.block(number), self.for_actions.block(number), first, stop
            )
            if seen is None or self.steps == time_out:
                self.rule.end_episode(seen, self.action)
                self.returns[self.episodes] = self.total
                self.episodes, self.over, self.ended = self.episodes + 1, True, seen is None

    def _take_steps(
        self, outcomes: list[float], choices: list[float], first: int, stop: int
    ) -> int | None:
        """Those with these draws, unless the episode ends first. Returns what was last seen."""
        q, update, on_policy = self.rule.q, self.rule.update, self.rule.ON_POLICY
        world, rows, actions, visits = self.world, self.world.rows, self.world.actions, self.visits
        state, a, total, epsilon, route = (
            self.state,
            self.action,
            self.total,
            self.epsilon,
            self.route,
        )
        s, a2 = state % world.observations, 0
        for n in range(first, stop):
            cuts, results = rows[state][a] or world.row(state, a)
            visits[s] += 1
            state, s2, r = results[bisect(cuts, outcomes[n])]
            route.append(state)
            total += r
            if s2 is None:
                update(s, a, r, None, 0)
                break
            if on_policy:
                update(s, a, r, s2, a2 := epsilon_greedy(q[s2], actions[s2], epsilon, choices[n]))
            else:
                update(s, a, r, s2, 0)
                a2 = epsilon_greedy(q[s2], actions[s2], epsilon, choices[n])
            s, a = s2, a2
        self.steps += n + 1 - first
        self.state, self.action, self.total, self.reward = state, a2, total, r
        self.exploring = choices[n] < epsilon
        return s2

    def _plans(self) -> list[float]:
        return self.for_plans.at(self.began + len(self.route), PLANNING_STEPS)

    def _begin_episode(self) -> None:
        where, which = self.for_starts.at(self.episodes, 2)
        self.state, self.epsilon = self.world.start(where), self.schedule.epsilon_in(self.episodes)
        s = self.state % self.world.observations
        self.action = epsilon_greedy(self.rule.q[s], self.world.actions[s], self.epsilon, which)
        self.route, self.began, self.total, self.reward = [self.state], self.steps, 0.0, math.nan
        self.exploring, self.over, self.ended = which < self.epsilon, False, False

    def ready(self) -> None:
        """So that `state` and `action` are those of the next step."""
        if self.over:
            self._begin_episode()

    def copy(self, q: list[list[float]]) -> "Learner":
        """One that shares nothing that changes. It has this Q."""
        twin, rule = copy(self), copy(self.rule)
        own: dict[str, Any] = vars(rule)
        own.update(
            {name: copy(value) for name, value in own.items() if name not in ("q", "draws")}, q=q
        )
        own.pop("draws", None)
        twin.rule, twin.visits, twin.route = rule, list(self.visits), list(self.route)
        return twin

    @property
    def q(self) -> Floats:
        """Shape (A, S). States that look alike have the same."""
        return np.tile(np.array(self.rule.q).T, len(self.world.rows) // self.world.observations)
