"""Values and policies, drawn on matplotlib's axes."""

from typing import Any

import numpy as np

from bellcab.showing.heat import BLACK, LIGHT_HEAT, ink_for
from bellcab.showing.numbers import fit_number
from bellcab.showing.views import BLANK, View, label_of
from bellcab.worlds.layout import Layout, Place

Axes = Any  # matplotlib's, which may not be installed
LINE, PAPER = LIGHT_HEAT[-2], 250
MORE, LESS = (230, 120, 20), (130, 80, 180)  # an action's amount, which is not a value
LABELLED, ARROWED, NAMED = 22, 60, 24  # cells each way, and states, up to which there is room


def draw_values(ax: Axes, view: View, slice_: int, with_arrows: bool = False) -> None:
    layout = view.world.layout
    if layout is None or not view.world.has_grid:
        _over_states(ax, view, np.where(view.world.model.terminal, np.nan, view.values), "value")
        return
    grounds = _draw_cells(ax, layout, slice_, view.grounds(layout, slice_))
    with_arrows &= view.world.has_map
    if with_arrows:
        _draw_actions(ax, view, layout, slice_, grounds, below=_has_room(layout))
    if _has_room(layout) and not layout.axes:
        for at in map(tuple, np.argwhere(~layout.blank)):
            text = fit_number(view.values[layout.state_at(Place(slice_, *at))], 5)
            _write(ax, layout, at[1], at[0] - 0.14 * with_arrows, text, 0.27, ink_for(grounds[at]))


def draw_policy(ax: Axes, view: View, slice_: int) -> None:
    layout, first = view.world.layout, view.actions.argmax(axis=0)
    axes = layout and layout.axes
    chosen = np.asarray(axes.amounts)[first] if axes else first
    if layout is None or not view.world.has_grid:
        shown = np.where(view.world.model.terminal, np.nan, chosen)
        _over_states(ax, view, shown, axes.action if axes else "action", dots=True)
        if not axes and len(view.world.actions) <= NAMED:
            names = [action.name[:20] for action in view.world.actions]
            ax.set_yticks(range(len(names)), names, parse_math=False)
            ax.set(ylim=(-0.5, len(names) - 0.5), ylabel="")
    elif axes:
        shares = chosen[layout.states(slice_), None] / np.abs(axes.amounts).max()
        tints = PAPER + np.abs(shares) * (np.where(shares > 0, MORE, LESS) - PAPER)
        grounds = _draw_cells(ax, layout, slice_, tints)
        for at, state in np.ndenumerate(layout.states(slice_) if _has_room(layout) else []):
            _write(ax, layout, at[1], at[0], str(chosen[state]), 0.6, ink_for(grounds[at]))
    else:
        grounds = np.where(layout.blank[..., None], view.grounds(layout, slice_), PAPER)
        _draw_actions(ax, view, layout, slice_, _draw_cells(ax, layout, slice_, grounds))


def _has_room(layout: Layout) -> bool:
    return bool(max(layout.rows, layout.columns) <= LABELLED)


def _write(
    ax: Axes, layout: Layout, x: float, y: float, text: str, size: float, ink: str, **more: Any
) -> None:
    """`size` is a share of a cell's side."""
    box = ax.get_position().size * ax.figure.get_size_inches() * 72
    side = min(box[0] / layout.columns, box[1] / layout.rows)
    style = {"ha": "center", "va": "center", "parse_math": False, "in_layout": False} | more
    ax.text(x, y, text, size=max(1, size * side), color=ink, **style)


def _draw_cells(ax: Axes, layout: Layout, slice_: int, grounds: Any) -> Any:
    ax.imshow(grounds.astype(np.uint8), interpolation="nearest")
    rows, columns = layout.rows, layout.columns
    ax.set(xticks=[], yticks=[])
    if layout.axes:
        ax.set_xticks(range(0, columns, 5))
        ax.set_yticks(range(rows - 1, -1, -5), range(0, rows, 5))
        ax.set(xlabel=layout.axes.across, ylabel=layout.axes.up)
    down, across = np.nonzero(layout.walls)
    ax.vlines(across + 0.5, down - 0.5, down + 0.5, BLACK, lw=3 if _has_room(layout) else 0.6)
    if _has_room(layout) and not layout.axes:
        lines = {"colors": "#00000022", "lw": 0.8}
        ax.hlines(np.arange(1, rows) - 0.5, -0.5, columns - 0.5, **lines)
        ax.vlines(np.arange(1, columns) - 0.5, -0.5, rows - 0.5, **lines)
        for row, column in np.ndindex(rows, columns):
            label, ink = label_of(layout, Place(slice_, row, column)), ink_for(grounds[row, column])
            if label and layout.blank[row, column]:
                _write(ax, layout, column, row, label, 0.26, ink, style="italic")
            elif label:
                _write(ax, layout, column - 0.45, row - 0.45, label, 0.17, ink, ha="left", va="top")
    ax.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    return grounds


def _draw_actions(
    ax: Axes, view: View, layout: Layout, slice_: int, grounds: Any, below: bool = False
) -> None:
    """A lone action is an arrow across its cell. Ties are spokes from the middle."""
    if max(layout.rows, layout.columns) > ARROWED:
        if (grounds == PAPER).any():
            ax.set_xlabel("too large for arrows")
        return
    drawn = view.with_ties[:, layout.states(slice_)] & ~layout.choiceless
    headed = [action.heading is not None for action in view.world.actions]
    reach, drop = (0.19, 0.24) if below else (0.36, 0.0)
    for action, cells in zip(view.world.actions, drawn, strict=True):
        rows, columns = np.nonzero(cells)
        inks = [ink_for(ground) for ground in grounds[cells]]
        if action.heading and inks:
            (down, across), alone = action.heading, drawn.sum(axis=0)[cells] == 1
            back, length = 0.8 * reach * alone, reach * (1 + 0.6 * alone)
            tails = columns - across * back, rows + drop - down * back
            shape = {"width": reach / 8, "headwidth": 4, "headlength": 3.5, "headaxislength": 3.2}
            units = {"units": "xy", "angles": "xy", "scale_units": "xy", "scale": 1}
            ax.quiver(*tails, across * length, down * length, color=inks, **shape, **units)
        elif not action.heading:
            for row, column, ink in zip(rows.tolist(), columns.tolist(), inks, strict=True):
                if not drawn[headed, row, column].any():
                    sign = view.signs(layout.state_at(Place(slice_, row, column)))
                    words = action.name.replace(" ", "\n").replace("-", "\n")
                    text = sign if below or len(sign) > 1 else words
                    _write(ax, layout, column, row + drop, text, 0.25, ink, weight="bold")


def _over_states(ax: Axes, view: View, numbers: Any, label: str, dots: bool = False) -> None:
    world, states = view.world, np.arange(len(numbers))
    axes, few = world.layout and world.layout.axes, len(states) <= NAMED
    if few and not dots:
        ax.bar(states, np.where(np.isfinite(numbers), numbers, np.nan), color=LINE)
    else:
        ax.plot(
            numbers,
            "o" if dots else "-",
            color=LINE,
            ms=8 if few else 3,
            lw=2,
            rasterized=len(states) > 5_000,
        )
    if few:
        names = [name[:14] for name in world.state_names] or [*map(str, states)]
        slant = {"rotation": 45, "ha": "right"} if len("".join(names)) > 40 else {}
        ax.set_xticks(states, names, parse_math=False, **slant)
    ax.set(xlabel=axes.across if axes else "state", ylabel=label, axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", color=np.divide(BLANK, 255))
