"""Solve's Controls: the settings, how good the policy is round by round, and the timeline."""

from typing import NamedTuple

import numpy as np
from textual.geometry import Region
from textual.message import Message

from bellcab.exact.evaluation import Prospects
from bellcab.mdp.arrays import Floats
from bellcab.runs.trace import Points
from bellcab.showing.numbers import brief, percent, success
from bellcab.solving.experience import Experience
from bellcab.solving.problem import Problem
from bellcab.solving.registry import METHODS
from bellcab.solving.snapshot import Step
from bellcab.worlds.world import World
from bellcab_tui.session.runner import Speed
from bellcab_tui.session.solving import Frame
from bellcab_tui.ui.drawing.canvas import Canvas, Span
from bellcab_tui.ui.drawing.look import Ink, blend
from bellcab_tui.ui.drawing.plot import draw_columns, log_range, log_shares, sampled
from bellcab_tui.ui.widgets.dials import Slider, draw_sliders
from bellcab_tui.ui.widgets.learning import draw_returns, plot_key
from bellcab_tui.ui.widgets.panel import Panel

FEWEST_ROUNDS, FEWEST_SWEEPS = 4, 12  # that the plot has room for, so that it starts calmly
AXIS = 6  # columns for its labels


class Scrubbed(Message):
    """A step of the run was chosen on the timeline."""

    def __init__(self, index: int) -> None:
        super().__init__()
        self.index = index


class RunState(NamedTuple):
    world: World
    problem: Problem
    frame: Frame
    prospects: Prospects | str  # of the frame's policy, or why they are not known
    speed: Speed
    sliders: tuple[Slider, ...]
    welcome: bool  # whether to say how to begin, if the run has not


class Controls(Panel[RunState]):
    def draw(self, canvas: Canvas, shown: RunState) -> None:
        look, (world, problem, frame, _, speed, sliders, welcome) = canvas.look, shown
        settings, now = problem.settings, frame.snapshot
        method = f"PI ×{settings.eval_sweeps}" if settings.eval_sweeps else settings.title
        order = f", {settings.sweep.replace('-', ' ')}" * (
            settings.stepwise and not settings.learns
        )
        canvas.title("Controls", method + order * (len(method + order) + 15 <= canvas.width))
        draw_sliders(canvas, 0, sliders)
        spans: list[Span] = [("θ ", look.muted), brief(settings.theta)]
        if learned := now.experience:
            spans = [
                ("α ", look.muted),
                brief(learned.schedule.alpha, 2),
                (" ε ", look.muted),
                brief(learned.epsilon, 2),
            ]
        draw_speed(canvas, canvas.button(1, 1, "screen.open_settings", *spans) + 2, 1, speed)
        if welcome and now.step is Step.START and len(frame.points) < 2:
            return _draw_welcome(canvas, world, settings.learns)
        if learned:
            return _draw_learning(canvas, shown, learned)

        bottom = canvas.height - 1
        canvas.put(1, 2, _worth(frame, problem.gamma, canvas.width - 1))
        _draw_results(canvas, shown)
        if not (settings.stepwise or now.sweeps):
            canvas.paragraph(3, "The exact method has no sweeps to watch.", look.muted)
        elif canvas.height > 5 and canvas.width > AXIS + 4 and len(frame.points):
            plot = Region(AXIS + 1, 3, canvas.width - AXIS - 2, bottom - 4)
            by_rounds = "eval_sweeps" in METHODS[settings.method].limits
            x = _positions(frame.points, by_rounds)
            _draw_plots(canvas, plot, frame, x, settings.theta)
            _draw_timeline(canvas, Region(plot.x, bottom - 1, plot.width, 1), frame, x)
            canvas.put(0, bottom - 1, ("round" if by_rounds else "sweep").rjust(AXIS), look.muted)
        return None


def draw_speed(canvas: Canvas, x: int, y: int, speed: Speed) -> None:
    look = canvas.look
    x = canvas.put(x, y, "speed ", look.muted) if x + len(speed.name) + 10 < canvas.width else x
    x = canvas.button(x, y, "change_speed(-1)", ("- ", look.key))
    canvas.button(x, y, "change_speed(1)", speed.name, (" +", look.key))


