"""`design`: the player edits the map, so that the optimal agent does as it is asked."""

import math
from dataclasses import replace
from functools import cached_property
from itertools import combinations, product

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.exact.optimum import Optimum, optimum_of
from bellcab.exact.undiscounted import maximise_total
from bellcab.game.puzzles.level import Level
from bellcab.game.puzzles.puzzle import NONE, Puzzle, Trial, cannot_be_won
from bellcab.game.saved import Answer, Attempt
from bellcab.mdp.arrays import Mask
from bellcab.mdp.graph import can_reach, may_enter
from bellcab.parsing import parse, whole_between
from bellcab.progress import tick
from bellcab.worlds.drafts import Cell, TileDraft, draft_of
from bellcab.worlds.variations import with_map
from bellcab.worlds.world import World

BRUSHES = ("wall", "hole", "ice", "coin", "floor")
MOST = 0.5 + 1e-9  # of the cabs
MOST_WORK = 250_000  # maps times states, in the search for par: about half a minute


class DesignPuzzle(Puzzle):
    """An answer has, for each cell, the number of one of the level's `brushes`."""

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        draft, named = draft_of(self.world), level.terms.get("brushes", [])
        if not isinstance(draft, TileDraft):
            raise InputError("a design level needs a grid or a lake")
        named = named if isinstance(named, list) else str(named).replace(",", " ").split()
        self.brushes = tuple(dict.fromkeys(str(brush).lower() for brush in named))
        if not self.brushes or not set(self.brushes) <= set(BRUSHES):
            raise InputError(
                f"brushes lists some of {', '.join(BRUSHES)}, not {quote(', '.join(self.brushes))}"
            )
        self.draft, self.visit, n = draft, self._cells("visit"), len(self.start)
        self.budget: int = parse("edits", level.terms.get("edits", 3), whole_between(1, 50))
        self.locked = np.isin(np.arange(n), [*self._cells("locked"), *self.visit, self.state])
        self.first_answer, self.choices = (NONE,) * n, len(self.brushes)

    def brushes_for(self, state: int) -> list[int]:
        """Floor clears a wall, a hole, ice or a coin. The others go on plain ground."""
        draft, sign = self.draft, self.draft.signs[self.draft.cells.flat[state]]
        sign = draft.sign_for("floor") if sign in "._" else sign
        if self.locked[state] or sign not in map(draft.sign_for, BRUSHES):
            return []
        plain = sign in (draft.signs[0], draft.sign_for("floor"))
        return [
            number
            for number, brush in enumerate(self.brushes)
            if draft.sign_for(brush) != sign and (plain or brush == "floor")
        ]

    def toggled(self, answer: Answer, state: int, brush: int) -> Answer:
        """With this edit, or without it if it is there. One that is not allowed raises."""
        brush = NONE if answer[state] == brush else brush
        if brush != NONE and brush not in self.brushes_for(state):
            why = "this cell is fixed" if self.locked[state] else "it goes on plain ground only"
            raise InputError("floor clears a tile" if self.brushes[brush] == "floor" else why)
        if self.budget == 1:  # the one edit moves
            answer = self.first_answer
        answer = (*answer[:state], brush, *answer[state + 1 :])
        if edits_in(answer) > self.budget:
            raise InputError(f"you have only {self.budget} edits: take one back first")
        return answer

    def edited(self, answer: Answer) -> World:
        draft = self.draft
        for state, brush in enumerate(answer):
            if brush != NONE:
                draft = draft.painted(
                    Cell(*divmod(state, self.layout.columns)), self.brushes[brush]
                )
        return self.world if draft is self.draft else with_map(self.world, draft, {})

    def trial(self, answer: Answer) -> Trial:
        """100 with the fewest edits, less with more, and 0 if the agent does not do as asked."""
        world = self.edited(answer)
        optimum = optimum_of(world.model, self.gamma)
        obeys = not self._fault(world, optimum)
        score = 100 * self.par // max(edits_in(answer), self.par) if obeys else 0
        return Trial.of_optimum(score, world, optimum)

    def hint(self, answer: Answer) -> int | None:
        """A cell that a solution edits, and the answer does not edit so."""
        pairs = enumerate(zip(self.solution, answer, strict=True))
        return next((state for state, (right, has) in pairs if right not in (NONE, has)), None)

    @property
    def first_star(self) -> int:
        return 1

    @property
    def par(self) -> int:
        """In edits, not runs."""
        return edits_in(self.solution)

    @cached_property
    def solution(self) -> Answer:
        """One with the fewest edits, by trying them all."""
        if not self._fault(self.world, self.problem.optimum):
            raise InputError("the agent already does as the level asks: there is nothing to edit")
        options = {state: self.brushes_for(state) for state in range(len(self.start))}
        cells, work = [state for state, brushes in options.items() if brushes], 0
        for edits in range(1, min(self.budget, len(cells)) + 1):
            most = max(map(len, options.values()))
            work += math.comb(len(cells), edits) * most**edits * max(len(self.start), 30)
            if work > MOST_WORK:
                raise InputError(
                    f"there are too many ways to make {edits} edits to find par: "
                    "lock some cells, or offer fewer brushes"
                )
            for chosen in combinations(cells, edits):
                for brushes in product(*(options[state] for state in chosen)):
                    tick(f"looking for par, with {edits} of {self.budget} edits")
                    made = dict(zip(chosen, brushes, strict=True))
                    world = self.edited(answer := tuple(made.get(s, NONE) for s in options))
                    if not self._fault(world, optimum_of(world.model, self.gamma)):
                        return answer
        raise cannot_be_won(f"no edits, up to {self.budget}, make the agent do as it asks")

    def _within_par(self, attempt: Attempt) -> bool:
        return True  # or it would not have scored 100

    def fault(self, trial: Trial) -> str:
        """How the agent fails to do as it is asked."""
        return self._fault(trial.world, optimum_of(trial.world.model, self.gamma))

    def _fault(self, world: World, optimum: Optimum) -> str:
        """Empty if under every optimal policy all cabs stop, and most get home past each flag."""
        model, best, starts = world.model, optimum.costs == 0, self.start > 0
        circling = best & (model.ending == 0)
        while (leaves := circling & may_enter(model, ~circling.any(axis=0))).any():
            circling &= ~leaves
        if can_reach(circling.any(axis=0), model.transitions, best)[starts].any():
            return "would sooner drive round for ever"

        def least_chance(of: Mask) -> float:
            """Of coming to one of these outcomes, over all the optimal policies."""
            stopping = replace(model, done=model.done | of, reward=-1.0 * of)
            return -float(maximise_total(stopping, optimum.policy, best).values[starts].max())

        if least_chance(model.done & model.goal[model.next_state]) < MOST:
            return "loses half of its cabs, or more"
        if any(
            least_chance(model.next_state == flag) < MOST
            for flag in self.visit
            if flag != self.state
        ):
            return "does as well or better without passing the flag"
        return ""


def edits_in(answer: Answer) -> int:
    return len(answer) - answer.count(NONE)
