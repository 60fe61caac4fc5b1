"""What Solve's status line says has just happened."""

from typing import NamedTuple

from bellcab.mdp.policy import Stochastic
from bellcab.showing.numbers import brief, count
from bellcab.solving.experience import Experience
from bellcab.solving.snapshot import RoundEnd, Step, StopReason
from bellcab_tui.session.solving import Frame


class Status(NamedTuple):
    lead: str
    rest: str = ""
    tone: str = ""  # a colour's name


def _ending(frame: Frame, lead: str, reason: str) -> Status:
    last = frame.snapshot
    counts = f"sweep {last.sweeps}"
    if last.step is Step.SOLVE_EXACTLY:
        counts = f"solved exactly, at {counts}"
    elif last.improvements:
        counts += f", improvement {last.improvements}"
    good = last.converged and frame.optimal_from_sweep is not None
    if last.stop is StopReason.EVALUATED:
        return Status(lead, f": {counts}. {reason}" + " i improves it." * (not good), "good")
    return Status(lead, f": {counts}. {reason}", "good" if good else "bad")


def _learning(frame: Frame, learned: Experience, running: bool) -> Status:
    steps, episodes = frame.snapshot.index, learned.episodes
    if frame.verdict:
        good = frame.optimal_from_sweep is not None
        return Status(
            frame.verdict.lead,
            f": {count(episodes, 'episode')}. {frame.verdict.reason}",
            "good" if good else "accent",
        )
    if not steps:
        how = (
            "." if running else ". Press space to let it learn, . for a step, or ] for an episode."
        )
        return Status("Starting" if running else "Paused", how)
    lead = f"Episode {episodes + (not learned.over):,} of {learned.schedule.episodes:,}"
    length, total = len(learned.route) - 1, brief(learned.total)
    rest = (
        f" ended after {count(length, 'step')}: return {total}"
        if learned.over
        else f", step {length}: return {total} so far"
    )
    return Status(lead, f"{rest}. {count(steps, 'step')} in all.")


def narrate(frame: Frame, running: bool, loaded: bool) -> Status:
    now = frame.snapshot
    sweep = f"sweep {now.sweeps}"
    if now.experience:
        return _learning(frame, now.experience, running)
    if frame.verdict:
        return _ending(frame, *frame.verdict)
    if now.step is Step.START and frame.taken_over:
        return Status("Changed", ": the run goes on from the values that it had.", "accent")
    if now.step is Step.START:
        if running:
            return Status("Starting", f" at {sweep}.")
        if loaded:
            return Status("Paused", f" at {sweep}. Your table is loaded: space solves on from it.")
        return Status(
            "Paused", f" at {sweep}. Press space to solve it sweep by sweep, or t for a tour."
        )
    if now.backed_up:
        state, left = now.backed_up - 1, len(now.values) - now.backed_up
        return Status(f"Backed up state {state}", f", after {sweep}: {left:,} to go in this one.")
    if now.step is Step.IMPROVE:
        return Status(
            f"Improvement {now.improvements}", f", after {sweep}: {_changes(frame)}", "accent"
        )

    delta, skipped = brief(now.delta, 3), f" (skipped {frame.skipped})" if frame.skipped else ""
    where = f", {sweep}{skipped}: "
    if now.step is Step.ITERATE_VALUES:
        return Status("Value iteration", f"{where}each state takes its best Q. Δ = {delta}.")
    if frame.round_end:
        why = {
            RoundEnd.BELOW_THETA: f"Δ = {delta} is below θ",
            RoundEnd.SWEEPS_DONE: f"that is {count(now.round_sweeps, 'sweep')} this round",
        }.get(frame.round_end, frame.round_end.value)
        return Status("Evaluated", f"{where}{why}. Next, improve.")
    if (
        not now.improvements
        and isinstance(now.pi, Stochastic)
        and frame.error > frame.points["error"][0]
    ):
        return Status("Evaluating", f"{where}the policy is random, so true error rises.")
    return Status("Evaluating", f"{where}values moved by up to Δ = {delta}.")


def _changes(frame: Frame) -> str:
    now, real = frame.snapshot, frame.real_flips
    if isinstance(now.old_pi, Stochastic):
        return "each state now takes its best action."
    if not now.changed:
        return "no arrow changed. Evaluation goes on."
    noise = f", {now.changed - real:,} by a hair" if now.changed > real else ""
    return f"{count(now.changed, 'arrow')} changed{noise}."
