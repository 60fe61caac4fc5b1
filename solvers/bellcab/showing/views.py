"""What a picture of values and a policy shows, whatever draws it."""

from typing import NamedTuple

import numpy as np

from bellcab.mdp.arrays import Floats, Ints, Mask
from bellcab.mdp.bellman import best_actions
from bellcab.mdp.policy import Stochastic
from bellcab.runs.scenario import problem_for
from bellcab.runs.solution import Solution
from bellcab.showing.heat import on_paper
from bellcab.showing.numbers import brief, count
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot, Step
from bellcab.worlds.layout import Layout, Place
from bellcab.worlds.world import World

BLANK, WALL = (226, 229, 233), (92, 99, 110)


class View(NamedTuple):
    world: World
    values: Floats  # (S,)
    actions: Mask  # (A, S): those to draw
    scale: tuple[float, float]
    policy_title: str = "policy"
    caption: str = ""
    has_values: bool = True
    ties: Mask | None = None  # (A, S): others that are as good

    @property
    def with_ties(self) -> Mask:
        return self.actions if self.ties is None else self.actions | self.ties

    @classmethod
    def of(cls, world: World, now: Snapshot, problem: Problem | None = None) -> "View":
        """In place of a random policy, which shows nothing, it has the greedy actions."""
        caption = now.moment if now.step is not Step.SOLVE_EXACTLY else "exact"
        caption = f"improvement {now.improvements}" if now.step is Step.IMPROVE else caption
        title = "policy"
        if not isinstance(now.pi, Stochastic):
            actions = now.policy == np.arange(world.model.n_actions)[:, None]
        elif problem is None:
            actions = now.policy.T > 0
        else:
            actions, title = best_actions(problem.q_of(now)), "greedy actions"
        return cls(world, now.values, actions, now.value_range, title, caption)

    @classmethod
    def of_solution(cls, solved: Solution) -> "View":
        view = cls.of(solved.world, solved.snapshot, problem_for(solved.world, solved.settings))
        return view._replace(ties=solved.ties.T)

    def grounds(self, layout: Layout, slice_: int) -> Ints:
        """The colour of each cell of a slice, shape (rows, columns, 3)."""
        values = self.values[layout.states(slice_)]
        colours = on_paper(values, *self.scale)
        colours[layout.blank | np.isinf(values)] = BLANK
        colours[np.array([tile.name == "wall" for tile in layout.legend])[layout.tiles]] = WALL
        return colours

    def signs(self, state: int) -> str:
        """The policy's own first."""
        numbers = [*np.flatnonzero(self.actions[:, state])]
        if self.ties is not None:
            numbers += [*np.flatnonzero(self.ties[:, state])]
        signs = [self.world.actions[a].sign for a in numbers]
        return "".join(signs) if self.world.has_map else ", ".join(signs[:8])


def heading(world: World, gamma: float) -> str:
    return f"{world.title} · {count(world.model.n_states, 'state')} · γ = {brief(gamma, 8)}"


def places_to_show(world: World, layout: Layout) -> list[Place]:
    """One in each slice that is worth a look, in the order in which an episode comes to them."""
    return [layout.locate(s) for s in layout.tour()[::-1] or [int(np.argmax(world.model.start))]]


def label_of(layout: Layout, place: Place) -> str:
    """What stands in a cell, if that is worth a word."""
    tile = layout.tile(place)
    named = tile.name == "start" or (layout.blank[place[1:]] and tile.name != "wall")
    return tile.label or ("start" if tile.name == "ice-start" else tile.name * bool(named))
