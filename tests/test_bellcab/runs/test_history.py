import tracemalloc
from itertools import islice

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import bellcab
from bellcab import Step
from bellcab.runs.history import History
from bellcab.runs.scenario import problem_for
from bellcab.runs.trace import MOST_POINTS, Trace
from bellcab.solving.settings import SolverSettings

LAKE = bellcab.load("lake")
BY_HAND = [Step.EVALUATE, Step.IMPROVE, Step.BACK_UP_ONE]


def same(a, b):
    counters = ("index", "step", "sweeps", "improvements", "delta", "stop", "backed_up", "old_pi")
    arrays = ("values", "policy", "old_values", "greedy_for")
    return all(np.array_equal(getattr(a, x), getattr(b, x)) for x in counters + arrays)


@given(
    st.lists(st.one_of(st.integers(-40, 60), st.sampled_from(BY_HAND)), max_size=25),
    st.sampled_from([{"method": "pi"}, {"method": "vi"}, {"eval_sweeps": 3}]),
    st.sampled_from([1_000, 10**8]),
)
def test_any_walk_gives_the_snapshots_that_were_there_before(walk, settings, budget):
    problem = problem_for(LAKE, SolverSettings(**settings))
    history = History(problem, next(problem.run()), budget=budget)
    line, here = [history.now], 0  # every snapshot, kept the naive way
    for move in walk:
        if isinstance(move, Step):
            if after := problem.method.step_by_hand(problem, line[here], move):
                line[here + 1 :] = [after]
                here += 1
            history.by_hand(move)
        elif move < 0:
            here = max(0, here + move)
            history.go_to(here)
        for _ in range(0 if isinstance(move, Step) else move):
            if here + 1 == len(line):
                line += islice(problem.method.steps(problem, line[here]), 1)
            here = min(here + 1, len(line) - 1)
            history.forward()
        assert same(history.now, line[here])


def test_history_keeps_to_its_budget():
    problem = problem_for(bellcab.load("city:16x16"), SolverSettings(eval_sweeps=20, rounds=8))
    *_, last = problem.run()  # whatever is built on first use is there before the count begins
    tracemalloc.start()
    history = History(problem, next(problem.run()), budget=1_000_000)
    while history.forward():
        problem.prepared.clear()
        assert tracemalloc.get_traced_memory()[0] < 1_200_000
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held > 700_000 and same(history.now, last)
    history.previous_round()
    assert (history.now.step, history.now.improvements) == (Step.IMPROVE, 7)


def test_the_trace_stays_small_and_knows_since_when_the_policy_is_optimal():
    problem = problem_for(LAKE, SolverSettings(eval_sweeps=1))
    trace = Trace(problem.optimum)
    for now in problem.run():
        trace.add(now)
    for _ in range(2 * MOST_POINTS):
        trace.add(now := now.then(Step.EVALUATE))
    points = trace.points()
    assert len(points) <= MOST_POINTS and np.all(np.diff(points["index"]) > 0)
    assert trace.optimal_from_sweep(0) is None and 0 < trace.optimal_from_sweep(now.index) < 200
