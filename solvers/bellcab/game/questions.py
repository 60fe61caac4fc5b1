"""A backup with its result hidden. Lessons that ask and `predict` levels both pose one."""

import math
from typing import Literal, NamedTuple

from bellcab.solving.explain import Backup

Ask = Literal["value", "action"]


class Question(NamedTuple):
    ask: Ask
    backup: Backup

    @property
    def decimals(self) -> int:
        """Two, or as many as two significant digits take: what the boards show."""
        size = abs(self.backup.value)
        return max(2, 1 - math.floor(math.log10(size))) if 0 < size < 1 else 2

    def is_right(self, guess: float) -> bool:
        """`guess` is a value, or the number of an action. Any tied action is right."""
        if self.ask == "action":
            return bool(self.backup.best[int(guess)])
        # Half a digit for rounding the answer, and nearly as much for the values that it is from.
        return (
            guess == self.backup.value or abs(guess - self.backup.value) < 0.95 / 10**self.decimals
        )
