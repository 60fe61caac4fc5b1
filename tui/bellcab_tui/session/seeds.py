"""Which episode comes next."""

import secrets
from typing import NamedTuple


class Draw(NamedTuple):
    seed: int
    start: int | None = None

    @classmethod
    def first(cls, seed: int | None, start: int | None) -> "Draw":
        return cls(secrets.randbelow(100_000) if seed is None else seed, start)

    def following(self) -> "Draw":
        return Draw(self.seed + 1)
