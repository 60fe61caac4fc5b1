"""A model, γ and settings: what a method is given to solve."""

from collections.abc import Iterator
from typing import Any

import msgspec

from bellcab.errors import InputError
from bellcab.exact.optimum import Optimum, optimum_of
from bellcab.exact.undiscounted import EndlessLoops
from bellcab.mdp.arrays import Floats, Ints
from bellcab.mdp.bellman import action_values
from bellcab.mdp.model import Model
from bellcab.mdp.policy import Policy
from bellcab.solving.registry import METHODS, method_named
from bellcab.solving.settings import SolverSettings
from bellcab.solving.snapshot import Snapshot


class Problem:
    """`model` is the one that the method sweeps: the true one, unless `done` is ignored."""

    def __init__(
        self,
        model: Model,
        gamma: float,
        settings: SolverSettings,
        observations: int = 0,
        longest_episode: int | None = None,
    ) -> None:
        """A learner sees state % `observations`, and its episodes are cut off at the longest."""
        self.observations, self.longest_episode = observations or model.n_states, longest_episode
        if settings.init == "random" and gamma == 1:
            raise InputError("at gamma 1 random first values may never wash out: use init zeros")
        self.true_model = model
        self.model = model.ignoring_done if settings.ignore_done else model
        self.gamma, self.settings, self.method = gamma, settings, method_named(settings.method)
        self.prepared: dict[str, Any] = {}  # what a method keeps only to save time
        self.policy: Policy | None = None  # if that is to be evaluated, and not improved
        self._optimum: Optimum | None = None
        self._loops: EndlessLoops | None = None

    # Not cached_property, whose one lock would make each thread wait for all the others' work.

    @property
    def optimum(self) -> Optimum:
        """The right answer, whatever `ignore_done` says."""
        self._optimum = self._optimum or optimum_of(self.true_model, self.gamma)
        return self._optimum

    @property
    def endless(self) -> EndlessLoops:
        self._loops = self._loops or EndlessLoops(self.model, self.gamma)
        return self._loops

    def with_settings(self, **changes: Any) -> "Problem":
        """The same model and γ, to be solved another way."""
        settings = msgspec.structs.replace(self.settings, **changes)
        return Problem(
            self.true_model, self.gamma, settings, self.observations, self.longest_episode
        )

    def following(self, policy: Policy | None) -> "Problem":
        """The problem of evaluating this policy, if there is one."""
        if policy is None:
            return self
        if self.settings.learns or self.settings.epsilon:
            raise InputError(
                "a given policy is evaluated, not learned: leave out the learner's options"
            )
        problem = self.with_settings()
        problem.policy = policy
        return problem

    def with_method(self, method: str, **changes: Any) -> "Problem":
        """Without the settings that are only for another kind of method."""
        cleared = ("eval_sweeps", "rounds") if METHODS[method].learns else ("epsilon",)
        return self.with_settings(
            method=method, ignore_done=False, **dict.fromkeys(cleared) | changes
        )

    def q_of(self, now: Snapshot, states: Ints | None = None) -> Floats:
        """The snapshot's own Q, or else one step ahead of its values; shape (A, S or states)."""
        if now.q is None:
            return action_values(self.model, now.values, self.gamma, states)
        return now.q if states is None else now.q[:, states]

    def run(self) -> Iterator[Snapshot]:
        """Every snapshot, from the start to the end."""
        yield (start := self.method.start(self))
        yield from self.method.steps(self, start)
