"""Every number in a shipped caption is held against the solver."""

import re

import numpy as np
import pytest

import bellcab
from bellcab import InputError, Step
from bellcab.exact.evaluation import prospects
from bellcab.game.lessons import load_lesson, shipped_lessons
from bellcab.runs.scenario import problem_for


class Moment:
    """What a stop shows."""

    def __init__(self, scenario):
        self.world = bellcab.load(scenario.world.name)
        self.problem = problem_for(self.world, scenario.settings)
        method, at = self.problem.method, scenario.moment.at or "0"
        if scenario.settings.learns:
            start = method.start(self.problem)
            self.run = [
                start,
                method.leap(self.problem, start, episodes=np.inf if at == "end" else int(at)),
            ]
        else:
            self.run = list(self.problem.run())
        counter = "improvements" if at.startswith("i") else "elapsed"
        reached = (s for s in self.run if at != "end" and getattr(s, counter) == int(at.strip("i")))
        self.now = next(reached, self.run[-1])
        self.state, self.gamma, self.v = scenario.moment.state, self.problem.gamma, self.now.values
        self.here = self.v[self.state or 0]
        self.best = self.problem.optimum
        self.ahead = prospects(self.world.model, self.now.pi, self.world.time_limit)
        self.optimum = prospects(self.world.model, self.best.policy, self.world.time_limit)
        self.fares = [self.ahead.sure_starts, self.ahead.starts]
        self.prize = self.world.model.reward.max()
        self.step_cost = -self.world.model.outcomes(1, 0)[0].reward

    def evaluated_after(self):
        return next(s.sweeps for s in self.run if s.step is Step.IMPROVE)

    def optimal_after(self):
        return next(s.improvements for s in self.run if self.best.is_optimal(s.pi))

    def best_episode(self):
        state, rewards, done = self.state, [], False
        while not done:
            [(_, state, reward, done)] = self.world.model.outcomes(
                state, self.best.policy.sure_action(state)
            )
            rewards.append(reward)
        return len(rewards), sum(rewards)

    def q(self):
        return self.problem.method.explain(self.problem, self.now, self.state).q


def synchronous_sweeps():
    return bellcab.solve("grid", theta=1e-4, sweep="synchronous", rounds=1).sweeps


def taxi_improvements():
    return Moment(load_lesson("tour").stops[0].scenario).optimal_after()


def hole_beside(m):
    risks = [{o.next_state for o in m.world.model.outcomes(m.state, a) if o.done} for a in range(4)]
    assert m.now.policy[m.state] == 0 and not risks[0] and all(risks[1:])
    return risks[2].pop()


def best_stakes(m):
    return np.flatnonzero(m.best.costs[:, m.state] == 0) + 1


