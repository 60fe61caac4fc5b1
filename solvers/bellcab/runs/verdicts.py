"""What to tell someone about how a run ended."""

from typing import NamedTuple

import numpy as np

from bellcab.mdp.arrays import any_action, difference
from bellcab.mdp.graph import can_reach
from bellcab.mdp.model import Model
from bellcab.solving.problem import Problem
from bellcab.solving.settings import SWEEP_OPTIONS, SolverSettings
from bellcab.solving.snapshot import Snapshot, StopReason

FAR_OFF = 0.01  # of the largest value


class Verdict(NamedTuple):
    lead: str  # a word or two
    reason: str


def verdict(problem: Problem, last: Snapshot, optimal: bool) -> Verdict:
    settings = problem.settings
    gains = last.stop is StopReason.EPISODES and problem.optimum.pays_for_ever
    if gains or last.stop is StopReason.UNBOUNDED:
        gains = gains or bool(np.isposinf(last.values[problem.model.start > 0]).any())
        cause = (
            "a loop pays for ever"
            if gains
            else "the rewards have no total"
            if problem.model.continuing
            else "a start cannot finish"
        )
        return Verdict("Unbounded", f"At γ = 1 {cause}: use γ < 1.")
    if last.stop is StopReason.CYCLING:
        return Verdict("Stopped", "The values cycle and cannot settle.")
    if last.stop is StopReason.TOO_SLOW:
        return Verdict("Stopped", "Millions of sweeps to go: use method exact.")
    if last.stop is StopReason.EVALUATED:
        return Verdict("Evaluated", f"The policy is {'' if optimal else 'not '}optimal.")
    if last.stop is StopReason.EPISODES:
        starts = problem.model.start > 0
        right = int(problem.optimum.optimal_from(last.pi)[starts].sum())
        where = f" from {right:,} of {starts.sum():,} starts" * bool(starts.sum() > 1)
        return Verdict(
            "Learned", f"Its greedy policy is {'not ' * (not (right or where))}optimal{where}."
        )
    if last.stop is StopReason.ROUNDS:
        return Verdict(
            "Stopped", f"Out of rounds; the policy is {'' if optimal else 'not '}optimal."
        )

    optimum = problem.optimum
    error, far = optimum.max_error(last.values), FAR_OFF * optimum.scale + settings.theta
    if optimal and settings.epsilons:
        return Verdict("Converged", "This is the best ε-soft policy.")
    if optimal and (error <= far or settings.ignore_done):
        return Verdict("Converged", "No action can be bettered: optimal.")
    if optimal:
        return Verdict("Converged", f"Optimal, but values are up to {error:.2g} out.")
    if settings.ignore_done:
        cause = "Done was ignored."
    elif problem.gamma == 1 and _held_up_by_a_loop(problem, last, far):
        cause = "γ = 1 has other fixed points."
    else:
        cause = f"θ = {settings.theta:g} is too coarse."
    return Verdict("Converged, but not optimal", cause)


def _held_up_by_a_loop(problem: Problem, last: Snapshot, far: float) -> bool:
    """A loop that pays nothing keeps any value that is too high, however fine θ is."""
    too_high = difference(last.values, problem.optimum.values) > far
    return bool((too_high & problem.endless.can_idle).any()) or last.delta == 0


def caveats(problem: Problem, last: Snapshot) -> list[str]:
    notes = []
    if problem.settings.ignore_done:
        notes.append("Done is ignored: value crosses the end of an episode, which is wrong.")
    if infinite := int(np.isinf(last.values).sum()):
        notes.append(f"At γ = 1, {infinite:,} of the states have unbounded values.")
    if (
        last.stop is StopReason.CONVERGED
        and last.sweeps
        and problem.settings.theta <= last.delta < np.inf
    ):
        notes.append(f"θ is finer than floating point: Δ stopped at {last.delta:.1e}.")
    settings, usual = problem.settings, SolverSettings()
    if (settings.learns or not settings.stepwise) and any(
        getattr(settings, o) != getattr(usual, o) for o in SWEEP_OPTIONS
    ):
        notes.append(f"Method {settings.method} has no sweeps, so the sweep options did nothing.")
    return notes


def unreachable_goal(model: Model) -> list[str]:
    if not model.has_goal:
        return []
    starts = model.start > 0
    cut_off = int((starts & ~can_reach(any_action(model.winning > 0), model.transitions)).sum())
    where = "the start" if starts.sum() == 1 else f"{cut_off:,} of the {starts.sum():,} starts"
    return [f"The goal cannot be reached from {where}."] if cut_off else []
