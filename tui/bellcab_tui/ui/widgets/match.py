"""The state of a match, and its closing card."""

from bellcab.showing.numbers import brief, count
from bellcab.worlds.world import World
from bellcab_tui.session.playing import MatchFrame
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink
from bellcab_tui.ui.widgets.panel import Panel
from bellcab_tui.wording.commentary import describe_luck, result_of, worst_move


class MatchPanel(Panel[tuple[World, MatchFrame]]):
    def draw(self, canvas: Canvas, shown: tuple[World, MatchFrame]) -> None:
        world, frame = shown
        look, yours, score = canvas.look, frame.yours, frame.score
        against = f"vs {frame.opponent.moment}" if frame.opponent else ""
        canvas.title("Match", ", ".join(filter(None, ["practice" * frame.practice, against])))
        agents = frame.agents if yours.end else frame.agents.after(len(yours.moves))
        agents_return = frame.agents_return if yours.end else agents.total
        for y, (name, colour, route, total) in enumerate(
            (("you", look.accent, yours, yours.total), ("agent", look.ghost, agents, agents_return))
        ):
            steps = f" in {count(len(route.moves), 'step')}{', done' if route.end else ''}"
            steps *= len(f"{name:<6}return {brief(total)}{steps}") < canvas.width
            canvas.line(
                1,
                y,
                (f"{name:<6}", Ink(colour, bold=True)),
                f"return {brief(total)}",
                (steps, look.muted),
            )

        verdict, y = frame.verdict, 2 + (canvas.height > 9)
        cost = f", costing {brief(verdict.cost, 3)}" * bool(verdict.mistakes)
        mistakes = count(verdict.mistakes, "mistake") + cost
        if not yours.end:
            canvas.put(1, y, mistakes)
        elif verdict.perfect:
            y = canvas.paragraph(y, result_of(frame), Ink(look.good, bold=True))
        else:
            y = canvas.paragraph(
                y, mistakes if cost else result_of(frame), Ink(look.bad, bold=True)
            )
        if yours.end and frame.opponent:
            theirs = frame.agents_verdict
            words = "never finishes" if theirs.stalled else f"gave away {brief(theirs.cost, 3)}"
            y = canvas.paragraph(y, f"The agent {words}.")
        if yours.end and not world.model.deterministic:
            y = canvas.paragraph(y, describe_luck(verdict.luck))
        if yours.end and verdict.mistakes:
            canvas.paragraph(y, worst_move(world, frame))
        record = f"{score.perfect} of {score.matches} perfect" + f", {score.wins} won" * bool(
            score.wins
        )
        best = f", {score.best_moves / score.moves:.0%} best moves" if score.moves else ""
        if score.matches:
            canvas.footnote([record, (best, look.muted)], record)
