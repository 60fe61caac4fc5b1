"""The score of a match, and how its gap splits."""

from bellcab.worlds.world import World
from bellcab_tui.session.playing import MatchFrame
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink
from bellcab_tui.ui.widgets.panel import Panel
from bellcab_tui.wording.numbers import brief, count


class MatchPanel(Panel[tuple[World, MatchFrame]]):
    def draw(self, canvas: Canvas, shown: tuple[World, MatchFrame]) -> None:
        world, frame = shown
        look, yours, score = canvas.look, frame.yours, frame.score
        canvas.title("Match", "practice" if frame.practice else "")
        agents = frame.agents if yours.end else frame.agents.after(len(yours.moves))
        agents_return = frame.agents_return if yours.end else agents.total
        for y, (name, colour, route, total) in enumerate(
            (("you", look.accent, yours, yours.total), ("agent", look.ghost, agents, agents_return))
        ):
            steps = f" in {count(len(route.moves), 'step')}{', done' if route.end else ''}"
            canvas.line(
                1,
                y,
                (f"{name:<6}", Ink(colour, bold=True)),
                f"return {brief(total)}",
                (steps, look.muted),
            )

        if gap := frame.gap:
            parts = [("mistakes", gap.mistakes)]
            if not world.model.deterministic:
                parts.append(("luck", gap.luck))
            if gap.unfinished:
                parts.append(("time-out", gap.unfinished))
            top = 2 + (canvas.height > len(parts) + 4)
            rows = [("discounted gap", gap.total), *((f"  {name}", part) for name, part in parts)]
            for y, (name, amount) in enumerate(rows, top):
                amount = 0.0 if abs(amount) < 1e-12 * frame.optimum.scale else amount
                canvas.line(1, y, (f"{name:<15}", look.muted), f"{brief(amount):>9}")
        elif not yours.end:
            mistakes = [judged.cost for judged in frame.judgements if judged.cost]
            cost = f", costing {brief(sum(mistakes))}" if mistakes else ""
            canvas.put(1, 2 + (canvas.height > 4), count(len(mistakes), "mistake") + cost)
        record = f"won {score.wins}, tied {score.ties}, lost {score.losses}"
        best = f"{score.best_moves / score.moves:.0%} best moves" if score.moves else ""
        if canvas.height > 6:
            canvas.put(1, canvas.height - 1, record)
            canvas.footnote((best, look.muted))
        else:
            canvas.footnote(
                [record, (f", {best}".removesuffix(" moves") * bool(best), look.muted)], record
            )
