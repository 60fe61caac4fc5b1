"""What the puzzles say."""

from fractions import Fraction

import numpy as np

from bellcab.game.puzzles.puzzle import Puzzle
from bellcab.game.saved import Attempt
from bellcab.runs.dials import dials_of
from bellcab.showing.numbers import brief, count
from bellcab.worlds.kinds.tiles import TileLayout
from bellcab.worlds.world import World
from bellcab_tui.wording.narration import Status


def stars(earned: int) -> str:
    return "★" * earned + "☆" * (3 - earned)


def odds(world: World, gamma: float, unsaid: str = "") -> str:
    """The rules in plain words, but for what is `unsaid`: a dial, or "tiles"."""
    read = {
        d.label: d.reading(world.options, gamma) for d in dials_of(world) if unsaid not in d[:2]
    }
    parts = []
    if read.get("γ", 1) < 1:
        parts.append(f"pay shrinks {brief(100 * (1 - gamma))}% a step")
    rewards = world.model.reward[~world.model.done]
    usual = float(np.median(rewards)) if len(rewards) and "step" not in unsaid else 0.0
    if step := read.get("step", -1 if "rain" in read else usual):
        parts.append(f"steps {'pay' if step > 0 else 'cost'} {brief(abs(step))}")
    parts += ["fares pay 20"] * ("rain" in read)
    if slip := read.get("slip") or read.get("rain"):
        parts.append(f"{_share(slip)} skid aside")
    layout = world.layout
    if isinstance(layout, TileLayout) and unsaid != "tiles":
        slips = {t.slip: "wind" if any(t.wind) else "ice" for t in layout.kinds_in_use if t.slip}
        parts += [
            f"{'in' if on == 'wind' else 'on'} {on}, {_share(p)} skid aside"
            for p, on in slips.items()
        ]
        coins = {t.reward for t in layout.kinds_in_use if t.reward > 0 and not (t.ends or t.jump)}
        parts += [f"a coin pays {brief(coins.pop())}"] if len(coins) == 1 else []
    text = " · ".join(parts)
    return text[:1].upper() + text[1:]


def _share(chance: float) -> str:
    top, bottom = Fraction(chance).limit_denominator(5).as_integer_ratio()
    if abs(top / bottom - chance) > 1e-9 or top == bottom:
        return f"{brief(100 * chance, 3)}% of moves"
    return f"{top} in {bottom} moves"


def result(puzzle: Puzzle, attempt: Attempt, unit: str) -> Status:
    """Of a level that is over. `unit` is what par counts."""
    runs, earned = (
        count(len(attempt.scores), unit if unit != "edit" else "run"),
        puzzle.stars(attempt),
    )
    if not attempt.won:
        return Status("Out of runs", f": your best was {max(attempt.scores)}.", "bad")
    how = (
        f" with {count(puzzle.par, 'edit')}, the fewest"
        if unit == "edit"
        else f" in {runs}; par is {puzzle.par}"
    )
    more = "Three stars take par, with no hint."
    return Status("Score 100", f"{how}. {stars(earned)} {more * (earned < 3)}", "good")


def after_run(attempt: Attempt, advice: str) -> Status:
    *before, score = attempt.scores
    change = ""
    if before and before[-1] != score:
        change = f", {'up' if score > before[-1] else 'down'} from {before[-1]}"
    return Status(f"Score {score}", f"{change}. {advice}", "accent")
