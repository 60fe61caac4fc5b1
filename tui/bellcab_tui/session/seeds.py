"""Which episode comes next."""

import secrets
from typing import NamedTuple

from bellcab.solving.settings import Settings


class Draw(NamedTuple):
    seed: int
    start: int | None = None

    @classmethod
    def first(cls, settings: Settings) -> "Draw":
        return cls(
            secrets.randbelow(100_000) if settings.seed is None else settings.seed, settings.state
        )

    def following(self) -> "Draw":
        return Draw(self.seed + 1)
