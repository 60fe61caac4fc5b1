"""The learners as `Method`s: their default settings, and their snapshots."""

import math
from collections.abc import Iterator

import numpy as np

from bellcab.errors import InputError
from bellcab.learning import rules
from bellcab.learning.learner import Learner
from bellcab.learning.sampling import simulator_of
from bellcab.mdp.arrays import Floats
from bellcab.mdp.policy import Deterministic
from bellcab.solving.experience import Experience, Schedule, Update
from bellcab.solving.explain import Backup, explain_backup
from bellcab.solving.problem import Problem
from bellcab.solving.registry import Method
from bellcab.solving.snapshot import Snapshot, Step, StopReason

MOST_STATES = 100_000
LONGEST = 1_000  # steps, or one a state, after which an episode with no time limit is cut off


class LearningMethod(Method):
    rule: type[rules.Rule]
    EPISODES = 20  # by default, for each state; more where chance has a say, or actions are many
    ALPHAS = (0.5, 0.05)  # by default: where steps are certain, and where they are not
    EPSILON = (1.0, 0.05)

    def schedule(self, problem: Problem) -> Schedule:
        model, settings = problem.model, problem.settings
        chancy = not model.deterministic
        usual = self.EPISODES * min(max(model.n_states, 1_000 if chancy else 100), 1_000)
        crowd = max(1, model.n_actions // 6)  # the best of many noisy numbers is too high
        usual = usual * crowd // (1 if not model.continuing else 8 if chancy else 4)
        return Schedule(
            settings.episodes or usual,
            self.ALPHAS[chancy] / crowd if settings.alpha is None else settings.alpha,
            *(settings.epsilons or self.EPSILON),
            problem.longest_episode or max(LONGEST, model.n_states),
        )

    def start(self, problem: Problem, q: Floats | None = None) -> Snapshot:
        """From zeros, or from this Q, shape (A, S)."""
        model, schedule = problem.model, self.schedule(problem)
        if model.n_states > MOST_STATES:
            raise InputError(
                f"a learner takes up to {MOST_STATES:,} states, not {model.n_states:,}"
            )
        q = np.where(model.available, 0.0 if q is None else q, -np.inf)[:, : problem.observations]
        rule, world = (
            self.rule(q.T.tolist(), schedule.alpha, problem.gamma),
            simulator_of(model, problem.observations),
        )
        return _snapshot(
            Learner(rule, world, schedule, problem.settings.seed or 0, np.zeros(schedule.episodes))
        )

    def steps(self, problem: Problem, now: Snapshot) -> Iterator[Snapshot]:
        """One at the end of each episode."""
        while not now.stop:
            yield (now := self.leap(problem, now, episodes=now.elapsed + 1))

    def leap(
        self, problem: Problem, now: Snapshot, index: float = math.inf, episodes: float = math.inf
    ) -> Snapshot:
        assert now.q is not None
        learner: Learner = now.private.copy(now.q[:, : problem.observations].T.tolist())
        last = int(min(episodes, learner.schedule.episodes))
        learner.run(index - 1, last - 1)  # the last step is the one to explain: go singly to it
        update = None
        while learner.steps < index and learner.episodes < last:
            update = _one_step(learner, last)
        return _snapshot(learner, update) if learner.steps > now.index else now

    def explain(self, problem: Problem, now: Snapshot, state: int) -> Backup:
        return explain_backup(problem, now, state, now.values)


class QLearning(LearningMethod):
    rule = rules.QLearning


class Sarsa(LearningMethod):
    rule, ALPHAS, EPSILON = rules.Sarsa, (0.2, 0.03), (0.5, 0.01)


class MonteCarlo(LearningMethod):
    rule, ALPHAS, EPSILON = rules.MonteCarlo, (0.05, 0.015), (0.7, 0.05)


class DynaQ(LearningMethod):
    rule, EPISODES, ALPHAS = rules.DynaQ, 6, (0.5, 0.02)


def _one_step(learner: Learner, episodes: int) -> Update:
    """Take it, and note the numbers that went into it."""
    learner.ready()
    rule, state, action, exploring = learner.rule, learner.state, learner.action, learner.exploring
    row = rule.q[state % learner.world.observations]
    old, before = row[action], rule.q
    possible = (after for _, after, _ in learner.world.row(state, action)[1] if after is not None)
    rows_before = {after: list(before[after]) for after in possible}
    learner.run(learner.steps + 1, episodes)
    ahead = None
    if not learner.ended:
        was = rows_before[learner.state % learner.world.observations]
        ahead = was[learner.action] if rule.ON_POLICY else max(was)
    return Update(state, action, learner.reward, learner.state, exploring, old, ahead, row[action])


def _snapshot(learner: Learner, update: Update | None = None) -> Snapshot:
    q, world = learner.q, learner.world
    visits = np.tile(learner.visits[: world.observations], len(world.rows) // world.observations)
    done, route = learner.episodes, tuple(learner.route)
    experience = Experience(
        learner.schedule,
        done,
        learner.returns[:done],
        visits,
        route,
        learner.total,
        learner.epsilon,
        learner.over,
        update,
    )
    learner.rule.q = []  # the snapshot's own array is a fifth of the size
    return Snapshot(
        q.max(axis=0),
        Deterministic(q.argmax(axis=0)),
        Step.LEARN if learner.steps else Step.START,
        StopReason.EPISODES if learner.episodes == learner.schedule.episodes else None,
        q,
        learner.steps,
        round_start=learner.began,
        experience=experience,
        private=learner,
    )