# For each stop, the numbers of its caption, in order.
NUMBERS = {
    "tour": [
        lambda m: [m.prize, m.step_cost, -m.world.model.reward.min(), len(m.v), np.abs(m.v).max()],
        lambda m: [m.q()[5], m.here],
        lambda m: [m.evaluated_after(), m.here],
        lambda m: m.fares,
        lambda m: [m.now.improvements, m.fares[0]],
        lambda m: [m.now.improvements, m.now.sweeps, m.here],
        lambda m: m.best_episode(),
        lambda m: [m.optimum.expected_return],
    ],
    "evaluation": [
        lambda m: [m.now.sweeps],
        lambda m: m.fares,
        lambda m: [m.now.improvements, m.now.sweeps / 5, m.state, m.here, *m.fares],
        lambda m: [m.now.improvements, m.now.sweeps, *m.fares, m.fares[1] - m.fares[0]],
        lambda m: [m.optimal_after(), m.fares[0]],
    ],
    "done": [
        lambda m: [m.v.max()],
        lambda m: [m.state, m.step_cost, m.prize, m.gamma, m.here],
        lambda m: [m.prize, m.world.model.outcomes(m.state, 5)[0].next_state, m.here],
        lambda m: [m.here, m.best.values[m.state]],
        lambda m: m.fares,
    ],
    "sweeps": [
        lambda m: [m.step_cost, np.abs(m.now.old_values).max(), m.here],
        lambda m: [],
        lambda m: [m.here, m.v[2]],
        lambda m: [m.evaluated_after(), *m.v[:4]],
        lambda m: [m.v[1], m.here],
        lambda m: [m.evaluated_after(), synchronous_sweeps()],
        lambda m: [taxi_improvements() if m.optimal_after() == 1 else 0],
    ],
    "gamma": [
        lambda m: [m.prize, m.here],
        lambda m: [m.evaluated_after(), m.here, m.gamma],
        lambda m: [m.best_episode()[0], m.prize, m.best_episode()[0] - 1, m.here],
        lambda m: [m.gamma, m.here],
        lambda m: [m.q()[3], m.prize, m.best_episode()[0], m.gamma, m.here],
        lambda m: [m.prize],
        lambda m: [0.1**0.25, m.prize, 4, 1, m.gamma, m.prize, m.q()[1], m.best_episode()[1]],
        lambda m: [m.gamma, m.v[:15].min()],
    ],
    "lake": [
        lambda m: [m.prize, m.here],
        lambda m: [],
        lambda m: [m.now.sweeps, hole_beside(m)],
        lambda m: m.q()[1:3],
        lambda m: [100 * prospects(m.world.model, m.now.pi, None).success_rate],
        lambda m: [m.world.time_limit, 100 * m.optimum.time_out_rate, 100 * m.optimum.success_rate],
    ],
    "gambler": [
        lambda m: [100 * m.world.options["p_heads"], len(m.v) - 1, len(m.v) - 1, m.here],
        lambda m: best_stakes(m),
        lambda m: [m.state],
        lambda m: [*best_stakes(m), m.here],
        lambda m: [m.state, *best_stakes(m)],
    ],
    "exploration": [
        lambda m: [np.abs(m.now.q).max()],
        lambda m: [m.now.elapsed],
        lambda m: [
            m.now.elapsed,
            m.best.optimal_from(m.now.pi)[m.world.model.start > 0].sum(),
            m.here,
        ],
        lambda m: [m.now.elapsed, 0, *m.fares],
        lambda m: [m.now.experience.epsilon if m.now.experience.visits[:15].min() < 100 else -1],
    ],
    "cliff": [
        lambda m: [m.ahead.expected_return, 100, m.now.experience.returns[-100:].mean()],
        lambda m: [m.ahead.expected_return, m.now.experience.returns[-100:].mean()],
        lambda m: [],
    ],
    "car-rental": [
        lambda m: [
            m.world.options["cars"],
            10,
            m.world.model.n_actions // 2,
            m.world.options["move_cost"],
        ],
        lambda m: [m.state // 21, m.now.policy[m.state] - 5],
        lambda m: [5 - m.now.policy[m.state]],
        lambda m: [m.state % 21, m.here],
        lambda m: [m.optimum.reward_per_step],
    ],
}


@pytest.mark.parametrize("name", shipped_lessons())
def test_every_number_in_a_caption(name):
    for stop, numbers in zip(load_lesson(name).stops, NUMBERS[name], strict=True):
        written = re.findall(r"-?\d+(?:\.\d+)?", stop.caption)
        computed = [
            f"{number:.{len(text.partition('.')[2])}f}"
            for text, number in zip(written, numbers(Moment(stop.scenario)), strict=True)
        ]
        assert written == computed, stop.caption


def test_a_teachers_lesson_finds_its_map_beside_it(tmp_path):
    (tmp_path / "pond.txt").write_text("SF\nFG\n")
    text = (
        'world = "pond.txt"\n[[stop]]\ncaption = "Look"\neval-sweeps = 2\nset = {is_slippery = 0}'
    )
    (tmp_path / "mine.toml").write_text(text)
    [stop] = load_lesson(str(tmp_path / "mine.toml")).stops
    assert (stop.scenario.world.name, stop.scenario.settings.eval_sweeps) == (
        str(tmp_path / "pond.txt"),
        2,
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = ", "not valid TOML"),
        ('title = "x"', "no stops"),
        ('[[stop]]\ncaption = "x"\nask = "value"', "ask needs the state"),
        ('[[stop]]\ncaption = "x"\nask = "why"', "ask must be value or action"),
        ("[[stop]]\nat = 3", "stop 1 .* needs a caption"),
        ('[[stop]]\ncaption = "x"\ngama = 1', "'gama' is not a setting"),
        ('[[stop]]\ncaption = "x"\ngamma = [2]', "gamma must be a number from 0 to 1"),
    ],
)
def test_bad_lessons(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_lesson(str(tmp_path / "bad.toml"))
