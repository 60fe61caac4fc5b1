"""Notes for a wrong table that no finding explains. Each states something that was checked."""

import numpy as np

from bellcab.arrays import Policy
from bellcab.checking.diagnosis import USUAL_GAMMAS, Doctor
from bellcab.checking.measures import Measure
from bellcab.exact.answer import Answer
from bellcab.parsing import as_text
from bellcab.worlds.catalog import NAMED, load_world
from bellcab.worlds.options import resolve
from bellcab.worlds.world import World

SMALL = 20_000  # states: solving this many again, several times over, takes no time
WEATHER = ("is_slippery", "is_rainy")


def hints(
    world: World, doctor: Doctor, truth: Answer, measure: Measure | None, policy: Policy
) -> list[str]:
    if measure and not measure.numbers.any():
        return ["The table is all zeros: nothing has been learned yet."]
    if measure and measure.kind == "values":
        errors = measure.errors(truth.values)
        if errors[~world.model.terminal].max(initial=0) <= measure.allowance(truth.values):
            return ["Only terminal states are wrong: the episode is over there, so they are 0."]
    if world.model.n_states > SMALL:
        return []
    if (gamma := _right_for(doctor, measure, policy, truth.gamma)) is not None:
        return [f"It is right for γ = {gamma:g}: if that was yours, say --gamma {gamma:g}."]
    known = resolve(NAMED[world.name].options, world.options) if world.name in NAMED else {}
    for flag in known.keys() & WEATHER:
        other = load_world(world.name, {**world.options, flag: not known[flag]}, world.seed)
        if _right_for(Doctor(other.model), measure, policy, truth.gamma) is not None:
            return [f"It is right for another world: --set {flag}={as_text(not known[flag])}."]
    return []


def _right_for(
    doctor: Doctor, measure: Measure | None, policy: Policy, guess: float
) -> float | None:
    """A γ at which the table is right, if there is one."""
    if measure:
        return doctor.right_gamma(measure, guess)
    starts = doctor.model.start > 0
    for gamma in (guess, *USUAL_GAMMAS):
        if np.all(doctor.answer(doctor.model, gamma).optimal_from(policy)[starts]):
            return gamma
    return None
