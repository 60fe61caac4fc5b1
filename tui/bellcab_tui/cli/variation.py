"""What `solve --vary` prints: the breakpoints, and the policy between each two."""

import textwrap

import numpy as np

from bellcab.runs.varying import Stretch, Variation
from bellcab.showing.numbers import brief, count
from bellcab.showing.summaries import MOST_ROWS
from bellcab.worlds.layout import Place, span_around
from bellcab.worlds.world import World

WIDTH = 80


def variation(found: Variation) -> list[str]:
    (name, low, high), world = found.varied, found.world
    fixed = "" if name == "gamma" else f" · γ = {brief(found.gamma, 8)}"
    lines = [f"{world.title}{fixed} · {name} from {low:g} to {high:g}"]
    if found.breakpoints:
        points = ", ".join(f"{point:.4f}" for point in found.breakpoints)
        times = count(len(found.breakpoints), "time")
        lines += textwrap.wrap(f"The optimal policy changes {times}: at {points}.", WIDTH)
        lines.append("* marks an action that has changed.")
    else:
        lines.append("One policy is optimal all the way.")
    if endless := [f"{s.low:.4f} to {s.high:.4f}" for s in found.stretches if s.unbounded]:
        lines.append(f"From {', '.join(endless)} a loop pays for ever: values are infinite.")
    blocks = [_block(world, stretch) for stretch in found.stretches]
    width = max(len(line) for block in blocks for line in block) + 3
    abreast = max(1, (WIDTH + 3) // width)
    for first in range(0, len(blocks), abreast):
        rows = zip(*blocks[first : first + abreast], strict=True)
        lines += ["", *("".join(part.ljust(width) for part in row).rstrip() for row in rows)]
    return lines


def _block(world: World, stretch: Stretch) -> list[str]:
    """The policy round its first change, or round the start."""
    heading = f"{stretch.low:.4f} to {stretch.high:.4f}"
    focus = int(np.argmax(stretch.changed if stretch.changed.any() else world.model.start))

    def action(state: int) -> str:
        return world.actions[int(stretch.policy[state])].sign + " *"[int(stretch.changed[state])]

    if (layout := world.layout) is None:
        states = span_around(world.model.n_states, MOST_ROWS, focus)
        return [heading, *(f"state {state}: {action(state)}" for state in states)]

    def cell(place: Place) -> str:
        tile = layout.tile(place)
        ending = "#" if tile.name == "wall" else tile.label or tile.name[0].upper()
        text = ending if layout.blank[place[1:]] else action(layout.state_at(place))
        return f"{text[:3]:<2}{'|' * bool(layout.walls[place[1:]])}".ljust(3)

    slice_, row, column = layout.locate(focus)
    rows = span_around(layout.rows, MOST_ROWS, row)
    columns = span_around(layout.columns, WIDTH // 3, column)
    about = [layout.slice_name(slice_)] * (layout.n_slices > 1)
    if (len(rows), len(columns)) != (layout.rows, layout.columns):
        about.append(f"from row {rows[0]}, column {columns[0]}")
    return [heading, *about, *("".join(cell(Place(slice_, r, c)) for c in columns) for r in rows)]
