"""What stands between an environment's `P` and its user: wrappers, and overridden methods.

Time limits and changes of reward are modelled exactly. Anything else that could change an
episode is refused, since solving `P` would then answer another question.
"""

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NoReturn

import gymnasium
import numpy as np

from bellcab.errors import InputError
from bellcab.mdp.model import Model
from bellcab.parsing import LARGEST

TRIALS = 20_000  # of a reward wrapper, to see whether chance has a say
# Gymnasium's own wrappers that leave every episode as it is, apart from the time limit.
HARMLESS = {
    *("TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "Autoreset", "RecordEpisodeStatistics"),
    *("RecordVideo", "RenderCollection", "HumanRendering", "AddWhiteNoise", "ObstructView"),
}


def check_wrappers(env: gymnasium.Env[Any, Any]) -> None:
    """Refuse, by name, whatever makes the environment differ from its `P`."""
    for wrapper in _wrappers(env):
        if not (_is_harmless(wrapper) or _changes_only_rewards(wrapper)):
            raise InputError(
                f"the wrapper {type(wrapper).__name__} changes episodes in a way that the table "
                "env.unwrapped.P does not show: remove it, or write its effect into P"
            )
    if overrides(env.unwrapped, "step"):
        raise InputError(
            f"{type(env.unwrapped).__name__} has a step of its own, which the P that it inherits "
            "may not show: write the change into P, and leave step as it was"
        )


def overrides(core: object, method: str) -> bool:
    """Whether an environment replaces a method that it inherited from another environment."""
    owners = [each for each in (core, *type(core).__mro__) if method in vars(each)]
    return len([each for each in owners if each is not gymnasium.Env]) > 1


def time_limit_of(env: gymnasium.Env[Any, Any]) -> int | None:
    """The smallest of the time limits, if there is any."""
    limits = (w for w in _wrappers(env) if isinstance(w, gymnasium.wrappers.TimeLimit))
    return min((int(limit._max_episode_steps) for limit in limits), default=None)


def with_wrapped_rewards(model: Model, env: gymnasium.Env[Any, Any]) -> Model:
    """The model with each reward as the reward wrappers hand it on, from the inside out."""
    for wrapper in reversed(list(_wrappers(env))):
        if _changes_only_rewards(wrapper):
            model = replace(model, reward=_rewards_through(wrapper, model))
    return model


def _wrappers(env: Any) -> Iterator[Any]:
    while isinstance(env, gymnasium.Wrapper):
        yield env
        env = env.env


def _is_harmless(wrapper: Any) -> bool:
    def is_known(method: str) -> bool:
        owner = next(each for each in type(wrapper).__mro__ if method in vars(each))
        ours = owner.__module__.startswith("gymnasium.") and owner.__name__ in HARMLESS
        return method not in vars(wrapper) and (ours or owner is gymnasium.Wrapper)

    return is_known("step") and is_known("reset")


def _changes_only_rewards(wrapper: Any) -> bool:
    kind, plain = type(wrapper), gymnasium.RewardWrapper
    return kind.step is plain.step and kind.reset is plain.reset and "step" not in vars(wrapper)


class _OutOfReach:
    """Stands in for the environment, which a reward that is a function has no need to read."""

    def __getattr__(self, name: str) -> NoReturn:
        raise LookupError(name)


def _rewards_through(wrapper: Any, model: Model) -> Any:
    """`reward` is tried many times, and in every state, to see that it is a function."""
    core, trial = wrapper.unwrapped, copy.copy(wrapper)
    trial.env, was, answers = _OutOfReach(), dict(vars(core)), dict[float, float]()
    outcomes = list(zip(model.reward.tolist(), model.next_state.tolist(), strict=True))
    distinct = list(dict(outcomes).items())
    try:
        for n, (reward, state) in enumerate(outcomes + distinct * (TRIALS // len(distinct) + 1)):
            vars(core).update(s=state, lastaction=n % model.n_actions)  # a closure may read these
            answer = float(trial.reward(reward))
            if answers.setdefault(reward, answer) != answer or abs(answer) > LARGEST:
                raise ValueError
    except Exception:  # someone else's code, which may raise anything
        raise InputError(
            f"the wrapper {type(wrapper).__name__} does not turn each reward into one fixed "
            "number: remove it, or write its rewards into env.unwrapped.P"
        ) from None
    finally:
        core.__dict__ = was
    return np.array([answers[reward] for reward, _ in outcomes])
