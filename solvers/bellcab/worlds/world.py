"""What the rest of bellcab knows about a world."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium
from gymnasium.envs.registration import EnvSpec

from bellcab.errors import InputError
from bellcab.mdp.model import Model, Outcome
from bellcab.mdp.shown import Shown
from bellcab.worlds.gym.env import ModelEnv
from bellcab.worlds.layout import Layout, Move, Place
from bellcab.worlds.spec import WorldSpec

MOST_STATES = 2_000_000
STRETCH = 100  # steps


def check_size(states: int, what: str) -> None:
    if states > MOST_STATES:
        raise InputError(
            f"{what} has {states:,} states, and the limit is {MOST_STATES:,}: make it smaller"
        )


def check_width(number: int, row: Sized, first_row: Sized) -> None:
    if len(row) != len(first_row):
        raise InputError(
            f"row {number} has {len(row)} cells, row 1 has {len(first_row)}: make them equal"
        )


class Action(NamedTuple):
    name: str
    sign: str
    heading: tuple[int, int] | None = None  # rows down, columns right
    key: str = ""  # for an action that no arrow key takes


UP = Action("up", "↑", (-1, 0))
RIGHT = Action("right", "→", (0, 1))
DOWN = Action("down", "↓", (1, 0))
LEFT = Action("left", "←", (0, -1))


class Words(NamedTuple):
    """How to speak of this world's episodes."""

    success: str = "Reached the goal"
    failure: str = "Ended badly"
    succeeds: str = "succeeds {}"
    score: str = "succeeds from {} of {} starts"
    episode: str = "episode"
    play: str = "play"
    task: str = "Get from the start to the goal, earning as much as you can on the way."


@dataclass(frozen=True, eq=False, repr=False)
class World(Shown):
    title: str
    model: Model
    actions: tuple[Action, ...]
    layout: Layout | None = None  # None: the states are shown as a table
    gamma: float = 0.99
    time_limit: int | None = None
    words: Words = field(default_factory=Words)
    # A state may hold more than the agent observes: its observation is state % observations.
    hidden_copies: int = 1
    state_names: Sequence[str] = ()  # where there is no grid, and they have names
    gymnasium_spec: EnvSpec | None = None  # to play in, where Gymnasium made this world

    spec: WorldSpec = field(default_factory=WorldSpec)
    name: str = ""  # as it was asked for
    options: Mapping[str, Any] = field(default_factory=dict)  # all of them, defaults too
    path: Path | None = None  # the file that it was read from
    from_code: bool = False  # someone's environment, of which `spec` is only a guess
    generated: bool = False  # its map depends on the seed
    notes: tuple[str, ...] = ()

    @property
    def observations(self) -> int:
        return self.model.n_states // self.hidden_copies

    @property
    def episode_limit(self) -> int | None:
        """The time limit; or where nothing ends, the steps that are played at a time."""
        return self.time_limit or (STRETCH if self.model.continuing else None)

    @property
    def has_map(self) -> bool:
        """Whether its states are cells, between which the arrow keys move."""
        return self.layout is not None and self.layout.axes is None

    @property
    def has_grid(self) -> bool:
        """Whether its values are drawn as cells: on a map, or on a chart of two counts."""
        return self.layout is not None and (self.has_map or self.layout.rows > 1)

    def make_env(self) -> gymnasium.Env[Any, Any]:
        """Gymnasium's own environment where there is one, and otherwise one of ours."""
        if self.gymnasium_spec:
            return gymnasium.make(self.gymnasium_spec)
        env = ModelEnv(self.model, self.observations)
        return gymnasium.wrappers.TimeLimit(env, self.time_limit) if self.time_limit else env

    def fits(self, spec: WorldSpec) -> bool:
        """Whether loading this spec would give this world again."""
        same_map = not self.generated or (self.spec.seed or 0) == (spec.seed or 0)
        same_map &= spec.map in (None, self.spec.map)
        return same_map and (self.name, self.spec.options) == (spec.name, spec.options)

    def meant(self, state: int, action: int) -> Outcome:
        """What an action does if nothing slips: the step ahead, or else its likeliest outcome."""
        outcomes = [each for each in self.model.outcomes(state, action) if each.probability]
        layout, heading = self.layout, self.actions[action].heading
        if layout and heading and len(outcomes) > 1:
            ahead = layout.ahead(layout.locate(state), heading)[1:]
            outcomes = [o for o in outcomes if layout.locate(o.next_state)[1:] == ahead] or outcomes
        return max(outcomes)

    def missed(self, move: Move) -> Place | None:
        """The cell that a move was meant to reach, if it slipped and did not."""
        layout, heading = self.layout, self.actions[move.action].heading
        if layout is None or heading is None:
            return None
        meant = layout.ahead(layout.locate(move.state), heading)
        went = layout.locate(move.next_state)._replace(slice=meant.slice)
        others = {
            o.next_state for o in self.model.outcomes(move.state, move.action) if o.probability
        }
        return meant if went != meant and len(others) > 1 else None

    def remark(self, move: Move) -> str:
        """Why a move earned what it did, if there is anything to say."""
        return self.layout.remark(move) if self.layout else ""

    def describe(self, state: int) -> str:
        """Where a state is, in words; empty if it has neither a name nor a cell."""
        if self.state_names:
            return self.state_names[state]
        return self.layout.describe(state) if self.layout else ""
