"""A level, ready to play. Each kind says what an answer is, and what it scores."""

import hashlib
import json
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from bellcab.errors import InputError, quote
from bellcab.exact.optimum import Optimum
from bellcab.game.puzzles.level import Level
from bellcab.game.saved import Answer, Attempt
from bellcab.mdp.arrays import Floats, Mask, largest
from bellcab.mdp.bellman import action_values, best_actions
from bellcab.mdp.graph import played_states
from bellcab.mdp.policy import Policy
from bellcab.runs.scenario import problem_for
from bellcab.worlds.catalog import load_world
from bellcab.worlds.identity import fingerprint
from bellcab.worlds.layout import Place
from bellcab.worlds.world import World

MOST_STATES = 2_500  # five times Taxi
NONE = -1  # in an answer: no arrow, or no edit


class Trial(NamedTuple):
    """What one run of an answer comes to."""

    score: int
    world: World
    gamma: float
    policy: Policy
    values: Floats  # of that policy, shape (S,)

    @property
    def q(self) -> Floats:
        """Q of the policy, shape (A, S). Actions that tie but for rounding are made equal."""
        q = action_values(self.world.model, self.values, self.gamma)
        # Rounding differs between machines, and par, and so a day's map, must not.
        return np.where(best_actions(q, 1e-10 * largest(self.values)), q.max(axis=0), q)

    @classmethod
    def of_optimum(cls, score: int, world: World, optimum: Optimum) -> "Trial":
        return cls(score, world, optimum.gamma, optimum.policy, optimum.values)


class Puzzle(ABC):
    """Making one checks the level's keys. Whether it can be won is found out by `par`."""

    ONE_START = False  # even where the level names no `state`
    first_answer: Answer
    choices: int  # each number in an answer is below this

    def __init__(self, level: Level) -> None:
        self.level, world = level, load_world(level.scenario.world)
        state, n = level.scenario.moment.state, world.model.n_states
        if world.layout is None or not world.has_map:
            raise InputError("a level needs a map: a grid, a lake or a Taxi map")
        if n > MOST_STATES:
            raise InputError(f"the level has {n:,} states, and the limit is {MOST_STATES:,}")
        self.world, self.layout = world, world.layout
        self.state = int(np.argmax(world.model.start > 0))  # the cursor's
        state = self._cells("state")[0] if "state" in level.terms else state
        if state is not None and state >= n:
            raise InputError(f"there is no state {state}: they go from 0 to {n - 1}")
        if state is not None and world.model.terminal[state]:
            raise InputError(f"state {state} is a wall or an exit, not a cell to drive from")
        self.problem = problem_for(world, level.scenario.settings)
        self.gamma = self.problem.gamma
        self.start: Floats = world.model.start  # where the cabs set out, shape (S,)
        self.state = self.state if state is None else state
        if self.ONE_START or state is not None:
            self.start = np.asarray(np.arange(n) == self.state, dtype=float)

    @property
    @abstractmethod
    def par(self) -> int:
        """Raises an `InputError` if the level cannot be won."""

    @property
    def first_star(self) -> int:
        """The least score that earns one."""
        return 100

    @abstractmethod
    def trial(self, answer: Answer) -> Trial: ...

    @cached_property
    def played(self) -> Mask:
        """The states in which a cab may have to choose, shape (S,)."""
        return played_states(replace(self.world.model, start=self.start))

    @cached_property
    def fingerprint(self) -> str:
        """Of all that bears on a score. It is saved, so it must stay the same in later releases."""
        level, model = self.level, fingerprint(self.world)
        facts = [level.kind, model, self.gamma, self.state, level.terms]
        return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()[
            :12
        ]

    @property
    def name(self) -> str:
        """What its stars are saved under."""
        return self.level.name or f"{self.level.title} {self.fingerprint}"

    def attempt(self, saved: Attempt | None = None) -> Attempt:
        """The saved attempt, if it is one at this very level; or else a new one."""
        fits = saved and saved.level == self.fingerprint
        if (
            saved
            and fits
            and all(map(self._allows, (saved.answer, saved.last_run or saved.answer)))
        ):
            return saved
        return Attempt(self.fingerprint, self.first_answer)

    def after_run(self, attempt: Attempt, trial: Trial) -> Attempt:
        """To watch the same answer again costs nothing."""
        if attempt.answer == attempt.last_run or self.is_over(attempt):
            return attempt
        scores = (*attempt.scores, trial.score)
        return structs.replace(attempt, last_run=attempt.answer, scores=scores)

    def is_over(self, attempt: Attempt) -> bool:
        return attempt.won

    def stars(self, attempt: Attempt) -> int:
        if not attempt.won:
            return int(max(attempt.scores, default=-1) >= self.first_star)
        return 2 + (self._within_par(attempt) and not attempt.hinted)

    def _within_par(self, attempt: Attempt) -> bool:
        return len(attempt.scores) <= self.par

    def _allows(self, answer: Answer) -> bool:
        same_size = len(answer) == len(self.first_answer)
        return same_size and all(NONE <= each < self.choices for each in answer)

    def _cells(self, key: str) -> list[int]:
        """The states of a list of `[row, column]`, in the slice of the start."""
        cells: Any = self.level.terms.get(key, [])
        cells = [cells] if cells and isinstance(cells, list) and type(cells[0]) is int else cells
        rows, columns = self.layout.rows, self.layout.columns
        for cell in cells if isinstance(cells, list) else [cells]:
            pair = isinstance(cell, list) and [*map(type, cell)] == [int, int]
            if not (pair and 0 <= cell[0] < rows and 0 <= cell[1] < columns):
                raise InputError(
                    f"{key} lists cells as [row, column], from [0, 0] to "
                    f"[{rows - 1}, {columns - 1}], not {quote(cell)}"
                )
        slice_ = self.layout.locate(self.state).slice
        return [self.layout.state_at(Place(slice_, *cell)) for cell in cells]


def puzzle_of(level: Level) -> Puzzle:
    kind = resolve_name(f"bellcab.game.puzzles.{level.kind}:{level.kind.title()}Puzzle")
    assert issubclass(kind, Puzzle)
    return kind(level)  # type: ignore[no-any-return]


def cannot_be_won(reason: str) -> InputError:
    return InputError(f"the level cannot be won: {reason}")
