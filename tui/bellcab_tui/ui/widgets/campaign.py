"""The list of levels, and the card above a level."""

from typing import NamedTuple

from textual.content import Content
from textual.reactive import var
from textual.style import Style
from textual.widgets import Static

from bellcab.worlds.layout import span_around
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink, prose
from bellcab_tui.ui.widgets.panel import Panel
from bellcab_tui.wording.puzzles import stars


class Entry(NamedTuple):
    chapter: str
    number: str
    title: str
    stars: int


class LevelList(Panel[tuple[tuple[Entry, ...], int]]):
    """It shows the entries, and which is chosen."""

    def draw(self, canvas: Canvas, shown: tuple[tuple[Entry, ...], int]) -> None:
        look, (entries, chosen) = canvas.look, shown
        rows: list[int | str] = []  # an entry's number, or a heading
        for n, entry in enumerate(entries):
            if n == 0 or entry.chapter != entries[n - 1].chapter:
                rows += [""] * (n > 0 and canvas.height > len(entries) + 11) + [entry.chapter]
            rows.append(n)
        in_view = span_around(len(rows), canvas.height, rows.index(chosen))
        for y, row in enumerate(rows[n] for n in in_view):
            if isinstance(row, str):
                canvas.put(1, y, row, Ink(look.cool, bold=True))
                continue
            entry, room = entries[row], max(1, canvas.width - 9)
            ink = Ink(bold=row == chosen, reverse=row == chosen)
            words = f"{entry.number:>3} {entry.title[:room]:<{room}}"
            canvas.button(0, y, f"choose({row})", (words, ink))
            canvas.right(y, (stars(entry.stars), look.key if entry.stars else look.frame))
        earned = [entry.stars for entry in entries if entry.number]
        canvas.title("Levels", f"{sum(earned)} of {3 * len(earned)} ★")
        canvas.footnote(("▼ more" * (in_view.stop < len(rows)), look.muted))


class Card(NamedTuple):
    title: str
    text: str
    small_print: str = ""
    links: tuple[tuple[str, str, str], ...] = ()  # a key, its words and its action
    closing: bool = False


class LevelCard(Static):
    card: var[Card | None] = var(None, init=False)

    def watch_card(self, card: Card) -> None:
        self.set_class(card.closing, "-closing")
        self.border_title = Content(prose(self.app, card.title))
        links = (
            Content.styled(
                prose(self.app, f"{key} {words}"), Style.from_meta({"@click": f"focused.{action}"})
            )
            for key, words, action in card.links
        )
        lines = [Content(prose(self.app, card.text))]
        lines += [Content.styled(prose(self.app, card.small_print), "$text-primary")] * bool(
            card.small_print
        )
        lines += [Content("   ").join(links)] * bool(card.links)
        self.update(Content("\n").join(lines))
