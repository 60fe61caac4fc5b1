"""What a method must offer, and the registry of methods.

To add one, write a module with a class that follows `Method`, and name it in `METHODS`. The command
line's help reads this module, so it imports nothing heavy.
"""

from collections.abc import Iterator
from functools import cache
from math import inf
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from bellcab.solving.explain import Backup
    from bellcab.solving.problem import Problem
    from bellcab.solving.snapshot import RoundEnd, Snapshot, Step


class Method(Protocol):
    """A way to solve a problem, step by step. All that it must remember goes in the snapshot."""

    def start(self, problem: "Problem") -> "Snapshot":
        """The snapshot before the first step."""

    def steps(self, problem: "Problem", now: "Snapshot") -> Iterator["Snapshot"]:
        """Each snapshot after this one. The last has a `stop`."""

    def leap(
        self, problem: "Problem", now: "Snapshot", index: float = inf, episodes: float = inf
    ) -> "Snapshot":
        """The snapshot at this index, or after so many episodes, or else the last.

        A learner gets there without making those between.
        """
        steps = self.steps(problem, now)
        while now.index < index and (after := next(steps, None)):
            now = after
        return now

    def step_by_hand(self, problem: "Problem", now: "Snapshot", step: "Step") -> "Snapshot | None":
        """The snapshot after a step of the user's choice; None if it cannot be taken."""
        return None

    def round_end(self, problem: "Problem", now: "Snapshot") -> "RoundEnd | None":
        """Why the next step will be an improvement; None if it will not."""
        return None

    def explain(self, problem: "Problem", now: "Snapshot", state: int) -> "Backup":
        """Where a state's value in this snapshot comes from."""


class Registration(NamedTuple):
    title: str
    entry_point: str  # "module:Class"
    limits: tuple[str, ...] = ()  # which of `eval_sweeps` and `rounds` it takes
    stepwise: bool = True  # whether there is a run to watch
    learns: bool = False  # from sampled steps, without the model


METHODS = {
    "pi": Registration(
        "policy iteration", "bellcab.dp.methods:PolicyIteration", ("eval_sweeps", "rounds")
    ),
    "vi": Registration("value iteration", "bellcab.dp.methods:ValueIteration", ("rounds",)),
    "exact": Registration("exact", "bellcab.dp.methods:Exact", stepwise=False),
    **{
        name: Registration(title, f"bellcab.learning.methods:{kind}", learns=True)
        for name, title, kind in (
            ("q-learning", "Q-learning", "QLearning"),
            ("sarsa", "SARSA", "Sarsa"),
            ("monte-carlo", "Monte Carlo", "MonteCarlo"),
            ("dyna-q", "Dyna-Q", "DynaQ"),
        )
    },
}


@cache
def method_named(name: str) -> Method:
    method: Method = resolve_name(METHODS[name].entry_point)()
    return method
