"""Deciding what a table is, given the world that it is for."""

from typing import NamedTuple

import numpy as np

from bellcab.checking.shaping import by_state
from bellcab.errors import InputError
from bellcab.files.headings import NAMES
from bellcab.files.reading import Submission
from bellcab.mdp.arrays import Floats, Mask
from bellcab.mdp.graph import played_states
from bellcab.parsing import LARGEST
from bellcab.worlds.world import World

KINDS = tuple(NAMES)
CALLED = {"values": "a table of values", "q": "a Q-table", "policy": "a policy"}
FROM_ONE = "these look like actions numbered from 1: subtract 1, or say --kind values"


class Table(NamedTuple):
    kind: str
    numbers: Floats  # [state] or [state, action]
    missing: Mask  # by state; these hold zeros
    played: Mask  # by state: whether play can ever have to act there
    notes: tuple[str, ...] = ()
    policy: Floats | None = None  # handed in beside values or Q, and graded in place of theirs


def interpret(submission: Submission, world: World, kind: str | None = None) -> Table:
    """Without `kind`, a file's first table; with its policy too, if it holds one."""
    tables = submission.tables
    if kind is None and len(tables) > 1 and "policy" in tables:
        policy = interpret(submission, world, "policy").numbers
        table = interpret(submission, world, next(iter(tables)))
        note = "Its policy is the one in the file; --kind grades a table by itself."
        return table._replace(policy=policy, notes=(*table.notes, note))
    stated = kind if kind in tables else next(iter(tables))
    if kind and stated and kind != stated:
        raise InputError(f"the file holds {CALLED[stated]}, not {CALLED[kind]}: leave out --kind")
    raw, kind, n = tables[stated], kind or stated, world.observations
    numbers, notes = by_state(raw, world)
    if kind == "values" and tables.keys() == {"values", "q"}:
        notes.append("The file holds a Q-table too: --kind q grades that.")

    if len(numbers) == n != world.model.n_states:  # it sees only what an agent can observe
        numbers = numbers[np.arange(world.model.n_states) % n]
    missing = np.asarray(np.ma.getmaskarray(numbers).reshape(len(numbers), -1).any(axis=1))
    numbers, played = np.ma.filled(numbers, 0.0), played_states(world.model)
    if numbers.shape == world.model.available.T.shape and kind != "policy":
        numbers = np.where(world.model.available.T | ~np.isnan(numbers), numbers, 0.0)
    if (gaps := np.isnan(numbers)).any():
        if (needed := gaps.reshape(len(numbers), -1).any(axis=1) & played).any():
            raise InputError(
                f"state {needed.argmax()} holds NaN or no number: "
                "look for an empty cell, or for 0/0 or inf - inf in the code"
            )
        numbers = np.where(gaps, 0.0, numbers)  # a wall or a hole
    if np.any(np.isfinite(numbers) & (np.abs(numbers) > LARGEST)):
        raise InputError(f"the table holds numbers beyond {LARGEST:g}: its values have diverged")
    if (missing & played).any():
        notes.append(f"{(missing & played).sum():,} states lack numbers; those count as 0.")
    if numbers.ndim == 1 and kind != "values" and _are_actions(numbers[played], world).all():
        numbers = np.where(played | _are_actions(numbers, world), numbers, 0.0)  # -1 for "none"
    if kind is None:
        kind, doubt = _guess_kind(numbers, played, world)
        if doubt != kind:
            notes.append(f"Read as {CALLED[kind]}; if it is {CALLED[doubt]}, say --kind {doubt}.")
    return Table(kind, _checked(numbers, kind, world), missing, played, tuple(notes))


def _guess_kind(numbers: Floats, played: Mask, world: World) -> tuple[str, str]:
    """The likelier kind, and the other that it could be (or the same again)."""
    if numbers.ndim == 2:
        return ("policy", "q") if numbers.any() and _sums_to_one(numbers).all() else ("q", "q")
    if not _are_actions(numbers, world).all():
        if _are_actions(numbers[played] - 1, world).all() and played.sum() > 2:
            raise InputError(FROM_ONE)
        return "values", "values"
    # Zeros and ones are also what a dry lake is worth at γ = 1.
    certain = numbers.max() == 1 and not numbers[world.model.terminal[: len(numbers)]].any()
    if certain and numbers.mean() > 0.5 and world.model.rewards.min() >= 0:
        return "values", "policy"
    return "policy", "values" if numbers.max() <= 1 else "policy"


def _are_actions(numbers: Floats, world: World) -> Mask:
    return np.isin(numbers, np.arange(world.model.n_actions))


def _sums_to_one(rows: Floats) -> Mask:
    """To two printed decimals. A row of zeros is how people leave a terminal state."""
    total = rows.clip(0, 2).sum(axis=1)
    close = np.abs(total - 1) <= 0.005 * rows.shape[1]
    return np.asarray((rows.min(axis=1) >= 0) & (close | (total == 0)))


def _checked(numbers: Floats, kind: str, world: World) -> Floats:
    actions = world.model.n_actions
    if kind == "q" and numbers.ndim == 1 and actions == 1:
        return numbers[:, None]
    if numbers.ndim != {"values": 1, "q": 2}.get(kind, numbers.ndim):
        has = "one number" if numbers.ndim == 1 else f"{actions} numbers"
        raise InputError(f"the table has {has} a state, so it is not {CALLED[kind]}")
    if kind != "policy":
        return numbers
    if numbers.ndim == 1:
        if not (sound := _are_actions(numbers, world)).all():
            state = sound.argmin()
            raise InputError(
                f"state {state} has action {numbers[state]:g}: actions are 0 to {actions - 1}, "
                "and are not numbered from 1"
            )
        return numbers
    if not (sound := _sums_to_one(numbers)).all():
        state = sound.argmin()
        raise InputError(f"state {state}'s action probabilities must be 0 or more and add up to 1")
    numbers = np.where(numbers.any(axis=1, keepdims=True), numbers, np.arange(actions) == 0)
    normalised: Floats = numbers / numbers.sum(axis=1, keepdims=True)
    return normalised
