"""What `check` found."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bellcab.checking.interpreting import CALLED
from bellcab.checking.mistakes import Finding
from bellcab.checking.terms import Assignment
from bellcab.exact.evaluation import Prospects
from bellcab.mdp.arrays import Floats, Ints
from bellcab.mdp.policy import Policy
from bellcab.mdp.shown import Shown
from bellcab.runs.records import as_record, plain
from bellcab.solving.snapshot import Snapshot
from bellcab.worlds.world import World


class CostlyAction(NamedTuple):
    state: int
    action: int
    best_action: int
    cost: float


class WrongValue(NamedTuple):
    state: int
    action: int | None  # in a Q-table
    value: float
    right_value: float


@dataclass(frozen=True, eq=False, repr=False)
class Report(Shown):
    world: World
    kind: str
    gamma: float
    gamma_source: str  # "given", "file", "inferred" or "world"
    optimal: bool  # or, where an assignment has other terms, whether it meets them
    policy_optimal: bool | None  # None: the values are wrong, and their owner's policy is unknown
    values_right: bool | None  # None for a policy
    expected_return: float  # this and the next are NaN where the policy is unknown
    success_rate: float
    reward_per_step: float
    starts: int
    optimal_starts: int
    max_error: float  # for a policy: the most that it loses, from a state that it comes to
    findings: tuple[Finding, ...]
    notes: tuple[str, ...]
    optimum: Prospects  # the optimal policy's
    costliest: tuple[CostlyAction, ...]
    largest_errors: tuple[WrongValue, ...]
    values: Floats | None
    q: Floats | None  # (A, S), if that is what was handed in
    pi: Policy  # what the table would do
    asked: Assignment

    @property
    def verdict(self) -> str:
        """In a sentence or two."""
        asked, numbers = self.asked, "Q-values" if self.kind == "q" else "values"
        lead = "Optimal." if self.optimal else "Not optimal."
        if asked.asks_for_numbers:
            whose = "the given policy's " * (asked.policy is not None)
            when = f" after {asked.sweeps} sweeps" if asked.sweeps is not None else ""
            are = "Right. These are" if self.optimal else "Wrong. These are not"
            return f"{are} {whose or 'the '}{numbers}{when}."
        if asked.min_return is not None:
            lead = "Passes: it earns" if self.optimal else "Fails: it does not earn"
            lead += f" {asked.min_return:g} or more."
        elif asked.theta:
            lead = f"{'Right' if self.optimal else 'Wrong, even'} for θ = {asked.theta:g}."
        if self.values_right is None:
            return lead
        values = f"{numbers} are {'right' if self.values_right else 'wrong'}"
        if self.policy_optimal is None:
            return f"{lead} The {values}."
        joint = "and" if self.policy_optimal == self.values_right else "but"
        policy = "optimal" if self.policy_optimal else "not optimal"
        return f"{lead} The policy is {policy}, {joint} the {values}."

    @property
    def policy(self) -> Ints | Floats:
        """An action a state, shape (S,); or probabilities, shape (S, A)."""
        return self.pi.public

    @property
    def title(self) -> str:
        """What was graded, such as "a Q-table"."""
        return CALLED[self.kind]

    def snapshot(self) -> Snapshot:
        """The table as the start of a run."""
        n = self.world.model.n_states
        values = np.zeros(n) if self.values is None else np.nan_to_num(self.values, True, 0, 0, 0)
        return Snapshot(values, self.pi, q=self.q)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `bellcab check --json` prints it."""

        def rows(items: tuple[Any, ...]) -> list[dict[str, Any]]:
            return [as_record(item, " ".join(item._fields)) for item in items]

        return {
            "world": self.world.name,
            **as_record(self, "kind gamma gamma_source optimal policy_optimal values_right"),
            **as_record(self, "expected_return success_rate starts optimal_starts max_error notes"),
            **as_record(self, "reward_per_step"),
            "findings": rows(self.findings),
            "optimal_return": plain(self.optimum.expected_return),
            "optimal_success_rate": plain(self.optimum.success_rate),
            "costliest": rows(self.costliest),
            "largest_errors": rows(self.largest_errors),
        }
