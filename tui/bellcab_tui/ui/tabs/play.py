"""Play: a match against an agent, judged on decisions."""

from typing import ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.reactive import var

from bellcab_tui.session.playing import MatchFrame, Playing
from bellcab_tui.session.session import Session
from bellcab_tui.ui.keys import LOOKING, arrows, key
from bellcab_tui.ui.tabs.tab import Hint, WorldTab
from bellcab_tui.ui.widgets.boards import Boards
from bellcab_tui.ui.widgets.match import MatchPanel
from bellcab_tui.ui.widgets.moves import ActionList, MoveLog, Moves
from bellcab_tui.ui.widgets.scene import Scene, journey_of
from bellcab_tui.wording.commentary import describe_match
from bellcab_tui.wording.narration import Status


class PlayTab(WorldTab[MatchFrame]):
    TITLE = "Play"
    BINDINGS: ClassVar[list[BindingType]] = [
        *arrows("move", "Move"),
        key("p", "act('p')", "Pick up"),
        key("d", "act('d')", "Drop off"),
        key("enter", "act_at_hand", "Pick up or drop off; with no grid, take the chosen action"),
        key("u", "undo", "Undo a move, which makes the match practice"),
        key("n", "new_match", "A new episode"),
        key("r", "retry", "The same episode again"),
        key("v", "show_values", "Show or hide values and arrows; that too makes it practice"),
        key(
            "t", "switch_opponent", "Play the optimal agent, or the policy at Solve's current step"
        ),
        *LOOKING,
    ]

    with_values = var(False, init=False)
    chosen = var(0, init=False)  # the action, in a world without a grid

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.boards, self.actions = Boards(), ActionList()
        self.moves, self.match = MoveLog(), MatchPanel()

    @property
    def source(self) -> Playing:
        return self.session.playing

    def compose(self) -> ComposeResult:
        yield self.boards
        yield Container(self.actions, self.moves, self.match, classes="lower")

    def begin(self, session: Session) -> None:
        super().begin(session)
        self.chosen = 0

    def entered(self) -> None:
        self.source.peek(self.with_values)

    def turn(self, direction: int) -> None:
        self.source.review(direction)

    def show(self, frame: MatchFrame) -> None:
        world, layout = self.world, self.world.layout
        yours = frame.yours if frame.reviewing is None else frame.yours.after(frame.reviewing)
        # The ghost is never ahead of you, so it cannot give its next move away.
        agents = frame.agents if yours.end else frame.agents.after(len(yours.moves))
        journey = journey_of(world, yours, self.zoomed)
        journey = journey._replace(ghost=journey_of(world, agents).route)
        now, problem = self.session.optimal_snapshot(), self.session.true_problem
        scene = Scene(world, problem, now, journey.state, frame.optimum, zoomed=self.zoomed)
        beside = (
            layout is not None
            and world.has_map
            and not self.with_values
            and layout.rows * 2 >= layout.columns
        )
        over = bool(frame.yours.end) and frame.reviewing is None
        for name, holds in (("-beside", beside), ("-no-grid", not world.has_map), ("-over", over)):
            self.set_class(holds, name)
        self.boards.show(journey, scene, map_alone=not self.with_values)
        self.actions.shown, self.match.shown = (world, *self._choice(yours.state)), (world, frame)
        self.moves.shown = Moves(
            world, frame.seed, frame.yours, frame.verdict.judgements, frame.reviewing
        )

    def status(self, frame: MatchFrame) -> Status:
        return describe_match(self.world, frame)

    def hints(self) -> list[Hint]:
        frame, world = self.frame, self.world
        again = [("n", f"new {world.words.episode}"), ("r", "retry"), ("t", "opponent")]
        values = ("v", "hide values" if self.with_values else "values")
        if frame and frame.yours.end:
            return [*again, (">", "review"), ("<", "back"), ("u", "undo"), values]
        if not world.has_map:
            return [("down", "choose"), ("enter", "take it"), ("u", "undo"), values, *again]
        others = [(action.key, action.name) for action in world.actions if action.key]
        return [
            ("down", "move"),
            *others,
            ("u", "undo"),
            values,
            *again,
            ("z", "zoom"),
            ("c", "panels"),
        ]

    def action_move(self, down: int, right: int) -> None:
        headings = [action.heading for action in self.world.actions]
        if not self.world.has_map:
            actions, chosen = self._choice(self.frame.yours.state) if self.frame else ((0,), 0)
            self.chosen = actions[(actions.index(chosen) + down + 5 * right) % len(actions)]
        else:
            self.action_take(headings.index((down, right)))

    def action_act(self, key: str) -> None:
        for number, action in enumerate(self.world.actions):
            if action.key == key:
                self.action_take(number)

    def action_act_at_hand(self) -> None:
        if self.world.layout and self.world.has_map:
            self.source.move(self.world.layout.action_at_hand)
        else:
            wanted = self.chosen
            self.source.move(lambda state: self._choice(state, wanted)[1])

    def action_take(self, action: int) -> None:
        self.source.move(
            lambda state: action if self.world.model.available[action, state] else None
        )

    def _choice(self, state: int, wanted: int | None = None) -> tuple[tuple[int, ...], int]:
        """The actions that a state has, and the one of them that is nearest to the chosen one."""
        actions = np.flatnonzero(self.world.model.available[:, state])
        nearest = np.abs(actions - (self.chosen if wanted is None else wanted)).argmin()
        return tuple(actions.tolist()), int(actions[nearest])

    def action_undo(self) -> None:
        self.source.undo()

    def action_new_match(self) -> None:
        self.source.new_match()

    def action_retry(self) -> None:
        self.source.retry()

    def action_show_values(self) -> None:
        self.with_values = not self.with_values
        self.source.peek(self.with_values)

    def action_switch_opponent(self) -> None:
        solves = self.session.solving.frame.snapshot
        self.source.play_against(None if self.source.opponent else solves)
