"""CliffWalking."""

import numpy as np

from bellcab.mdp.model import Model
from bellcab.parsing import Flag
from bellcab.worlds.layout import Layout, Move, Sprite
from bellcab.worlds.options import TIME_LIMIT, Option
from bellcab.worlds.world import DOWN, LEFT, RIGHT, UP, Words, World

SHAPE = (4, 12)
OPTIONS = (Option("is_slippery", False, Flag, "moves may slip sideways"), TIME_LIMIT)


def cliff_world(title: str, model: Model) -> World:
    legend = [Sprite("floor"), Sprite("start"), Sprite("cliff"), Sprite("goal")]
    tiles = np.zeros(SHAPE, dtype=int)
    tiles[-1] = [1, *[2] * (SHAPE[1] - 2), 3]
    layout = CliffLayout(tiles, legend, blank=tiles >= 2)
    words = Words(task="Walk to the goal. A step costs 1, and a fall from the cliff 100.")
    return World(title, model, (UP, RIGHT, DOWN, LEFT), layout, gamma=0.95, words=words)


class CliffLayout(Layout):
    def remark(self, move: Move) -> str:
        return "over the cliff, back to the start" if move.reward == -100 else ""