def _draw_welcome(canvas: Canvas, world: World, learns: bool) -> None:
    look = canvas.look
    y = canvas.paragraph(2 + (canvas.height > 8), world.words.task)
    y += y + 2 < canvas.height
    canvas.button(
        1,
        y,
        "run_or_pause",
        ("space", look.key),
        " lets it learn by trying" if learns else " works out the best way",
    )
    canvas.button(
        1, y + 1, "screen.start_lesson('tour')", ("t    ", look.key), " takes a guided tour"
    )


def _draw_learning(canvas: Canvas, shown: RunState, learned: Experience) -> None:
    frame, ahead, bottom, muted = shown.frame, shown.prospects, canvas.height - 1, canvas.look.muted
    if not isinstance(ahead, str):
        ahead = (
            success(shown.world, ahead, canvas.width - 9)
            or f"returns {brief(ahead.expected_return, 3)}"
        )
    canvas.line(1, bottom, ("greedy: ", muted), ahead)
    if canvas.height > 4 and canvas.width > AXIS + 4 and len(frame.points):
        plot = Region(AXIS + 1, 2, canvas.width - AXIS - 2, bottom - 3)
        span, so_far = (
            max(frame.points["sweeps"][-1], FEWEST_SWEEPS),
            frame.points[: _count_up_to(frame)],
        )
        draw_returns(canvas, plot, learned.returns, so_far, span, frame.best_return)
        _draw_timeline(
            canvas,
            Region(plot.x, bottom - 1, plot.width, 1),
            frame,
            _positions(frame.points, False),
        )
        canvas.put(0, bottom - 1, "ep.".rjust(AXIS), muted)
        canvas.footnote(
            [(f"true error {brief(frame.error, 2)} · ", muted), *plot_key(canvas)], plot_key(canvas)
        )


def _draw_results(canvas: Canvas, shown: RunState) -> None:
    """On the last line and in the border: how the policy does, and how far out the values are."""
    look, frame, ahead, y = canvas.look, shown.frame, shown.prospects, canvas.height - 1
    if isinstance(ahead, str):
        score, total = ahead, ""
    else:
        score = success(shown.world, ahead, canvas.width - 1)
        total = f"undiscounted return {brief(ahead.expected_return, 3)}"
        total *= not shown.world.model.continuing
    error = f"error {brief(frame.error, 2)}"
    if len(score) + len(total) + 3 > canvas.width:
        x = canvas.put(1, y, score)
        canvas.put(x, y, f" · {error}" * (x + len(error) + 3 <= canvas.width), look.muted)
        return canvas.footnote(total)
    canvas.put(1, y, ", ".join(filter(None, (score, total))))
    delta = f"Δ {brief(frame.snapshot.delta, 2)} · " * bool(frame.snapshot.sweeps)
    since = f"optimal since sweep {frame.optimal_from_sweep} · " * bool(frame.optimal_from_sweep)
    figures = (f"{delta}true {error}", look.muted)
    return canvas.footnote([(since, Ink(look.good)), figures], figures)


def _worth(frame: Frame, gamma: float, room: int) -> str:
    """What the plot shows, with its present height."""
    now = frame.points[_count_up_to(frame) - 1] if len(frame.points) else None
    if now is None or frame.optimum is None:
        return ""
    if np.isnan(now["worth"]):
        return f"best action in {percent(now['right'])} of states"
    worth, best = brief(now["worth"], 3), brief(frame.optimum.start_value, 3)
    verdict = ": optimal" if frame.optimal_from_sweep is not None else f", best {best}"
    verdict = ", not optimal" if verdict == f", best {worth}" else verdict
    kind = "discounted " * (gamma < 1)
    names = (f"policy's {kind}value at the start", f"policy's {kind}value", f"{kind}value")
    wordings = [f"{name} {worth}{verdict}" for name in names]
    return next((text for text in wordings if len(text) <= room), wordings[-1])


