"""An answer while it is being typed or chosen, in a lesson that asks or a `predict` level."""

import numpy as np

from bellcab.errors import InputError
from bellcab.game.questions import Ask
from bellcab.parsing import Number, parse
from bellcab.worlds.notation.toml import WAYS
from bellcab.worlds.world import World

HEADINGS = WAYS | dict(zip("kjhl", WAYS.values(), strict=True))
LONGEST = 16  # characters


class Answering:
    def __init__(self, world: World, ask: Ask, state: int) -> None:
        self.world, self.ask = world, ask
        self.typed, self.complaint = "", ""
        self.open = np.flatnonzero(world.model.available[:, state]).tolist()  # its actions
        self.chosen: int | None = None

    @property
    def text(self) -> str:
        return self.typed if self.chosen is None else self.world.actions[self.chosen].name

    def take(self, key: str, character: str) -> bool:
        """Whether this key is a part of the answer."""
        actions, self.complaint = self.world.actions, ""
        if key == "backspace":
            self.typed, self.chosen = self.typed[:-1], None
        elif self.ask == "value":
            if not character or character not in "0123456789.,-+/e":
                return False
            self.typed = (self.typed + character)[:LONGEST]
        elif named := [
            n for n, a in enumerate(actions) if key == a.key or HEADINGS.get(key, 0) == a.heading
        ]:
            self.chosen = named[0]
        elif key in HEADINGS:  # the actions are a list
            step = -sum(HEADINGS[key]) if key in ("up", "down", "k", "j") else sum(HEADINGS[key])
            at = min(step, 0) if self.chosen is None else self.open.index(self.chosen) + step
            self.chosen = self.open[at % len(self.open)]
        else:
            return False
        return True

    def guess(self) -> float | None:
        """None if there is none yet; or if it is no number, which `complaint` then says."""
        try:
            return parse("it", self.typed.replace(",", "."), Number) if self.typed else self.chosen
        except InputError:
            self.complaint = "that is not a number"
            return None
