"""Any model as a Gymnasium environment."""

from collections.abc import Iterator, Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from bellcab.mdp.model import Model, Outcome


class TransitionTable(Mapping[int, dict[int, list[Outcome]]]):
    """A model seen as Gymnasium's `P[state][action]`. Nothing is built until it is asked for."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def __getitem__(self, state: int) -> dict[int, list[Outcome]]:
        if not 0 <= state < len(self):
            raise KeyError(state)
        actions = np.flatnonzero(self.model.available[:, state]).tolist()
        return {action: self.model.outcomes(int(state), action) for action in actions}

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return self.model.n_states


class ModelEnv(gymnasium.Env[Any, Any]):
    """Draws as Gymnasium's toy worlds do, so that a seed gives the same episode in both."""

    def __init__(self, model: Model, observations: int) -> None:
        self.P = TransitionTable(model)
        self.initial_state_distrib = model.start
        self.observation_space = gymnasium.spaces.Discrete(observations)
        self.action_space = gymnasium.spaces.Discrete(model.n_actions)
        self.s = 0
        self._observations = observations

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.s = self._draw(self.initial_state_distrib)
        return self.s % self._observations, {"prob": 1.0}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        outcomes = self.P.model.outcomes(self.s, int(action))
        probability, self.s, reward, done = outcomes[self._draw([o.probability for o in outcomes])]
        return self.s % self._observations, reward, done, False, {"prob": probability}

    def _draw(self, chances: ArrayLike) -> int:
        total = np.cumsum(chances)
        return int(np.argmax(total > self.np_random.random() * total[-1]))
