"""A model, γ and settings, with the preparation that every step of a run can share."""

import threading
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bellcab.dp.sweeps import Sweep, expectation_sweep, optimality_sweep
from bellcab.errors import InputError
from bellcab.exact.answer import Answer
from bellcab.exact.optimum import idling_actions, unbounded_values
from bellcab.mdp.arrays import Floats, Mask, Policy, some_action
from bellcab.mdp.graph import can_reach, loops
from bellcab.mdp.model import Model
from bellcab.solving.settings import Settings
from bellcab.solving.snapshot import Snapshot, Step


class Evaluation(NamedTuple):
    policy: Policy
    sweep: Sweep
    diverges: bool


class Problem:
    def __init__(self, model: Model, gamma: float, settings: Settings) -> None:
        if settings.init == "random" and gamma == 1:
            raise InputError("at gamma 1 random first values may never wash out: use init zeros")
        if settings.state is not None and settings.state >= model.n_states:
            last = model.n_states - 1
            raise InputError(f"there is no state {settings.state}: they go from 0 to {last}")
        self.true_model = model
        self.model = model.ignoring_done() if settings.ignore_done else model
        self.gamma, self.settings = gamma, settings
        self._evaluation: Evaluation | None = None
        self._optimal: Snapshot | None = None
        self._answers: dict[Model, Answer] = {}
        self._solving = threading.Lock()

    def with_settings(self, settings: Settings) -> "Problem":
        """The same model and γ, to be solved another way."""
        other = Problem(self.true_model, self.gamma, settings)
        other.model = self.model
        return other

    def release(self) -> None:
        """Free the prepared sweeps, which are as large as the model."""
        self._evaluation = None
        self.__dict__.pop("optimality_sweep", None)

    def start(self) -> Snapshot:
        n, settings = self.model.n_states, self.settings
        random = settings.init == "random"
        values = np.random.default_rng(settings.seed or 0).random(n) if random else np.zeros(n)
        return Snapshot(values, self.model.uniform_policy())

    def truth(self) -> Answer:
        """The right answer, whatever `ignore_done` says."""
        return self.answer(self.true_model)

    def optimal_snapshot(self) -> Snapshot:
        """The right answer, in the form that a run has."""
        if self._optimal is None:
            values, policy = self.truth().values, self.truth().policy
            self._optimal = Snapshot(values, policy, Step.SOLVE_EXACTLY, basis=values)
        return self._optimal

    def model_of(self, snapshot: Snapshot) -> Model:
        """The model that a snapshot's values belong to."""
        return self.true_model if snapshot is self._optimal else self.model

    def answer(self, model: Model) -> Answer:
        if model in self._answers:
            return self._answers[model]
        with self._solving:  # several threads may want it at once
            if model not in self._answers:
                self._answers[model] = Answer(model, self.gamma)
            return self._answers[model]

    def evaluation(self, policy: Policy) -> Evaluation:
        """How to sweep under this policy. The last one is kept, since a round asks many times."""
        known = self._evaluation
        if known is None or not (known.policy is policy or np.array_equal(known.policy, policy)):
            chain = self.model.follow(policy)
            diverges = False
            if self.gamma == 1:
                costly = (loops(chain) >= 0) & (chain.rewards != 0)
                diverges = bool((can_reach(costly, chain.transitions) & self.bounded).any())
            sweep = expectation_sweep(chain, self.gamma, self.settings.in_place)
            known = Evaluation(policy, sweep, diverges)
        self._evaluation = known if known.policy is policy else known._replace(policy=policy)
        return known

    @cached_property
    def optimality_sweep(self) -> Sweep:
        return optimality_sweep(self.model, self.gamma, self.settings.in_place)

    @cached_property
    def infinities(self) -> Floats:
        """±∞ where that is a state's optimal value, and otherwise 0."""
        return unbounded_values(self.model) if self.gamma == 1 else np.zeros(self.model.n_states)

    @cached_property
    def bounded(self) -> Mask:
        """The states whose values can converge at all."""
        return np.isfinite(self.infinities)

    @cached_property
    def can_idle(self) -> Mask:
        """The states from which one can go on for ever, at no gain or cost."""
        return some_action(idling_actions(self.model))

    def raised_to_idling(self, values: Floats) -> Floats | None:
        """At γ = 1 idling is worth 0, but no backup shows it: a loop keeps any value it has.

        Returns the values with such states raised to 0, or None if there is none to raise.
        """
        if self.gamma < 1 or not (too_low := self.can_idle & (values < -1e-12)).any():
            return None
        return np.where(too_low, 0.0, values)

    @property
    def noise(self) -> float:
        """How much evaluation error can be left in a value when Δ has fallen below θ."""
        return self.settings.theta / ((1 - self.gamma) or 1)
