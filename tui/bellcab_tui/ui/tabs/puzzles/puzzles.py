"""The list of levels, with a look at the chosen one."""

from datetime import date
from functools import cache
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from bellcab.game.puzzles.daily import daily_name, daily_puzzle
from bellcab.game.puzzles.level import campaign
from bellcab.game.puzzles.puzzle import Puzzle, puzzle_of
from bellcab_tui.session.session import Session
from bellcab_tui.ui.keys import key
from bellcab_tui.ui.tabs.tab import BaseTab, Hint
from bellcab_tui.ui.widgets.campaign import Card, Entry, LevelCard, LevelList
from bellcab_tui.ui.widgets.level import LevelBoard, LevelView
from bellcab_tui.wording.narration import Status

if TYPE_CHECKING:
    from bellcab_tui.ui.app import BellcabApp

NO_WORLD = frozenset({"open_settings", "open_worlds", "save", "leave_lesson", "turn"})
KINDS = {
    "paint": "paint the arrows",
    "dial": "mark the dial",
    "design": "edit the map",
    "predict": "work it out",
}
shipped = cache(lambda name: puzzle_of(campaign()[name]))
daily = cache(daily_puzzle)


def puzzle_at(number: int) -> Puzzle:
    """Counted from 0. After the campaign comes the day's."""
    names = list(campaign())
    return shipped(names[number]) if number < len(names) else daily(date.today())


class PuzzlesTab(BaseTab):
    TITLE = "Puzzles"
    TAKES_OVER = NO_WORLD
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up k", "move(-1)", "The level above"),
        key("down j", "move(1)", "The level below"),
        key("pageup home", "move(-99)", "The first level"),
        key("pagedown end", "move(99)", "The end of the list"),
        key("enter space", "play", "Play the level"),
        key("d", "play_daily", "Play the daily"),
    ]

    app: "BellcabApp"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.card, self.levels, self.board = LevelCard(), LevelList(), LevelBoard()
        self.chosen = 0

    @property
    def heading(self) -> tuple[str, bool]:
        return "Puzzles", False

    def compose(self) -> ComposeResult:
        yield self.card
        yield Horizontal(self.levels, self.board)

    def entered(self) -> None:
        """At the level that was last open, or else at the first that is not yet won."""
        self.app.store.refresh()
        names, playthrough = list(campaign()), self.app.playthrough
        if playthrough and (playthrough.puzzle.level.day or playthrough.puzzle.level.name in names):
            self.chosen = [*names, playthrough.puzzle.level.name].index(
                playthrough.puzzle.level.name
            )
        else:
            self.chosen = next(
                (n for n, e in enumerate(self._entries()) if e.stars < 2), len(names)
            )

    def catch_up(self) -> Status:
        puzzle, store = puzzle_at(self.chosen), self.app.store
        level = puzzle.level
        record = store.record_of(level.name, level.day)
        self.levels.shown = self._entries(), self.chosen
        self.card.card = Card(level.title, level.brief)
        fog, title = bool(level.terms.get("fog")), (level.title, KINDS[level.kind])
        self.board.shown = LevelView(
            puzzle.world, puzzle.played, puzzle.state, title, False, fog=fog
        )
        if store.trouble:
            return Status("Progress is not being saved", f": {store.trouble}.", "bad")
        if record.attempt and not record.attempt.won and record.attempt != puzzle.attempt():
            return Status("Unfinished", ": enter goes on from where you left it.", "accent")
        if record.best is None:
            return Status("Enter plays it", ". Nothing is locked: take them in any order.")
        return Status(f"Your best: {record.best}", ". Enter opens it again.")

    def hints(self) -> list[Hint]:
        return [("down", "choose"), ("enter", "play"), ("d", "daily")]

    def action_move(self, down: int) -> None:
        self.chosen = min(max(self.chosen + down, 0), len(campaign()))

    async def action_choose(self, number: int) -> None:
        if number == self.chosen:
            await self.action_play()
        self.chosen = number

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)
        self.app.repaint()

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)
        self.app.repaint()

    async def action_play(self) -> None:
        await self.app.play(puzzle_at(self.chosen))

    async def action_play_daily(self) -> None:
        await self.app.play(daily(date.today()))

    def _entries(self) -> tuple[Entry, ...]:
        record_of, today = self.app.store.record_of, date.today()
        levels = (
            Entry(level.chapter, str(n), level.title, record_of(name, "").stars)
            for n, (name, level) in enumerate(campaign().items(), 1)
        )
        earned = record_of("", today.isoformat()).stars
        return *levels, Entry("Every day", "", f"Daily {daily_name(today)}", earned)
