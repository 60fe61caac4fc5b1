"""The comparison as a table of text, for the screen and the command line."""

from collections.abc import Sequence

from bellcab.runs.comparison import Standing
from bellcab.runs.learners import LearnerStanding
from bellcab.showing.numbers import brief
from bellcab.showing.tables import table_lines
from bellcab.solving.registry import METHODS

HEADINGS = ("method", "sweep", "sweeps", "improvements", "backups", "ms", "max error", "optimal")
SHORT_HEADINGS = ("method", "sweep", "sweeps", "impr.", "backups", "ms", "error", "optimal")
EXPENDABLE = (4, 3, 6, 5)  # columns, in the order in which to give them up


def standings_table(standings: Sequence[Standing], width: int) -> list[str]:
    """A heading and a line for each method, shortened until they fit."""
    for short, dropped in ((False, 0), *((True, n) for n in range(len(EXPENDABLE) + 1))):
        rows = [SHORT_HEADINGS if short else HEADINGS, *(_cells(s, short) for s in standings)]
        kept = [n for n in range(len(HEADINGS)) if n not in EXPENDABLE[:dropped]]
        if sum(max(len(row[n]) for row in rows) + 2 for n in kept) - 2 <= width:
            break
    return table_lines(
        [[row[n] for n in kept] for row in rows], "".join("<<>>>>><"[n] for n in kept)
    )


def method_cells(standing: Standing, short: bool) -> tuple[str, str]:
    """The method, and its order of sweeping."""
    policy, value = ("PI", "VI") if short else ("policy iteration", "value iteration")
    method = value if standing.method == "vi" else policy
    if standing.eval_sweeps:
        method = f"truncated {'PI' if short else policy} ({standing.eval_sweeps})"
    return (
        method,
        "in place" if standing.sweep == "in-place" else "sync" if short else "synchronous",
    )


def _cells(standing: Standing, short: bool) -> tuple[str, ...]:
    if standing.optimal:
        optimal = f"{'from' if short else 'yes, from sweep'} {standing.optimal_from_sweep}"
    else:
        optimal = "no" if standing.finished else "not yet"
    milliseconds = 1000 * standing.seconds
    return (
        *method_cells(standing, short),
        f"{standing.sweeps:,}",
        "-" if standing.method == "vi" else f"{standing.improvements:,}",
        f"{standing.backups:,}",
        f"{milliseconds:,.{int(milliseconds < 100)}f}",
        brief(standing.max_error, 2),
        optimal,
    )


def learner_name(standing: LearnerStanding) -> str:
    return METHODS[standing.method].title


def learners_table(standings: Sequence[LearnerStanding]) -> list[str]:
    rows = [("method", "episodes", "steps", "ms", "value", "best starts", "optimal")]
    for each in standings:
        counts = f"{each.episodes:,}" if each.episodes else "-", f"{each.steps:,}"
        grades = brief(each.start_value), f"{each.right:.0%}", f"{each.optimal_runs} of {each.runs}"
        rows.append((learner_name(each), *counts, f"{1000 * each.seconds:,.0f}", *grades))
    return table_lines(rows, "<>>>>>>")
