"""What the screen asks of a tab."""

from collections.abc import Callable
from typing import ClassVar

from textual.geometry import Region

from bellcab_tui.arrangement import three_boards
from bellcab_tui.keys import Key
from bellcab_tui.narration import Status
from bellcab_tui.panels.bars import Hint
from bellcab_tui.panels.map import draw_map
from bellcab_tui.panels.overview import draw_map_overview, draw_values_overview
from bellcab_tui.panels.panel import Drawing, drawing
from bellcab_tui.panels.policy import draw_policy
from bellcab_tui.panels.scene import Scene
from bellcab_tui.panels.table import draw_table
from bellcab_tui.panels.values import draw_values
from bellcab_tui.session.session import Session

ZOOM = Key("z", "toggle_zoom", "Zoom out to the whole map, or back in")


class Tab:
    KEYS: ClassVar[list[Key]] = []

    def __init__(self, session: Session, open_settings: Callable[[], object]) -> None:
        self.session, self.world = session, session.world
        self.open_settings = open_settings
        self.zoomed = False

    def entered(self) -> None:
        """The user has come to this tab."""

    def left(self) -> None:
        """Nothing goes on running out of sight."""

    def turn(self, direction: int) -> None:
        """`<` and `>`, outside a lesson."""

    def drawings(self, area: Region) -> list[Drawing]:
        raise NotImplementedError

    def status(self) -> Status:
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        """For the footer, the most useful first."""
        raise NotImplementedError

    def toggle_zoom(self) -> None:
        self.zoomed = not self.zoomed

    def boards(self, area: Region, scene: Scene) -> list[Drawing]:
        """Map, Values and Policy, or what stands in for them."""
        if self.world.layout is None:
            return [drawing(area, draw_table, scene, True)]
        if self.zoomed:
            left, right = area.split_vertical(area.width // 2)
            return [
                drawing(left, draw_map_overview, scene),
                drawing(right, draw_values_overview, scene),
            ]
        regions = three_boards(area, self.world.layout)
        draws = (draw_map, draw_values, draw_policy)
        return [drawing(region, draw, scene) for region, draw in zip(regions, draws, strict=True)]
