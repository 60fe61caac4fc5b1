import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import bellcab
from bellcab.dp.algorithms import next_step, take
from bellcab.runs.history import History
from bellcab.runs.trace import MOST_POINTS, Trace
from bellcab.solving.settings import Settings
from bellcab.solving.snapshot import Step

LAKE = bellcab.load("lake")
BY_HAND = [Step.EVALUATE, Step.IMPROVE, Step.BACK_UP_ONE]


def same(a, b):
    counters = ("index", "step", "sweeps", "improvements", "delta", "stop", "backed_up", "changed")
    arrays = ("values", "policy", "before", "basis", "old_policy")
    return all(np.array_equal(getattr(a, x), getattr(b, x)) for x in counters + arrays)


@given(
    st.lists(st.one_of(st.integers(-40, 60), st.sampled_from(BY_HAND)), max_size=25),
    st.sampled_from([{"method": "pi"}, {"method": "vi"}, {"eval_sweeps": 3}]),
    st.sampled_from([1_000, 10**8]),
)
def test_any_walk_gives_the_snapshots_that_were_there_before(walk, method, budget):
    problem = LAKE.problem(Settings(**method))
    history = History(problem, problem.start(), budget=budget)
    line, here = [history.now], 0  # every snapshot, kept the naive way
    for move in walk:
        if move is Step.IMPROVE and line[here].converged:
            history.by_hand(move)  # which has nothing to do
        elif isinstance(move, Step):
            line[here + 1 :] = [take(move, problem, line[here])]
            here += 1
            history.by_hand(move)
        elif move < 0:
            here = max(0, here + move)
            history.go_to(here)
        for _ in range(0 if isinstance(move, Step) else move):
            if here + 1 == len(line) and (step := next_step(problem, line[here])):
                line.append(take(step, problem, line[here]))
            here = min(here + 1, len(line) - 1)
            history.forward()
        assert same(history.now, line[here])


def test_history_keeps_to_its_budget(taxi):
    problem = taxi.problem(Settings())
    history = History(problem, problem.start(), budget=60_000)
    while history.forward():
        assert history.size() <= 60_000
    history.previous_round()
    assert (history.now.step, history.now.improvements) == (Step.IMPROVE, 12)


def test_the_trace_stays_small_and_knows_since_when_the_policy_is_optimal():
    problem = LAKE.problem(Settings(method="pi"))
    trace, now = Trace(problem.truth()), problem.start()
    for step in [Step.EVALUATE, Step.IMPROVE] * MOST_POINTS:
        trace.add(now)
        now = take(step, problem, now)
    points = trace.points()
    assert len(points) <= MOST_POINTS and np.all(np.diff(points["index"]) > 0)
    assert trace.optimal_from_sweep(0) is None and 0 < trace.optimal_from_sweep(now.index) < 200
