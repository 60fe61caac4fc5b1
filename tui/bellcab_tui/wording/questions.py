"""What the status line says while a question is open, and once it is answered."""

from bellcab.game.questions import Question
from bellcab.worlds.world import World
from bellcab_tui.session.answering import Answering
from bellcab_tui.wording.narration import Status


def prompt(answering: Answering, question: Question, wrong: str = "") -> Status:
    """`wrong` is the guess before."""
    how = f"type the value, to {question.decimals} decimals"
    how = answering.complaint or (how if question.ask == "value" else "choose with the arrows")
    lead = f"Not {wrong}. Try again" if wrong else "Your answer"
    return Status(f"{lead}: {answering.text}_", f"   {how}, then enter", "accent")


def right_answer(world: World, question: Question) -> str:
    backup = question.backup
    if question.ask == "value":
        return f"{backup.value:.{question.decimals}f}"
    return " or ".join(a.name for a, best in zip(world.actions, backup.best, strict=True) if best)


def verdict(world: World, question: Question, answering: Answering) -> Status:
    guess, answer = answering.guess(), right_answer(world, question)
    if guess is None:
        return Status(f"It is {answer}", ". The backup shows why.", "accent")
    if question.is_right(guess):
        return Status("Right", f": {answer}. The backup shows why.", "good")
    return Status(f"Not {answering.text}", f": it is {answer}. The backup shows why.", "bad")
