"""The Inspector: one state's backup, with the numbers that it really read."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from bellcab.game.questions import Ask
from bellcab.showing.numbers import brief, fit_number
from bellcab.solving.explain import OTHERS, Backup, Term, choices
from bellcab.solving.snapshot import Step
from bellcab.worlds.layout import span_around
from bellcab_tui.ui.drawing.canvas import Canvas, Span
from bellcab_tui.ui.drawing.look import Ink
from bellcab_tui.ui.widgets.learning import draw_update
from bellcab_tui.ui.widgets.panel import Panel
from bellcab_tui.ui.widgets.scene import Scene

FRESH = "•"
EQUATIONS = {
    Step.EVALUATE: "Evaluation: V(s) ← Σ π(a|s)·Q(s, a)",
    Step.ITERATE_VALUES: "Value iteration: V(s) ← max Q(s, a)",
    None: "Improvement: π(s) ← argmax Q(s, a)",
}


class Row(NamedTuple):
    action: int
    text: str
    outcome: bool = False  # it stands beneath its action's line


class Inspector(Panel[Scene]):
    def draw(self, canvas: Canvas, scene: Scene) -> None:
        look, world, problem = canvas.look, scene.world, scene.problem
        if scene.snapshot.experience and not scene.hidden:
            return draw_update(canvas, scene, scene.snapshot.experience)
        shown = problem.method.explain(problem, scene.snapshot, scene.state)
        canvas.title(f"State {scene.state}", ", ".join(world.describe(scene.state).split(", ")[:2]))
        names = [action.name for action in world.actions]
        if scene.hidden:
            return _draw_question(canvas, shown, names, scene.hidden, problem.gamma)
        for digits in (9, 7, 6, 5, 4)[canvas.width < 64 :]:
            heading, rows = _rows(shown, names, digits)
            if max(len(row.text) for row in rows) < canvas.width:
                break
        whole = len(rows) < canvas.height
        rows = rows if whole else _folded(shown, rows, names, canvas.width - 1, canvas.height)
        top = int(len(rows) < canvas.height)
        canvas.put(1, top - 1, heading, look.muted)
        focus = next(n for n, row in enumerate(rows) if row.action == shown.action)
        for y, n in enumerate(span_around(len(rows), canvas.height - top, focus + 1), top):
            action, text, outcome = rows[n]
            counts = shown.policy > 0 if shown.equation is Step.EVALUATE else shown.best
            ink = Ink(bold=n == focus) if action >= 0 and counts[action] else look.muted
            canvas.put(1, y, text, Ink(look.cool) if outcome and action == shown.action else ink)
            if n == focus:
                canvas.put(0, y, "▸", look.key)

        canvas.footnote(*_conclusions(scene, shown, min(digits, 7), look.key))
        fresh = any(FRESH in row.text for row in rows)
        notes = [f"{FRESH} already new in this sweep"] * fresh + ["x lists every outcome"] * (
            not whole
        )
        notes += [EQUATIONS[shown.equation], "where Q(s, a) = Σ p·[r + γ·V(s')]"]
        spare = canvas.height - len(rows) - top
        notes = notes if spare > len(notes) else notes[: min(spare, len(notes) - 2)]
        for y, note in enumerate(notes, len(rows) + top + (spare > len(notes))):
            canvas.put(1, y, note, look.muted)
        return None


def _draw_question(canvas: Canvas, shown: Backup, names: list[str], ask: Ask, gamma: float) -> None:
    """All that the backup reads, in as many columns as it takes, and none of what it makes."""
    averaged, width = ask == "value" and shown.equation is Step.EVALUATE, max(map(len, names))
    # Once values have settled, a move that stays where it is would give the answer away.
    settled = ask == "value" and np.isclose(shown.old_value, shown.value, rtol=1e-3, atol=0)

    def product(term: Term) -> str:
        value = (
            "?" if settled and term.next_state == shown.state else brief(term.next_value or 0, 6)
        )
        ahead = f" + γ·{f'({value})' if value[0] == '-' else value}" * (term.next_value is not None)
        whole = brief(term.reward) + ahead
        return whole if term.probability == 1 else f"{_chance(term.probability, 5)} × ({whole})"

    x = y = right = 0
    for action in np.flatnonzero(shown.available).tolist():
        lines = [f"{'+':>{width}} {product(term)}" for term in shown.terms[action]]
        lines[0] = names[action].ljust(width) + lines[0][width:]
        lines[0] += f"   π = {_chance(shown.policy[action])}" * averaged
        if y and y + len(lines) > canvas.height:
            x, y = right + 2, 0
        for line in lines:
            right, y = max(right, canvas.put(x + 1, y, line)), y + 1
    wanted = "V ← Σ π·Q" if averaged else "V = max Q" if ask == "value" else "argmax Q"
    canvas.footnote([f"γ = {gamma:g} · ", (f"{wanted} = ?", canvas.look.key)])


def _rows(shown: Backup, names: list[str], digits: int) -> tuple[str, list[Row]]:
    """A heading, and a line an action with its Q. If chance has a say, its outcomes are beneath."""

    def target(term: Term) -> str:
        if term.next_value is None:
            return "ends"
        value = fit_number(term.next_value, digits)
        return f"+ γ·{f'({value})' if term.next_value < 0 else value}{FRESH * term.fresh}"

    listed = {a: shown.terms[a] for a in np.flatnonzero(shown.available).tolist()}
    sure = [terms[0] for terms in listed.values() if len(terms) == 1]
    every = [term for terms in listed.values() for term in terms]
    name_width, reward_width = (
        max(map(len, names)),
        max(len(brief(t.reward)) for t in sure or every),
    )
    sums = [
        f"{brief(terms[0].reward):>{reward_width}} {target(terms[0])}" if len(terms) == 1 else ""
        for terms in shown.terms
    ]
    sum_width = max(*(len(sums[a]) for a in listed), reward_width + 10 if sure else 11)
    q_width = max(len(fit_number(q, digits)) for q in shown.q)
    rows = []
    for action, terms in listed.items():
        left = sums[action].ljust(sum_width) if sums[action] else "Q".rjust(sum_width)
        q, chance = fit_number(shown.q[action], digits), _chance(shown.policy[action])
        rows.append(
            Row(action, f"{names[action]:<{name_width}} {left} = {q:>{q_width}}  {chance:>3}")
        )
        for n, term in enumerate(terms if len(terms) > 1 else ()):
            ahead = "" if term.next_value is None else f" {target(term)}"
            weight = f"{'+' if n else ' '} {_chance(term.probability, 5)}"
            product = f"{weight} × ({brief(term.reward)}{ahead})"
            where = "ends" if term.next_value is None else f"to {term.next_state}"
            where = "the rest" if term.next_state == OTHERS else where
            width = name_width + sum_width + q_width + 8
            rows.append(
                Row(action, f" {product} {where:>{max(0, width - len(product) - 1)}}", True)
            )
    formula = "r + γ·V(s')".rjust(reward_width + 10) if sure else ""
    return f"{'action':<{name_width}} {formula:<{sum_width}}   {'Q':>{q_width}}    π", rows


def _folded(shown: Backup, rows: list[Row], names: list[str], width: int, height: int) -> list[Row]:
    """With one action's outcomes alone; if need be, the others go two to a line."""
    rows = [row for row in rows if not row.outcome or row.action == shown.action]
    if len(rows) <= height:
        return rows
    half = min(width // 2 - 1, 17)
    others = [
        f"{names[a]} {fit_number(q):>{max(0, half - len(names[a]) - 1)}}"
        for a, q in sorted(enumerate(shown.q), key=lambda pair: -pair[1] * (len(names) > 6))
        if a != shown.action and shown.available[a]
    ]
    pairs = [Row(-1, "  ".join(others[n : n + 2])) for n in range(0, len(others), 2)]
    own = [row for row in rows if row.action == shown.action]
    return [*(own if len(own) <= 4 else own[:1]), *pairs]


def _conclusions(scene: Scene, shown: Backup, digits: int, emphasis: Ink) -> list[list[Span]]:
    """What the backup comes to: in full, and then more briefly."""
    value = (fit_number(shown.value, digits), emphasis)
    lead, rest = "V = ", ""
    if shown.equation:
        lead = f"V ← {'Σ π·Q' if shown.equation is Step.EVALUATE else 'max Q'} = "
        rest = f", was {fit_number(shown.old_value, digits)}"
    elif scene.snapshot.step is Step.START or scene.snapshot.backed_up:
        rest = ", not yet backed up"
    elif scene.world.model.terminal[scene.state]:
        rest = ": the episode is over"
    elif made := choices(scene.problem, scene.snapshot, np.array([scene.state])):
        tied, name = int(made.tied.sum()), scene.world.actions[shown.action].name
        rest = f", {tied} actions tie" if tied > 1 else f", {name} by {brief(made.lead[0], 3)}"
        rest = ", with no other action" if shown.available.sum() == 1 else rest
        rest = ", too close to call" if made.unsure[0] else rest
    return [[lead, value, rest], [lead, value]]


def _chance(chance: float, width: int = 3) -> str:
    """As a decimal, or as a fraction where only that fits and is exact."""
    text, fraction = brief(chance), Fraction(chance).limit_denominator(9)
    if len(text) <= width:
        return text if chance else "·"
    return str(fraction) if abs(fraction - chance) < 1e-9 else fit_number(chance, width)
