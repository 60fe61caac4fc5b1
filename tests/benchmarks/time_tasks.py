"""Checking, comparing, rewinding and saving, through the library."""

import tempfile
from pathlib import Path

import numpy as np
from timing import fastest, ms

import bellcab
from bellcab.runs.comparison import compare_methods
from bellcab.runs.history import History
from bellcab.runs.scenario import problem_for
from bellcab.solving.settings import SolverSettings

WORLDS = ("taxi", "city:50x50", "city:100x100:8")


def once(work):
    return fastest(work, repeats=3, budget=1)[0]


def rows():
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in WORLDS:
            for what, seconds in tasks(bellcab.load(name), Path(folder)):
                results.setdefault(what, []).append(ms(seconds))
    for what, times in results.items():
        yield (
            f"{what}: {', '.join(('500', '50,000', '720,000')[: len(times)])} states",
            ", ".join(times),
            "",
        )


def tasks(world, folder):
    solved = bellcab.solve(world)
    for suffix in (".npz", ".csv", ".json"):
        path = folder / f"tables{suffix}"
        yield f"save {suffix}", once(lambda path=path: bellcab.save(solved, path))
        yield f"check a right {suffix}", once(lambda path=path: bellcab.check(path, world))
    noise = np.random.default_rng(0).random(solved.q.shape)
    yield "check a Q-table that matches nothing", once(lambda: bellcab.check(noise, world))

    problem = problem_for(world, SolverSettings())
    history = History(problem, next(problem.run()))
    while history.now.index < 400 and history.forward():
        pass
    back = [fastest(lambda: history.go_to(history.now.index - 1), repeats=1)[0] for _ in range(20)]
    yield "a step back from sweep 400, mean of 20", np.mean(back)
    yield "a jump back to sweep 150", fastest(lambda: history.go_to(150), repeats=1)[0]
    if world.model.n_states <= 50_000:
        yield "compare", once(lambda: compare_methods(problem_for(world, SolverSettings())))
