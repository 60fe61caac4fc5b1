"""Episodes, played in a real Gymnasium environment."""

from collections.abc import Mapping
from enum import Enum
from functools import cache
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from bellcab.errors import InputError
from bellcab.exact.undiscounted import total_rewards
from bellcab.mdp.graph import can_reach
from bellcab.mdp.policy import Policy
from bellcab.progress import tick
from bellcab.worlds.layout import Move
from bellcab.worlds.world import World

LONGEST = 100_000  # steps: where a world has no time limit, this ends an episode all the same


class End(Enum):
    SUCCESS = "success"
    FAILURE = "failure"
    TIME_OUT = "time-out"
    LOOP = "loop"  # stopped, because the agent can no longer finish


class Route(NamedTuple):
    """An episode so far."""

    start: int
    moves: tuple[Move, ...] = ()
    end: End | None = None

    @property
    def states(self) -> list[int]:
        return [self.start, *(move.next_state for move in self.moves)]

    @property
    def state(self) -> int:
        return self.moves[-1].next_state if self.moves else self.start

    @property
    def total(self) -> float:
        return sum(move.reward for move in self.moves)

    @property
    def loop(self) -> list[int]:
        """The states since the present one was last visited."""
        earlier = self.states[-2::-1]
        return earlier[earlier.index(self.state) :: -1] if self.state in earlier else []

    def after(self, steps: int) -> "Route":
        return self if steps >= len(self.moves) else Route(self.start, self.moves[:steps])


class Episode:
    """The same seed and the same actions always give the same episode."""

    def __init__(
        self, world: World, env: gymnasium.Env[Any, Any], seed: int, start: int | None = None
    ) -> None:
        self.world, self.env = world, env
        observation, _ = env.reset(seed=seed)
        # Nothing is decided yet at a start, so it is in the last of the hidden copies.
        undecided = world.model.n_states - world.observations
        core: Any = env.unwrapped
        if start is not None and hasattr(core, "s") and not world.model.terminal[start]:
            observation = start % world.observations
            core.s = observation + (undecided if core.s >= world.observations else 0)
        self.start = self.state = int(observation) + undecided
        self.moves: list[Move] = []
        self.end: End | None = None

    @property
    def route(self) -> Route:
        return Route(self.start, tuple(self.moves), self.end)

    def step(self, action: int) -> Move:
        observation, reward, done, truncated, _ = self.env.step(action)
        after = self._state_behind(int(observation), action)
        move = Move(self.state, action, float(reward), after, bool(done))
        self.moves.append(move)
        self.state = after
        if done:
            self.end = End.SUCCESS if self.world.model.goal[after] else End.FAILURE
        elif truncated or len(self.moves) >= (self.world.episode_limit or LONGEST):
            self.end = End.TIME_OUT
        return move

    def _state_behind(self, observation: int, action: int) -> int:
        """What is hidden follows from the model; nothing is read from inside the environment."""
        for outcome in self.world.model.outcomes(self.state, action):
            if outcome.probability and outcome.next_state % self.world.observations == observation:
                return outcome.next_state
        raise InputError(
            f"the environment went from state {self.state} to {observation} by action {action}, "
            "which its P table does not allow: make its step follow P"
        )


class Agent:
    """Follows a policy, and gives up once it is going round with no way to finish."""

    def __init__(self, world: World, policy: Policy, seed: int = 0) -> None:
        self.policy, self._actions = policy, world.model.n_actions
        chain = policy.chain(world.model)
        self._can_finish = can_reach(chain.ending > 0, chain.transitions)
        self._totals = cache(lambda: total_rewards(policy.chain(world.model)))
        self._random = np.random.default_rng(seed)
        self._visited: set[int] = set()

    def seed(self, seed: int) -> None:
        """For a policy that leaves something to chance. It is not the environment's stream."""
        self._random = np.random.default_rng([seed, 1])

    def choose(self, state: int) -> int:
        if (action := self.policy.sure_action(state)) is not None:
            return action
        return int(self._random.choice(self._actions, p=self.policy.chances(state, self._actions)))

    def step(self, episode: Episode) -> Move:
        if not episode.moves:
            self._visited.clear()
        self._visited.add(episode.state)
        move = episode.step(self.choose(episode.state))
        trapped = not self._can_finish[episode.state] and episode.state in self._visited
        if trapped and episode.end is None and not episode.world.model.continuing:
            episode.end = End.LOOP
        return move

    def play(self, episode: Episode) -> Route:
        while episode.end is None:
            tick("the agent is playing")
            self.step(episode)
        return episode.route

    def full_return(self, episode: Episode) -> float:
        """What an evaluation loop would record: a stopped episode goes on to the time limit."""
        total, limit = episode.route.total, episode.world.time_limit
        if episode.end is End.LOOP and limit:
            shown = episode.route
            for _ in range(limit - len(shown.moves)):
                total += episode.step(self.choose(episode.state)).reward
            episode.moves, episode.state, episode.end = list(shown.moves), shown.state, End.LOOP
        elif episode.end is End.LOOP:  # for ever
            total += float(self._totals()[episode.state])
        return total


class Tally(NamedTuple):
    episodes: int = 0
    total: float = 0.0
    successes: int = 0
    time_outs: int = 0  # those stopped in a loop too, since they would have come to that
    returns: Mapping[float, int] = {}  # how often each came up, to three digits

    def plus(self, end: End, total: float) -> "Tally":
        rounded = float(f"{total:.3g}")
        return Tally(
            self.episodes + 1,
            self.total + total,
            self.successes + (end is End.SUCCESS),
            self.time_outs + (end in (End.TIME_OUT, End.LOOP)),
            {**self.returns, rounded: self.returns.get(rounded, 0) + 1},
        )
