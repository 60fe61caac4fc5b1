"""Whole figures, for slides: one moment, a strip of them, a film of a run, and comparisons."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from bellcab.errors import InputError
from bellcab.files.writing import write_as_new, write_atomically
from bellcab.progress import tick
from bellcab.runs.solution import Solution
from bellcab.showing.heat import LIGHT_HEAT
from bellcab.showing.panels import Axes, draw_policy, draw_values
from bellcab.showing.views import View, heading, places_to_show
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot
from bellcab.worlds.world import World

Figure = Any
Curve = tuple[str, Sequence[float], Sequence[float]]  # a name, x and y
STILLS, FILM = (".png", ".svg", ".pdf"), ".gif"
LINE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")


def matplotlib(part: str) -> Any:
    try:
        return import_module(f"matplotlib.{part}")
    except ImportError:
        raise InputError(
            'figures need matplotlib, the extra "figures": pip install matplotlib'
        ) from None


def plot(solved: Solution, ax: Axes | None) -> Axes:
    view = View.of_solution(solved)
    ax = ax or matplotlib("pyplot").subplots()[1]
    slice_, name = _slices(view)[0]
    draw_values(ax, view, slice_, with_arrows=True)
    about = " · ".join(filter(None, [f"γ = {solved.gamma:g}", name]))
    ax.set_title(f"{solved.world.title}\n{about}", parse_math=False)
    return ax


def boards(view: View, title: str, state: int | None = None) -> Figure:
    """Values beside the policy: of this state's slice, or of each that is worth a look."""
    slices = _slices(view, state)
    figure, grid = _sheet(view, title, len(slices), 2, 4.4 if len(slices) > 1 else 5.4)
    for (slice_, name), (left, right) in zip(slices, grid, strict=True):
        draw_values(left, view, slice_)
        draw_policy(right, view, slice_)
        for ax, what in ((left, "values"), (right, view.policy_title)):
            ax.set_title(" · ".join(filter(None, [what, name])), size=14, parse_math=False)
    return figure


def strip(views: Sequence[View], title: str) -> Figure:
    """A column a moment, with values above the policy, as in the textbook's figure 4.1."""
    views, (slice_, name) = on_one_scale(views), _slices(views[0])[-1]
    figure, grid = _sheet(views[0], " · ".join(filter(None, [title, name])), 2, len(views), 3)
    for view, (top, bottom) in zip(views, grid.T, strict=True):
        draw_values(top, view, slice_)
        draw_policy(bottom, view, slice_)
        top.set_title(view.caption, size=15)
        bottom.set_title(view.policy_title, size=12)
    return figure


def curves(lines: Sequence[Curve], title: str, across: str, up: str, **scales: str) -> Figure:
    figure = matplotlib("figure").Figure(figsize=(10, 5.6), layout="constrained")
    ax = figure.subplots()
    for number, (name, x, y) in enumerate(lines):
        colour = LINE_COLOURS[number % len(LINE_COLOURS)]
        ax.plot(x, y, "--" if number % 2 else "-", label=name, color=colour, lw=2.2)
    ax.set_xlabel(across, size=13)
    ax.set_ylabel(up, size=13)
    ax.set_title(title, size=16, parse_math=False)
    ax.set(**scales)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(alpha=0.25)
    figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize=11)
    return figure


def on_one_scale(views: Sequence[View]) -> list[View]:
    scale = min(view.scale[0] for view in views), max(view.scale[1] for view in views)
    return [view._replace(scale=scale) for view in views]


def save_figure(path: Path, figure: Figure) -> None:
    write_atomically(path, lambda file: figure.savefig(file, format=path.suffix[1:], dpi=150))


def save_as_new_figure(
    folder: Path, world: World, problem: Problem, now: Snapshot, state: int
) -> Path:
    view = View.of(world, now, problem)
    figure = boards(view, f"{heading(world, problem.gamma)} · {view.caption}", state)
    wanted = folder / f"bellcab-{view.caption.replace(' ', '-')}.png"
    return write_as_new(wanted, lambda path: save_figure(path, figure))


def save_film(path: Path, views: Sequence[View], title: str) -> None:
    pictures = []
    for view in on_one_scale(views):
        tick(f"drawing {view.caption}")
        figure = boards(view, f"{title} · {view.caption}")
        canvas = matplotlib("backends.backend_agg").FigureCanvasAgg(figure)
        canvas.draw()
        pixels = np.asarray(canvas.buffer_rgba())
        pictures.append(import_module("PIL.Image").fromarray(pixels).convert("RGB").quantize())
    pauses = [400] * (len(pictures) - 1) + [3000]  # milliseconds
    film = {"save_all": True, "append_images": pictures[1:], "duration": pauses, "loop": 0}
    write_atomically(path, lambda file: pictures[0].save(file, "GIF", **film))


def _slices(view: View, state: int | None = None) -> list[tuple[int, str]]:
    layout = view.world.layout
    if layout is None:
        return [(0, "")]
    places = places_to_show(view.world, layout) if state is None else [layout.locate(state)]
    return [(place.slice, layout.slice_name(place.slice)) for place in places]


def _sheet(view: View, title: str, rows: int, columns: int, side: float) -> tuple[Figure, Any]:
    """Margins are fixed, in inches: cells' text is sized to them, and a film must keep still."""
    layout = view.world.layout
    heated = view.world.has_grid
    shape = float(np.clip(layout.rows / layout.columns, 0.1, 1.3)) if layout and heated else 0.75
    side *= float(np.clip(1 / shape, 1, 1.4)) if heated else 1
    gap = 0.3 if view.world.has_map else 1.0
    width = columns * (side + gap) + (1.2 if heated else 0.3)
    height = rows * (side * shape + gap + 0.2) + 0.85
    figure = matplotlib("figure").Figure(figsize=(width, height))
    figure.suptitle(
        title, size=min(18, 115 * width / len(title)), y=1 - 0.15 / height, parse_math=False
    )
    right, top = 1 - (1.2 if heated else 0.3) / width, 1 - 1.05 / height
    margins = {"left": gap / width, "right": right, "top": top, "bottom": gap / height}
    spaces = {"wspace": gap / side, "hspace": (gap + 0.2) / (side * shape)}
    grid = figure.subplots(rows, columns, squeeze=False, gridspec_kw=margins | spaces)
    if heated:
        colours, (low, high) = matplotlib("colors"), view.scale
        heat = colours.LinearSegmentedColormap.from_list("heat", LIGHT_HEAT)
        key = matplotlib("cm").ScalarMappable(
            colours.Normalize(low, high if high > low else low + 1), heat
        )
        bar = figure.add_axes(
            (right + 0.25 / width, gap / height, 0.16 / width, top - gap / height)
        )
        figure.colorbar(key, bar).outline.set_visible(False)
        bar.set_title("value", size=11)
    return figure, grid
