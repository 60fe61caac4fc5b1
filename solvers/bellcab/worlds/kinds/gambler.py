"""The gambler's problem: example 4.3 of Sutton and Barto. A state is the capital."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bellcab.parsing import Share, whole_between
from bellcab.worlds.kinds.moves import Outcomes, assemble, without_impossible
from bellcab.worlds.layout import Axes, ChartLayout
from bellcab.worlds.options import TIME_LIMIT, Option
from bellcab.worlds.world import Action, Words, World

OPTIONS = (
    Option("p_heads", 0.4, Share, "chance of winning a stake"),
    Option("goal", 100, whole_between(2, 2_000), "the capital that pays 1"),
    TIME_LIMIT,
)


def gambler_world(options: Mapping[str, Any]) -> World:
    goal, heads = options["goal"], options["p_heads"]
    capital, stakes = np.arange(goal + 1), range(1, goal // 2 + 1)
    over = capital % goal == 0

    def bet(stake: int) -> list[Outcomes]:
        allowed = stake <= np.minimum(capital, goal - capital)
        up, down = capital + stake * allowed, capital - stake * allowed
        exists = allowed | (over & (stake == 1))  # once it is over, one action does nothing
        pay = np.where(exists, allowed & (up == goal), -np.inf)
        return [
            Outcomes(np.where(allowed, heads, 1), up, pay, exists & over[up]),
            Outcomes(allowed * (1 - heads), down, 0.0, over[down]),
        ]

    model = without_impossible(assemble([bet(stake) for stake in stakes], ~over, capital == goal))
    task = f"Stake on a coin that wins {heads:.0%} of the time, until you have {goal} or nothing."
    return World(
        "The gambler",
        model,
        tuple(Action(f"stake {stake}", str(stake)) for stake in stakes),
        ChartLayout(over[None], Axes("capital", "", "stake", tuple(stakes))),
        gamma=1.0,
        time_limit=options["max_episode_steps"],
        words=Words(f"Reached {goal}", "Went broke", "wins {}", episode="game", task=task),
    )
