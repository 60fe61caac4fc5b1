"""Numbers and counts as text."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bellcab.exact.evaluation import Prospects
from bellcab.worlds.world import World

if TYPE_CHECKING:
    from bellcab.checking.report import Report
    from bellcab.runs.solution import Solution


def fit_number(value: float, width: int = 6, decimals: int | None = None) -> str:
    """A value in at most `width` columns. It never looks like 0 unless it is."""
    value *= 1 + 1e-11  # so that 14.295 rounds the same way, whichever side its last bit is on
    size = abs(value)
    if size == 0 or not math.isfinite(value):
        return "0" if size == 0 else f"{value}"
    usual = decimals or (2 if size >= 1 else 3) + max(0, min(width - 7, 2))
    fewest = 0 if size >= 1 else -math.floor(math.log10(size))  # to show one digit
    for places in range(max(usual, fewest + 1), fewest - 1, -1) if size >= 1e-3 else ():
        text = f"{value:.{places}f}"
        text = text.replace("0.", ".", 1) if len(text) > width and size < 1 else text
        if len(text) <= width:
            return text
    for digits in (2, 1, 0):
        if len(text := scientific(value, digits)) <= width:
            return text
    return ("+" if value > 0 else "-") + ("0" if size < 1 else "big")[: width - 1]


def apart(values: Sequence[float]) -> list[str]:
    """With the fewest decimals, from two, that show the greatest to be so."""
    top = max(values)
    if any(1e6 < abs(value) < math.inf for value in values):
        return [brief(value, 6) for value in values]
    below = max((value for value in values if value < top), default=-math.inf)
    places = next((n for n in range(2, 9) if round(top, n) != round(below, n)), 9)
    return [f"{round(value, places) + 0.0:.{places}f}" for value in values]


def scientific(value: float, digits: int = 1) -> str:
    mantissa, exponent = f"{value:.{digits}e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def brief(value: float, digits: int = 4) -> str:
    """For use in a sentence: no trailing zeros, and 1e-5 for 1e-05."""
    if math.isnan(value):
        return "unknown"
    whole = 10 ** max(digits - 1, 3) <= abs(value) < 1e7
    text = f"{value:.0f}" if whole else f"{value + 0.0:.{digits}g}"
    mantissa, _, exponent = text.partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else text


def signed(value: float) -> str:
    return f"+{brief(value)}" if value > 0 else brief(value)


def percent(share: float) -> str:
    """Never rounded to a 0% or 100% that is not so."""
    if math.isnan(share):
        return "unknown"
    if share < 1e-12 or share > 1 - 1e-9:
        return f"{share:.0%}"
    return f"{brief(100 * share, 2)}%" if share < 0.001 else f"{min(share, 0.999):.1%}"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 'e' * noun.endswith('s') + 's'}"


def success(world: World, ahead: Prospects, room: int) -> str:
    """Such as "delivers 300 of 300 fares", in the first wording that fits."""
    if world.model.continuing:
        return f"earns {brief(ahead.reward_per_step)} a step" + " in the long run" * (room > 35)
    if not world.model.has_goal:
        return ""
    words, share = world.words, percent(ahead.success_rate)
    wordings = [words.succeeds.format(share), f"succeeds {share}"]
    if ahead.sure_starts is not None and ahead.starts > 1:
        score = words.score.format(f"{ahead.sure_starts:,}", f"{ahead.starts:,}")
        wordings[:0] = [score, score.replace(" of ", "/")]
    return next((text for text in wordings if len(text) <= room), wordings[-1])


def figures(world: World, ahead: "Prospects | Solution | Report", digits: int) -> dict[str, str]:
    """Those that mean something in this world, by name."""
    model, rows = world.model, {}
    if world.time_limit or not model.continuing:
        rows["expected return"] = brief(ahead.expected_return, digits)
    if model.has_goal:
        rows["success rate"] = percent(ahead.success_rate)
    if model.continuing:
        rows["reward per step"] = brief(ahead.reward_per_step, digits)
    return rows
