"""How to solve: the method and its parameters."""

from typing import Any, Literal

from msgspec import Struct

from bellcab.errors import InputError
from bellcab.parsing import Count, Flag, Positive, Share, Whole, parse, parse_fields
from bellcab.solving.registry import METHODS

Sweep = Literal["in-place", "synchronous"]
SWEEP_OPTIONS = ("theta", "sweep", "eval_sweeps", "rounds", "init")


class SolverSettings(Struct, frozen=True):
    method: str = "pi"
    gamma: Share | None = None  # None: the world's
    theta: Positive = 1e-5
    sweep: Sweep = "in-place"
    eval_sweeps: Count | None = None
    rounds: Count | None = None
    init: Literal["zeros", "random"] = "zeros"
    ignore_done: Flag = False
    seed: Whole | None = None

    @classmethod
    def parse(cls, given: dict[str, Any], watched: bool = True) -> "SolverSettings":
        """From values as people give them; other names among them are passed over.

        With nobody watching, the method is `exact` unless a sweep option asks for sweeps.
        """
        usual = "pi" if watched or given.keys() & SWEEP_OPTIONS else "exact"
        method = parse("method", given.get("method", usual), Literal[*METHODS])
        settings = cls(**parse_fields(cls, given | {"method": method}))
        if settings.eval_sweeps and "eval_sweeps" not in METHODS[method].limits:
            raise InputError(f"eval-sweeps is for method pi: leave it out with {method}")
        if settings.rounds and "rounds" not in METHODS[method].limits:
            raise InputError(f"method {method} has no rounds: leave rounds out, or use pi or vi")
        return settings

    @property
    def in_place(self) -> bool:
        return self.sweep == "in-place"

    @property
    def stepwise(self) -> bool:
        return METHODS[self.method].stepwise

    @property
    def title(self) -> str:
        """The method's name in words."""
        return "truncated " * bool(self.eval_sweeps) + METHODS[self.method].title
