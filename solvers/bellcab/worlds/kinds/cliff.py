"""CliffWalking."""

import numpy as np

from bellcab import parsing
from bellcab.mdp.model import Model
from bellcab.worlds.layout import Layout, Sprite
from bellcab.worlds.options import Option, time_limit
from bellcab.worlds.world import DOWN, LEFT, RIGHT, UP, Move, World

SHAPE = (4, 12)
OPTIONS = (Option("is_slippery", False, parsing.flag, "moves may slip sideways"), time_limit())


def cliff_world(title: str, model: Model) -> World:
    legend = [Sprite("floor"), Sprite("start"), Sprite("cliff"), Sprite("goal")]
    tiles = np.zeros(SHAPE, dtype=int)
    tiles[-1] = [1, *[2] * (SHAPE[1] - 2), 3]
    layout = Layout(tiles, legend, blank=tiles >= 2)
    return World(title, model, (UP, RIGHT, DOWN, LEFT), layout, gamma=0.95, remark=_remark)


def _remark(move: Move) -> str:
    return "over the cliff, back to the start" if move.reward == -100 else ""
