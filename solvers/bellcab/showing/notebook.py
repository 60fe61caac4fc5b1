"""A world, a solution, a snapshot or a report as `repr`, `str` and HTML."""

from html import escape

import numpy as np

from bellcab.checking.report import Report
from bellcab.runs.solution import Solution
from bellcab.showing import summaries
from bellcab.showing.heat import BLACK, ink_for
from bellcab.showing.numbers import brief, count, fit_number
from bellcab.showing.views import View, heading, label_of, places_to_show
from bellcab.solving.snapshot import Snapshot
from bellcab.worlds.layout import Layout, Place, span_around
from bellcab.worlds.world import World

Item = World | Solution | Snapshot | Report
MOST_CELLS = 21  # each way
CELL = "min-width:3.2em;height:2.8em;padding:2px;text-align:center;line-height:1.25"


def as_repr(item: Item) -> str:
    if isinstance(item, Solution):
        about = f"{heading(item.world, item.gamma)} · {item.verdict[0]}"
        return f"<Solution: {about} · start value {brief(item.start_value, 7)}>"
    if isinstance(item, Report):
        codes = "".join(f" {finding.code}" for finding in item.findings)
        return f"<Report: {item.world.title} · {item.verdict}{codes}>"
    return f"<{type(item).__name__}: {_words(item)[0]}>"


def as_text(item: Item) -> str:
    if isinstance(item, Solution):
        return "\n".join(summaries.solution(item))
    view = _view(item) if not isinstance(item, Report) else None
    if isinstance(item, World):
        return "\n".join([*_words(item), *summaries.map_of(item)])
    return "\n".join([*_words(item), *(summaries.tables(view) if view else [])])


def as_html(item: Item) -> str:
    """A world shows what stands in its cells, and not its answer."""
    (title, *lines), view = _words(item), _view(item)
    parts = [f"<b>{escape(title)}</b>", f"<pre>{escape(chr(10).join(lines))}</pre>"]
    if view and (layout := view.world.layout) and view.world.has_grid:
        places = places_to_show(view.world, layout)
        parts += [_grid(view, layout, place, not isinstance(item, World)) for place in places]
    elif view and not isinstance(item, World):
        parts.append(f"<pre>{escape(chr(10).join(summaries.tables(view)))}</pre>")
    return f"<div>{''.join(parts)}</div>"


def _words(item: Item) -> list[str]:
    if isinstance(item, Solution):
        return summaries.outcome(item)
    if isinstance(item, Report):
        return summaries.report(item)
    if isinstance(item, World):
        names = ", ".join(action.name for action in item.actions[:12])
        more = ", …" * (len(item.actions) > 12)
        return [heading(item, item.gamma), f"{count(len(item.actions), 'action')}: {names}{more}"]
    parts = [item.moment, count(item.improvements, "improvement") * bool(item.improvements)]
    parts.append(f"Δ = {brief(item.delta, 3)}" * bool(np.isfinite(item.delta)))
    return [" · ".join(filter(None, [*parts, item.stop.value if item.stop else ""]))]


def _view(item: Item) -> View | None:
    if isinstance(item, Solution):
        return View.of_solution(item)
    if isinstance(item, Report):
        return View.of(item.world, item.snapshot())._replace(has_values=item.values is not None)
    if isinstance(item, Snapshot):
        return View.of(item.world, item) if item.world else None
    nothing = np.zeros(item.model.rewards.shape, dtype=bool)
    return View(item, np.zeros(item.model.n_states), nothing, (0.0, 0.0), has_values=False)


def _grid(view: View, layout: Layout, focus: Place, solved: bool) -> str:
    grounds = view.grounds(layout, focus.slice)
    rows = span_around(layout.rows, MOST_CELLS, focus.row)
    columns = span_around(layout.columns, MOST_CELLS, focus.column)

    def cell(place: Place) -> str:
        state, at = layout.state_at(place), place[1:]
        lines = [label_of(layout, place)]
        if solved and not layout.blank[at]:
            signs = "" if layout.choiceless[at] else view.signs(state)
            lines = [fit_number(view.values[state]) * view.has_values, f"{lines[0]} {signs}"]
        wall = f";border-right:3px solid {BLACK}" * bool(layout.walls[at])
        colours = f"background:#{bytes(grounds[at].tolist()).hex()};color:{ink_for(grounds[at])}"
        text = "<br>".join(escape(line.strip()) for line in lines if line)
        return f'<td style="{CELL};{colours}{wall}">{text}</td>'

    body = "".join(
        f"<tr>{''.join(cell(Place(focus.slice, r, c)) for c in columns)}</tr>" for r in rows
    )
    caption = escape(summaries.window_title(layout, focus.slice, rows, columns))
    style = "display:inline-table;border-collapse:collapse;margin:0 1em 1em 0;font-size:85%"
    return f'<table style="{style}"><caption>{caption}</caption>{body}</table>'