def _count_up_to(frame: Frame) -> int:
    """How many of the points are not after the frame's step."""
    return max(1, int(frame.points["index"].searchsorted(frame.snapshot.index, side="right")))


def _positions(points: Points, by_rounds: bool) -> Floats:
    """From 0 to 1: by sweeps, or giving each round the same width."""
    rounds, sweeps = points["improvements"], points["round_sweeps"]
    if not by_rounds:
        return np.asarray(points["sweeps"] / max(points["sweeps"][-1], FEWEST_SWEEPS))
    lengths = np.zeros(rounds[-1] + 1)
    np.maximum.at(lengths, rounds, sweeps)
    within = 0.95 * sweeps / np.maximum(lengths[rounds], 1)
    return np.asarray((rounds + within) / max(rounds[-1] + 1, FEWEST_ROUNDS))


def _draw_plots(canvas: Canvas, region: Region, frame: Frame, x: Floats, theta: float) -> None:
    """How good the policy is; and below that, where there is room, Δ."""
    look, count, optimum = canvas.look, _count_up_to(frame), frame.optimum
    points, x = frame.points[:count], x[:count]
    assert optimum
    if region.height >= 7:
        region, below = region.split_horizontal(region.height - region.height // 3)
        low, high = log_range(frame.points["delta"], theta)
        shares = log_shares(sampled(x, points["delta"], below.width), low, high)
        draw_columns(canvas, below, shares, [Ink(blend(look.paper, look.cool, 0.7))] * below.width)
        canvas.put(1, below.y, "Δ".rjust(AXIS - 1), Ink(look.cool))
        canvas.put(0, below.bottom - 1, f"1e{low}".rjust(AXIS), look.muted)

    heights, ends = points["right"], ("0%", "100%")
    floor, best = max(frame.points["worth"][0], optimum.floor), optimum.start_value
    if np.isfinite(best - floor) and best > floor:
        heights, ends = (
            (points["worth"] - floor) / (best - floor),
            ("≤" * bool(points["worth"][0] < floor) + brief(floor, 3), brief(best, 3)),
        )
    elif np.isfinite(best - floor):  # the run began with the best that there is
        heights, ends = np.ones(len(points)), ("", brief(best, 3))
    if points["improved"][-1]:  # a new policy gets its whole bar at once
        x = np.append(x, x[-1] * (1 + 0.95 / points["improvements"][-1]))
        heights, points = np.append(heights, heights[-1]), np.append(points, points[-1])
    shares, rounds, optimal = (
        sampled(x, each.astype(float), region.width)
        for each in (heights, points["improvements"], points["optimal"])
    )
    # Neighbouring rounds differ in shade, so that each is a bar of its own.
    inks = [
        Ink(blend(look.paper, look.good if good == 1 else look.accent, 0.7 if round_ % 2 else 1))
        for round_, good in zip(rounds.tolist(), optimal.tolist(), strict=True)
    ]
    draw_columns(canvas, region, shares, inks)
    for y, text in ((region.bottom - 1, ends[0]), (region.y, ends[1])):
        canvas.put(0, y, text.rjust(AXIS) if len(text) <= AXIS else "", look.muted)


def _draw_timeline(canvas: Canvas, region: Region, frame: Frame, x: Floats) -> None:
    look, points = canvas.look, frame.points
    columns = (x * (region.width - 0.5)).astype(int)
    here, ticks = columns[_count_up_to(frame) - 1], set(columns[points["improved"]].tolist())
    signs = ["┴" if n in ticks else "─" if n <= columns[-1] else "┄" for n in range(region.width)]
    signs[here] = "●"
    inks = [*[look.muted] * here, look.key, *[look.frame] * (region.width - here - 1)]
    canvas.mosaic(region.x, region.y, "".join(signs), inks)

    def scrubbed(x: int, _: int) -> Message:
        distance = np.abs(columns - x) - 0.5 * points["improved"]  # a tick wins its column
        return Scrubbed(int(points["index"][distance.argmin()]))

    canvas.on_press(region, scrubbed)
