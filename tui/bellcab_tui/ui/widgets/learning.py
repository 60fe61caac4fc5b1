"""What the Inspector and Controls show of a learner."""

import numpy as np
from textual.geometry import Region

from bellcab.mdp.arrays import Floats
from bellcab.runs.trace import Points
from bellcab.showing.numbers import brief, count, fit_number, signed
from bellcab.solving.experience import Experience, Update
from bellcab.worlds.layout import span_around
from bellcab_tui.ui.drawing.canvas import Canvas, Span
from bellcab_tui.ui.drawing.look import Ink
from bellcab_tui.ui.drawing.plot import draw_dots
from bellcab_tui.ui.widgets.scene import Scene

RULES = {
    "q-learning": "Q ← Q + α·[R + γ·max Q(S') − Q]",
    "sarsa": "Q ← Q + α·[R + γ·Q(S', A') − Q]",
    "monte-carlo": "Q ← mean of its returns G",
    "dyna-q": "Q-learning, then 5 planned steps",
}


def draw_update(canvas: Canvas, scene: Scene, learned: Experience) -> None:
    """The last step's update, if it was in this state; and each action's Q beside the true one."""
    look, world, state, update = canvas.look, scene.world, scene.state, learned.update
    method = scene.problem.settings.method
    canvas.title(f"State {state}", count(int(learned.visits[state]), "visit"))
    canvas.footnote((RULES[method], look.muted))
    update, top = update if update and update.state == state else None, 0
    for top, spans in enumerate(_working(canvas, scene, learned, update) if update else [], 1):
        canvas.line(1, top - 1, *spans)
    q = scene.problem.q_of(scene.snapshot, np.array([state]))[:, 0]
    actions = np.flatnonzero(world.model.available[:, state]).tolist()
    room = canvas.height - top - 1
    columns = 2 if len(actions) > room else 1
    names = [action.sign if columns == 2 else action.name for action in world.actions]
    width = max(len(names[a]) for a in actions)
    focus = actions.index(update.action if update else int(q.argmax()))
    shown = [actions[n] for n in span_around(len(actions), room * columns, focus)]
    rows = -(-len(shown) // columns)
    for n, action in enumerate(shown):
        x, y = 1 + n // rows * (width + 17), top + 1 + n % rows
        canvas.put(x + width, top, f"{'Q':>7}{'Q*':>7}", look.muted)
        ink = Ink(bold=bool(q[action] == q.max() and learned.visits[state]))
        x2 = canvas.put(x, y, f"{names[action]:<{width}}{fit_number(q[action]):>7}", ink)
        if truth := scene.optimum:
            best = truth.costs[action, state] == 0
            canvas.put(
                x2,
                y,
                f"{fit_number(truth.q[action, state]):>7}",
                Ink(look.good) if best else look.muted,
            )
        if update and action == update.action:
            canvas.put(x - 1, y, "▸", look.key)


def _working(canvas: Canvas, scene: Scene, learned: Experience, update: Update) -> list[list[Span]]:
    look, method, alpha = canvas.look, scene.problem.settings.method, learned.schedule.alpha
    how = ("exploring", Ink(look.cool, bold=True)) if update.exploring else ("greedy", look.muted)
    step: list[Span] = [
        f"{scene.world.actions[update.action].name}, ",
        how,
        f": reward {signed(update.reward)}",
    ]
    old, new = brief(update.old, 3), (brief(update.new, 3), look.key)
    if method == "monte-carlo":
        return [
            step,
            [f"Q was {old}, and is ", new] if learned.over else ["Q waits for the episode's end"],
        ]
    target = update.reward + scene.problem.gamma * (update.ahead or 0)
    ahead = "" if update.ahead is None else f" + γ·{_bracketed(update.ahead)}"
    direct = (brief(update.old + alpha * (target - update.old), 3), look.key)
    planned: list[Span] = [", planned to ", new] if direct != new else []
    return [
        step,
        [f"target {brief(update.reward)}" + f"{ahead} = {brief(target, 3)}" * bool(ahead)],
        [f"Q ← {old} + α·{_bracketed(target - update.old)} = ", direct, *planned],
    ]


def _bracketed(number: float) -> str:
    return f"({brief(number, 3)})" if number < 0 else brief(number, 3)


def draw_returns(
    canvas: Canvas, region: Region, returns: Floats, points: Points, span: int, best: float
) -> None:
    """Over `span` episodes: their returns, what the greedy policy would earn, and the optimum."""
    look, bins = canvas.look, 2 * region.width
    starts = np.unique(np.arange(bins) * span // bins)
    starts = starts[starts < len(returns)]
    means = (
        np.add.reduceat(returns, starts) / np.diff(starts, append=len(returns))
        if len(starts)
        else returns
    )
    so_far = means if len(means) else points["worth"][np.isfinite(points["worth"])]
    known = np.append(so_far, [best] * bool(np.isfinite(best)))
    if not len(known):
        return
    # The worst tenth goes off the bottom, or the first episodes would flatten all the rest.
    high, low = (
        known.max(),
        min(
            np.quantile(known, 0.1),
            known.min(where=known >= best - 1e-9, initial=known.max()) - 0.5 * abs(known.max()),
        ),
    )
    scale = (high - low) or 1.0
    if np.isfinite(best):
        line = round((1 - (best - low) / scale) * (region.height - 1))
        canvas.put(region.x, region.y + line, "┄" * region.width, Ink(look.good))
    draw_dots(canvas, region, (starts + 1) / span, (means - low) / scale, Ink(look.cool))
    x = np.arange(1 + int(points["sweeps"][-1] / span * (bins - 1))) / (bins - 1)
    greedy = points["worth"][points["sweeps"].searchsorted(x * span, side="right") - 1]
    draw_dots(canvas, region, x, (greedy - low) / scale, Ink(look.accent, bold=True))
    for y, number in ((region.bottom - 1, low), (region.y, high)):
        canvas.put(0, y, brief(number, 3).rjust(region.x - 1)[: region.x], look.muted)


def plot_key(canvas: Canvas) -> list[Span]:
    look = canvas.look
    return [
        ("return", Ink(look.cool)),
        " · ",
        ("if greedy", look.key),
        " · ",
        ("┄ optimal", Ink(look.good)),
    ]
