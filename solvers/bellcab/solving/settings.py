"""How to solve: the method and its parameters."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from bellcab.errors import InputError
from bellcab.parsing import Count, Flag, Positive, Share, Whole, parse, parse_fields
from bellcab.solving.registry import METHODS

Sweep = Literal["in-place", "synchronous"]
SWEEP_OPTIONS = ("theta", "sweep", "eval_sweeps", "rounds", "init")
LEARNING_OPTIONS = ("episodes", "alpha", "runs")
Episodes = Annotated[
    int, Meta(ge=1, le=10_000_000, description="a whole number from 1 to 10,000,000")
]
Runs = Annotated[int, Meta(ge=1, le=1_000, description="a whole number from 1 to 1,000")]
Epsilon = Annotated[str, Meta(description="a number from 0 to 1, or two as in 1:0.05")]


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
    episodes: Episodes | None = None  # for this and the next two, None is the learner's default
    alpha: Share | None = None
    epsilon: Epsilon | None = None  # without a learner: solve for the best ε-soft policy
    runs: Runs | None = None  # seeds that a comparison averages

    @classmethod
    def parse(cls, given: dict[str, Any], watched: bool = True) -> "SolverSettings":
        """From values as people give them; other names among them are passed over.

        With nobody watching, the method is `exact` unless a sweep option asks for sweeps.
        """
        usual = "pi" if watched or given.keys() & SWEEP_OPTIONS else "exact"
        learning = [name for name in LEARNING_OPTIONS if given.get(name) is not None]
        if learning or (watched and given.get("epsilon") is not None):
            usual = "q-learning"
        named = str(given.get("method", usual)).lower().replace("_", "-")
        method = parse("method", named, Literal[*METHODS])
        if isinstance(epsilon := given.get("epsilon"), tuple | list):
            given = given | {"epsilon": ":".join(map(str, epsilon))}
        settings = cls(**parse_fields(cls, given | {"method": method}))
        ends = settings.epsilons
        if not settings.learns and (learning or (ends and (watched or ends[0] != ends[1]))):
            what = learning[0] if learning else "a decaying epsilon"
            what = what if learning or len(set(ends or ())) > 1 else "on the screen, epsilon"
            raise InputError(f"{what} is for a learner: leave it out, or use method q-learning")
        if settings.learns and settings.ignore_done:
            raise InputError("ignore-done is for methods that sweep: leave it out with a learner")
        if settings.eval_sweeps and "eval_sweeps" not in METHODS[method].limits:
            raise InputError(f"eval-sweeps is for method pi: leave it out with {method}")
        if settings.rounds and "rounds" not in METHODS[method].limits:
            raise InputError(f"method {method} has no rounds: leave rounds out, or use pi or vi")
        return settings

    @property
    def learns(self) -> bool:
        return METHODS[self.method].learns

    @property
    def epsilons(self) -> tuple[float, float] | None:
        """In the first episode and in the last."""
        if self.epsilon is None:
            return None
        first, colon, last = self.epsilon.partition(":")
        return parse("epsilon", first, Share), parse("epsilon", last if colon else first, Share)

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
