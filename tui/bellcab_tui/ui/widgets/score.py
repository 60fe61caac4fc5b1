"""The panels beside a level's board."""

from typing import NamedTuple

import numpy as np

from bellcab.game.puzzles.puzzle import NONE
from bellcab.showing.numbers import apart, fit_number
from bellcab.worlds.world import Action
from bellcab_tui.session.traffic import Traffic
from bellcab_tui.ui.drawing.cabs import draw_key
from bellcab_tui.ui.drawing.canvas import Canvas, Span
from bellcab_tui.ui.drawing.look import Ink
from bellcab_tui.ui.widgets.panel import Panel
from bellcab_tui.wording.puzzles import stars


class Standing(NamedTuple):
    title: tuple[str, str]
    scores: tuple[int, ...]
    stars: int
    terms: tuple[str, ...]  # for each number of stars, up to three
    traffic: Traffic | None
    hinted: bool


class ScorePanel(Panel[Standing]):
    def draw(self, canvas: Canvas, shown: Standing) -> None:
        look, traffic, room = canvas.look, shown.traffic, canvas.width - 2
        canvas.title(*shown.title)
        if not (shown.scores or traffic):
            for y, term in enumerate(shown.terms, -len(shown.terms)):
                canvas.line(1, y + len(shown.terms), (stars(y + 4), look.key), f" {term}")
            offer: list[Span] = [("t", look.key), (" takes a hint", look.muted)]
            canvas.footnote(("you have had a hint", look.muted) if shown.hinted else offer)
            return
        gap = 1 + (canvas.height > 8)
        if traffic and traffic.moving:
            step = min(int(traffic.step), len(traffic.fleet.skids))
            canvas.line(1, 0, ("Cabs out", look.strong), (f"  step {step}", look.muted))
        else:
            score, colour = shown.scores[-1], look.good if shown.scores[-1] == 100 else look.accent
            canvas.put(1, 0, f"Score {score}", Ink(colour, bold=True))
            canvas.right(0, (stars(shown.stars), look.key))
            _draw_bar(canvas, 1, room, (score, "█", Ink(colour)), (100 - score, "░", look.frame))
            runs = " → ".join(map(str, shown.scores)) * (len(shown.scores) > 1)
            canvas.footnote(
                (runs, look.muted), (f"…{runs[5 - canvas.width :]}" * bool(runs), look.muted)
            )
        if traffic:
            home, lost, out = traffic.counts
            parts = (home, "█", Ink(look.good)), (lost, "▒", Ink(look.bad)), (out, "░", look.frame)
            if traffic.moving:
                _draw_bar(canvas, 1, room, *parts)
            spans: list[Span] = []
            for (cabs, _, ink), word in zip(parts, ("home", "lost", "out"), strict=True):
                spans += [(f"{cabs} {word}  ", ink if word != "out" else Ink())] * bool(cabs)
            canvas.line(1, 1 + gap, *spans)
            takings = (fit_number(traffic.takings, 7), look.strong)
            canvas.line(1, 2 + gap, ("takings ", look.muted), takings, (" a cab", look.muted))


def _draw_bar(canvas: Canvas, y: int, width: int, *parts: tuple[int, str, Ink]) -> None:
    x, so_far = 1, 0
    for amount, sign, ink in parts:
        so_far += amount
        x = canvas.put(x, y, sign * (1 + so_far * width // 100 - x), ink)


class Worths(NamedTuple):
    """What each arrow is worth in one cell, by the last run's values."""

    title: str
    actions: tuple[Action, ...] = ()
    q: tuple[float, ...] = ()
    chosen: int = NONE
    words: str = ""  # in their place, or beneath them
    clickable: bool = False


CABS = Worths("The cabs")  # while they are out, the panel explains them


class WorthPanel(Panel[Worths]):
    def draw(self, canvas: Canvas, shown: Worths) -> None:
        look, q = canvas.look, np.array(shown.q)
        canvas.title(shown.title)
        if shown is CABS:
            draw_key(canvas)
        if not shown.q:
            canvas.paragraph(0, shown.words, look.muted)
            return
        best, texts = q == q.max(), apart(shown.q)
        names, digits = max(len(a.name) for a in shown.actions), max(map(len, texts))
        room, finite = canvas.width - names - digits - 7, q[np.isfinite(q)]
        low, high = finite.min(initial=0), finite.max(initial=0)
        for y, action in enumerate(shown.actions):
            ink = Ink(look.good, bold=True) if best[y] and not best.all() else Ink()
            words = (f"{action.sign} {action.name:<{names}} {texts[y]:>{digits}} ", ink)
            x = (
                canvas.button(2, y, f"paint_here({y})", words)
                if shown.clickable
                else canvas.line(2, y, words)
            )
            length = round(room * (q[y].clip(low, high) - low) / ((high - low) or np.inf))
            canvas.put(x, y, "■" * length, ink if ink.bold else look.frame)
            if y == shown.chosen:
                canvas.put(0, y, "▸", look.key)
        if canvas.height > len(q) + len(shown.words) // (canvas.width - 6) + 1:
            canvas.paragraph(len(q) + 1, shown.words, look.muted)
        canvas.footnote(
            [("▸", look.key), (" is the arrow here", look.muted)] * (shown.chosen != NONE)
        )
