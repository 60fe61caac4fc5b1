"""Picking the snapshots of a run that a strip or a film shows."""

import math
from collections.abc import Sequence

from bellcab.errors import InputError
from bellcab.parsing import parse_fields
from bellcab.progress import tick
from bellcab.runs.scenario import Moment
from bellcab.solving.problem import Problem
from bellcab.solving.snapshot import Snapshot, Step

MOST_MOMENTS, MOST_FRAMES = 12, 40


def parse_moments(text: str) -> list[str]:
    """From such as "0,1,i2,end"."""
    words = text.lower().replace(",", " ").split()
    if not 0 < len(words) <= MOST_MOMENTS:
        raise InputError(f"at takes 1 to {MOST_MOMENTS} moments, such as 0,1,2,3,10,end")
    return [parse_fields(Moment, {"at": word})["at"] for word in words]


def has_reached(now: Snapshot, moment: str) -> bool:
    if moment.startswith("i") and not now.experience:
        return now.improvements >= int(moment[1:])
    return moment != "end" and now.elapsed >= int(moment.lstrip("i"))


def snapshots_at(problem: Problem, moments: Sequence[str]) -> list[Snapshot]:
    """One for each. A moment that the run never comes to is its end."""
    found: dict[str, Snapshot] = {}
    for now in problem.run():
        tick(now.moment)
        found |= {each: now for each in moments if each not in found and has_reached(now, each)}
        if found.keys() == set(moments):
            break
    return [found.get(each, now) for each in moments]


def frames_of(problem: Problem) -> list[Snapshot]:
    """The first sweeps, and then ever fewer; or the improvements, once there are some."""
    frames: list[Snapshot] = []
    due, seen, stride = 0, 0, 1
    for now in problem.run():
        tick(now.moment)
        if now.step is Step.IMPROVE or (now.elapsed >= due and not now.improvements):
            due, seen = math.ceil(1.25 * now.elapsed + 0.1), seen + 1
            frames += [now] * ((seen - 1) % stride == 0)
            if len(frames) >= MOST_FRAMES:
                frames, stride = frames[::2], 2 * stride
    return frames + [now] * (frames[-1] is not now)
