"""What to solve and how. The command line, the dialog and lessons all fill in this one object."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from bellcab import parsing
from bellcab.errors import InputError, quote

SWEEP_OPTIONS = ("theta", "sweep", "eval_sweeps", "rounds", "init")


@dataclass(frozen=True)
class Settings:
    """Values may be given as text. They are checked and converted on the way in."""

    world: str = "taxi"
    options: Mapping[str, Any] = field(default_factory=dict)
    method: str = "pi"
    gamma: float | None = None  # None: the world's
    theta: float = 1e-5
    sweep: str = "in-place"
    eval_sweeps: int | None = None
    rounds: int | None = None
    init: str = "zeros"
    ignore_done: bool = False
    seed: int | None = None
    at: str | None = None  # "N": after sweep N; "iN": after improvement N; "end"
    state: int | None = None

    def __post_init__(self) -> None:
        for each in fields(self):
            raw = getattr(self, each.name)
            if each.name in _PARSERS and not (raw is None and each.default is None):
                checked = _PARSERS[each.name](each.name.replace("_", "-"), raw)
                object.__setattr__(self, each.name, checked)
        if self.eval_sweeps and self.method != "pi":
            raise InputError(f"eval-sweeps is for method pi: leave it out with {self.method}")
        if self.rounds and self.method == "exact":
            raise InputError("method exact has no rounds: leave rounds out, or use pi or vi")

    @classmethod
    def for_solving(cls, **given: Any) -> "Settings":
        """With nothing to watch, the method is `exact` unless a sweep option asks for sweeps."""
        given.setdefault("method", "pi" if given.keys() & SWEEP_OPTIONS else "exact")
        return cls(**given)

    @property
    def has_sweep_options(self) -> bool:
        return any(getattr(self, name) != getattr(Settings, name) for name in SWEEP_OPTIONS)

    @property
    def in_place(self) -> bool:
        return self.sweep == "in-place"

    @property
    def method_name(self) -> str:
        if self.eval_sweeps:
            return "truncated policy iteration"
        return {"pi": "policy iteration", "vi": "value iteration", "exact": "exact"}[self.method]

    def command_line(self) -> str:
        """The command that opens the app with these settings."""
        words = ["bellcab", self.world]
        for key, value in self.options.items():
            words += ["--set", f"{key}={parsing.as_text(value)}"]
        for each in fields(self):
            value = getattr(self, each.name)
            if each.name in _PARSERS and value != each.default:
                option = "--" + each.name.replace("_", "-")
                words += [option] if value is True else [option, str(value)]
        return shlex.join(words)


def _moment(name: str, raw: Any) -> str:
    text = str(raw).strip().lower()
    if not re.fullmatch(r"i?\d{1,18}|end", text):
        raise InputError(
            f"{name} must be a sweep (203), an improvement (i4) or end, not {quote(raw)}"
        )
    return text


_PARSERS: dict[str, parsing.Parser] = {
    "method": parsing.choice("pi", "vi", "exact"),
    "gamma": parsing.number(0, 1),
    "theta": parsing.positive,
    "sweep": parsing.choice("in-place", "synchronous"),
    "eval_sweeps": parsing.whole(1),
    "rounds": parsing.whole(1),
    "init": parsing.choice("zeros", "random"),
    "ignore_done": parsing.flag,
    "seed": parsing.whole(0),
    "at": _moment,
    "state": parsing.whole(0),
}
