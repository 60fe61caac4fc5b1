"""The Inspector: one state's backup, with the numbers that it really read."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from bellcab.solving.explain import Backup, Term, choices
from bellcab.solving.snapshot import Step
from bellcab.worlds.layout import span_around
from bellcab_tui.figures import brief, fit_number
from bellcab_tui.panels.canvas import Canvas, Span, width_of
from bellcab_tui.panels.look import Ink
from bellcab_tui.panels.scene import Scene

FULL_WIDTH = 48
EQUATIONS = {
    Step.EVALUATE: "Evaluation: V(s) ← Σ π(a|s)·Q(s, a)",
    Step.ITERATE_VALUES: "Value iteration: V(s) ← max Q(s, a)",
    None: "Improvement: π(s) ← argmax Q(s, a)",
}


class Row(NamedTuple):
    action: int
    text: str


def draw_inspector(canvas: Canvas, scene: Scene) -> None:
    look, world = canvas.look, scene.world
    shown = scene.problem.method.explain(scene.problem, scene.snapshot, scene.state)
    canvas.title(f"State {scene.state}", ", ".join(world.describe(scene.state).split(", ")[:2]))
    outcomes = sum(map(len, shown.terms))
    by_chance = outcomes > len(shown.terms)
    in_full = canvas.width >= FULL_WIDTH and (not by_chance or outcomes + 2 <= canvas.height)
    in_full = in_full or canvas.width >= 70
    digits = 9 if canvas.width >= 64 else 6
    names = [action.name for action in world.actions]
    heading, rows = _in_full(shown, names, digits) if in_full else _averaged(shown, names)

    notes: list[list[Span]] = [_conclusion(scene, shown, digits, look.key)]
    if by_chance and not in_full:
        notes.insert(
            0,
            [(_outcomes(names[shown.action], shown.terms[shown.action], canvas.width), look.muted)],
        )
    elif any(term.fresh for terms in shown.terms for term in terms):
        canvas.footnote(("* already new in this sweep", look.muted))
    if len(rows) + len(notes) + 1 > canvas.height and width_of(*notes[-1]) <= canvas.width - 2:
        canvas.footnote(*notes.pop())
    elif by_chance and not in_full:
        canvas.footnote(("x", look.key), (" every outcome", look.muted))

    focus = next(n for n, row in enumerate(rows) if row.action == shown.action)
    visible = span_around(len(rows), canvas.height - 1 - len(notes), focus)
    canvas.put(1, 0, heading, look.muted)
    for y, n in enumerate(visible, 1):
        action, text = rows[n]
        counts = shown.policy[action] > 0 if shown.equation is Step.EVALUATE else shown.best[action]
        canvas.put(1, y, text, Ink(bold=action == shown.action) if counts else look.muted)
        if n == focus and shown.policy.max() == 1:
            canvas.put(0, y, ">", look.key)
    spare = int(len(visible) + len(notes) + 2 <= canvas.height)
    for y, note in enumerate(notes, len(visible) + 1 + spare):
        canvas.line(1, y, *note)
    if y + 3 < canvas.height:
        canvas.put(1, canvas.height - 2, EQUATIONS[shown.equation], look.muted)
        canvas.put(1, canvas.height - 1, "where Q(s, a) = Σ p·[r + γ·V(s')]", look.muted)


def _averaged(shown: Backup, names: list[str]) -> tuple[str, list[Row]]:
    """A row an action, with its outcomes' rewards and next values averaged."""
    rows = []
    for action, terms in enumerate(shown.terms):
        reward = sum(t.probability * t.reward for t in terms)
        ahead = sum(t.probability * (t.next_value or 0) for t in terms)
        value = "end" if all(t.next_value is None for t in terms) else fit_number(ahead)
        fresh = "*" if any(t.fresh for t in terms) else " "
        text = f"{names[action][:8]:<8}{_reward(reward, 4):>4} + γ·{value:>6}{fresh}="
        rows.append(
            Row(action, f"{text}{fit_number(shown.q[action]):>7}{_chance(shown.policy[action]):>4}")
        )
    return f"action reward  next V(s'){'Q':>7}{'π':>4}", rows


def _in_full(shown: Backup, names: list[str], digits: int) -> tuple[str, list[Row]]:
    """A row an outcome."""
    width = max(3, *(len(str(t.next_state)) for terms in shown.terms for t in terms)) + 1
    rows = []
    for action, terms in enumerate(shown.terms):
        for n, term in enumerate(terms):
            value = "end" if term.next_value is None else fit_number(term.next_value, digits)
            text = (
                f"{'' if n else names[action][:8]:<8}{_chance(term.probability, 4):>5}"
                f"{term.next_state:>{width}}{_reward(term.reward, 5):>5} + γ·{value:>{digits}}"
                f"{'*' if term.fresh else ' '}"
            )
            if n == len(terms) - 1:
                text += f"={fit_number(shown.q[action], digits):>{digits + 1}}"
                text += f"{_chance(shown.policy[action]):>4}"
            rows.append(Row(action, text))
    state, value = "s'", "V(s')"
    return (
        f"action{'p':>7}{state:>{width}}{'r':>5}{value:>{digits + 5}}{'Q':>{digits + 3}}{'π':>4}",
        rows,
    )


def _outcomes(name: str, terms: list[Term], room: int) -> str:
    def product(term: Term, width: int) -> str:
        value = "end" if term.next_value is None else fit_number(term.next_value, width)
        return f"{_chance(term.probability, 5)}×{value}"

    for lead, plus, width in ((f"{name}: ", " + ", 6), (f"{name} ", "+", 6), ("", "+", 5)):
        text = lead + plus.join(product(term, width) for term in terms)
        if len(text) < room:
            break
    return text


def _conclusion(scene: Scene, shown: Backup, digits: int, emphasis: Ink) -> list[Span]:
    value = fit_number(shown.value, digits)
    if shown.equation:
        rule = "Σ π·Q" if shown.equation is Step.EVALUATE else "max Q"
        return [f"V ← {rule} = ", (value, emphasis), f", was {fit_number(shown.old_value, digits)}"]
    if scene.snapshot.step is Step.START or scene.snapshot.backed_up:
        return ["V = ", (value, emphasis), ", not yet backed up"]
    if scene.world.model.terminal[scene.state]:
        return ["V = ", (value, emphasis), ": the episode is over"]
    made = choices(scene.problem, scene.snapshot, np.array([scene.state]))
    assert made
    if made.unsure[0]:
        return [(f"lead {brief(made.lead[0], 1)} < θ/(1−γ): may be noise", emphasis)]
    tied, name = int(made.tied.sum()), scene.world.actions[shown.action].name
    lead = f"{tied} actions tie" if tied > 1 else f"{name} by {brief(made.lead[0], 3)}"
    return ["V = ", (value, emphasis), f", best: {lead}"]


def _reward(reward: float, width: int) -> str:
    return text if len(text := brief(reward)) <= width else fit_number(reward, width)


def _chance(chance: float, width: int = 3) -> str:
    """As a decimal, or as a fraction where only that fits and is exact."""
    text, fraction = brief(chance), Fraction(chance).limit_denominator(9)
    if len(text) <= width:
        return text if chance else "·"
    return str(fraction) if abs(fraction - chance) < 1e-9 else fit_number(chance, width)
