"""The panels of Play and Agent: the log of moves, the match, and the tally."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from bellcab.game.episode import Route
from bellcab.game.match import Judgement
from bellcab.worlds.layout import span_around
from bellcab.worlds.world import World
from bellcab_tui.commentary import verdict_on
from bellcab_tui.figures import brief, count, percent, signed
from bellcab_tui.panels.canvas import Canvas
from bellcab_tui.panels.controls import draw_speed
from bellcab_tui.panels.look import Ink
from bellcab_tui.session.playing import MatchFrame
from bellcab_tui.session.runner import Speed
from bellcab_tui.session.watching import AgentFrame


def draw_your_moves(canvas: Canvas, world: World, frame: MatchFrame) -> None:
    canvas.title("Controls", f"seed {frame.seed}")
    _draw_log(canvas, 0, world, frame.yours, frame.judgements, frame.reviewing)


def draw_agents_moves(
    canvas: Canvas,
    world: World,
    frame: AgentFrame,
    speed: Speed,
    change_speed: Callable[[int], None],
) -> None:
    canvas.title("Controls", f"seed {frame.seed}")
    draw_speed(canvas, 1, 0, speed, change_speed)
    _draw_log(canvas, 1, world, frame.route)


def _draw_log(
    canvas: Canvas,
    top: int,
    world: World,
    route: Route,
    judgements: Sequence[Judgement] = (),
    focus: int | None = None,
) -> None:
    look, moves = canvas.look, route.moves
    limit = f" of {world.time_limit}" if world.time_limit else ""
    canvas.line(
        *(1, top, ("step ", look.muted), f"{len(moves)}{limit}"),
        *(("   return ", look.muted), (brief(route.total), look.strong)),
    )
    width = max(5, len(str(world.model.n_states)))
    canvas.put(1, top + 1, f"  # {'state':>{width}} action  reward", look.muted)
    rows = span_around(len(moves), canvas.height - top - 2, len(moves) if focus is None else focus)
    for y, n in enumerate(rows if moves else (), top + 2):
        move, latest = moves[n], n == (len(moves) - 1 if focus is None else focus)
        name = world.actions[move.action].name
        text = f"{n + 1:>3} {move.state:>{width}} {name:<9}{signed(move.reward):>5} "
        x = canvas.put(1, y, text, Ink(bold=latest, reverse=n == focus))
        if judgements:
            colour = look.bad if judgements[n].cost else look.good
            canvas.put(x, y, verdict_on(judgements[n]), Ink(colour))


def draw_match(canvas: Canvas, world: World, frame: MatchFrame) -> None:
    look, yours, score = canvas.look, frame.yours, frame.score
    canvas.title("Match", "practice" if frame.practice else "")
    agents = frame.agents if yours.end else frame.agents.after(len(yours.moves))
    agents_return = frame.agents_return if yours.end else agents.total
    for y, (name, colour, route, total) in enumerate(
        (("you", look.accent, yours, yours.total), ("agent", look.cool, agents, agents_return))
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
        canvas.footnote(record, (f", {best}".removesuffix(" moves") if best else "", look.muted))


def draw_tally(canvas: Canvas, frame: AgentFrame, driver: str) -> None:
    look, tally, exact = canvas.look, frame.tally, frame.prediction
    canvas.title("Tally", driver)
    n = tally.episodes
    canvas.put(1, 0, f"{count(n, 'episode'):<16}{'so far':>9}{'exact':>9}", look.muted)
    rows: list[tuple[str, float, float, Callable[[float], str]]] = [
        ("mean return", tally.total, exact.expected_return, brief),
        ("success", tally.successes, exact.success_rate, percent),
        ("time-outs, loops", tally.time_outs, exact.time_out_rate, percent),
    ]
    for y, (name, total, expected, show) in enumerate(rows, 1):
        canvas.line(
            1,
            y,
            f"{name:<16}",
            (f"{show(total / n) if n else '-':>9}", look.strong),
            f"{'-' if math.isnan(expected) else show(expected):>9}",
        )
    if canvas.height > 6:
        advice = "The more episodes, the nearer the averages come to the exact figures: press +."
        canvas.paragraph(5, advice, look.muted)


def draw_actions(canvas: Canvas, world: World, chosen: int, take: Callable[[int], None]) -> None:
    """Where no arrow key means an action."""
    canvas.title("Actions")
    for y, action in enumerate(span_around(len(world.actions), canvas.height, chosen)):
        text = f"{'>' if action == chosen else ' '} {world.actions[action].name} "
        ink = Ink(bold=action == chosen, reverse=action == chosen)
        canvas.button(1, y, partial(take, action), (text, ink))


def draw_waiting(canvas: Canvas, doing: str) -> None:
    canvas.centre(canvas.height // 2, f"Getting ready: {doing or 'solving'}…", canvas.look.muted)
