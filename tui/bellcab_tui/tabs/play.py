"""Play: a match against the optimal agent."""

from collections.abc import Callable
from typing import ClassVar

from textual.geometry import Region

from bellcab.solving.snapshot import exact_snapshot
from bellcab_tui.arrangement import map_beside_panels, split_rows, two_panels
from bellcab_tui.commentary import describe_match
from bellcab_tui.keys import Key, arrows
from bellcab_tui.narration import Status
from bellcab_tui.panels.bars import Hint
from bellcab_tui.panels.episodes import draw_actions, draw_match, draw_waiting, draw_your_moves
from bellcab_tui.panels.map import draw_map
from bellcab_tui.panels.overview import draw_map_overview
from bellcab_tui.panels.panel import Drawing, drawing
from bellcab_tui.panels.scene import Scene
from bellcab_tui.panels.table import draw_table
from bellcab_tui.session.playing import MatchFrame
from bellcab_tui.session.session import Session
from bellcab_tui.tabs.tab import ZOOM, Tab

ACTIONS_WIDTH = 18


class PlayTab(Tab):
    KEYS: ClassVar[list[Key]] = [
        *arrows("move", "Move"),
        Key("p", "act", "Pick up", ("p",)),
        Key("d", "act", "Drop off", ("d",)),
        Key("enter", "act_at_hand", "Pick up or drop off; with no grid, take the chosen action"),
        Key("u", "undo", "Undo a move"),
        Key("n", "new_match", "A new episode"),
        Key("r", "retry", "The same episode again"),
        Key("v", "toggle_values", "Show or hide values and arrows"),
        ZOOM,
    ]

    def __init__(self, session: Session, open_settings: Callable[[], object]) -> None:
        super().__init__(session, open_settings)
        self.playing = playing = session.playing
        self.undo, self.new_match, self.retry = playing.undo, playing.new_match, playing.retry
        self.with_values = False
        self.chosen = 0  # in a world without a grid

    def entered(self) -> None:
        self.playing.do(lambda: None)

    def turn(self, direction: int) -> None:
        self.playing.review(direction)

    def move(self, heading: tuple[int, int]) -> None:
        actions = self.world.actions
        if self.world.layout is None:
            self.chosen = (self.chosen + heading[0]) % len(actions)
        else:
            self.take(next(n for n, action in enumerate(actions) if action.heading == heading))

    def act(self, key: str) -> None:
        for number, action in enumerate(self.world.actions):
            if action.key == key:
                self.take(number)

    def act_at_hand(self) -> None:
        if self.world.layout:
            self.playing.move(self.world.layout.action_at_hand)
        else:
            self.take(self.chosen)

    def take(self, action: int) -> None:
        self.playing.move(lambda state: action)

    def toggle_values(self) -> None:
        self.with_values = not self.with_values

    def drawings(self, area: Region) -> list[Drawing]:
        frame, layout = self.playing.frame, self.world.layout
        if frame is None:
            return [drawing(area, draw_waiting, self.playing.worker.doing)]
        scene = self._scene(frame)
        if layout and not self.with_values:
            upper, log, match = map_beside_panels(area, layout)
            drawings = [drawing(upper, draw_map_overview if self.zoomed else draw_map, scene)]
        else:
            upper, lower = split_rows(area, layout)
            log, match = two_panels(lower)
            drawings = self.boards(upper, scene) if layout else self._without_grid(upper, scene)
        if match is None and frame.yours.end and frame.reviewing is None:
            return [*drawings, drawing(log, draw_match, self.world, frame)]
        drawings.append(drawing(log, draw_your_moves, self.world, frame))
        return drawings + ([drawing(match, draw_match, self.world, frame)] if match else [])

    def status(self) -> Status:
        frame = self.playing.frame
        return describe_match(self.world, frame) if frame else Status("Getting ready")

    def hints(self) -> list[Hint]:
        frame, world = self.playing.frame, self.world
        again = [("n", f"new {world.words.episode}"), ("r", "retry")]
        values = ("v", "hide values" if self.with_values else "values")
        if frame and frame.yours.end:
            return [*again, (">", "review"), ("<", "back"), ("u", "undo"), values]
        if world.layout is None:
            return [("arrows", "choose"), ("enter", "take it"), ("u", "undo"), values, *again]
        others = [(action.key, action.name) for action in world.actions if action.key]
        return [("arrows", "move"), *others, ("u", "undo"), values, *again, ("z", "zoom")]

    def _without_grid(self, area: Region, scene: Scene) -> list[Drawing]:
        actions, table = area.split_vertical(ACTIONS_WIDTH)
        return [
            drawing(actions, draw_actions, self.world, self.chosen, self.take),
            drawing(table, draw_table, scene, self.with_values),
        ]

    def _scene(self, frame: MatchFrame) -> Scene:
        yours = frame.yours if frame.reviewing is None else frame.yours.after(frame.reviewing)
        # The ghost is never ahead of you, so it cannot give its next move away.
        agents = frame.agents if yours.end else frame.agents.after(len(yours.moves))
        return Scene(
            self.world,
            self.session.problem.with_settings(ignore_done=False),
            exact_snapshot(frame.optimum),
            yours.state,
            route=yours.states,
            ghost=agents.states,
        )
