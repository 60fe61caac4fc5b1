"""A method is one class and one line of the registry."""

import json
import pickle

import numpy as np
import pytest

import bellcab
from bellcab.dp.methods import ValueIteration
from bellcab.exact.optimum import optimum_of
from bellcab.runs.scenario import problem_for
from bellcab.solving.registry import METHODS, Registration
from bellcab.solving.settings import SolverSettings


class Optimistic(ValueIteration):
    def start(self, problem):
        return super().start(problem).but(values=np.ones(problem.model.n_states))


def test_a_new_method_needs_only_the_registry(monkeypatch, cli):
    monkeypatch.setitem(METHODS, "hope", Registration("optimism", f"{__name__}:Optimistic"))
    assert next(bellcab.run("lake", method="hope")).values[0] == 1
    assert json.loads(cli("solve", "lake", "--method", "hope", "--json")[1])["optimal"]
    assert "optimism, in-place" in cli("solve", "lake", "--method", "hope")[1]
    assert "hope" in cli("solve", "--help")[1]


@pytest.mark.parametrize("name", ["taxi", "cliff", "lake8", "grid-4x3", "city:3x3"])
def test_results_can_be_pickled(name):
    solved = bellcab.solve(name, method="vi")
    report = bellcab.check(solved.values, name)
    for result in (solved, report):
        assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


def test_one_exact_answer_for_each_model_and_gamma(taxi):
    first, second = (problem_for(taxi, SolverSettings(method)) for method in ("pi", "vi"))
    assert first.optimum is second.optimum is not optimum_of(taxi.model, 0.5)
