"""The best ε-soft policy is the best policy of a world in which one action in ε is random."""

from dataclasses import replace

import numpy as np

from bellcab.errors import InputError
from bellcab.mdp.arrays import Floats, spans
from bellcab.mdp.model import Model
from bellcab.mdp.policy import uniform_policy

MOST_OUTCOMES = 60_000_000


def softened(model: Model, epsilon: float) -> Model:
    """Each action has the outcomes of all of its state's, weighted as by an ε-greedy policy."""
    n, open_ = model.n_states, model.available
    if len(model.done) * model.n_actions > MOST_OUTCOMES:
        raise InputError(
            "this world is too large for epsilon: the limit is 60 million outcomes × actions"
        )
    # [chosen, state, taken]. A missing action keeps its one outcome.
    same = np.eye(model.n_actions, dtype=bool)[:, None, :]
    weights = epsilon * uniform_policy(model).array + (1 - epsilon) * same
    weights = np.where(open_[..., None], weights, same)
    chosen, state, taken = np.nonzero(weights)
    starts = model.row_starts[taken * n + state]
    lengths = model.row_starts[taken * n + state + 1] - starts
    source, counts = spans(starts, lengths), np.bincount(chosen * n + state, lengths)
    return replace(
        model,
        row_starts=np.append(0, counts.cumsum()).astype(np.int32),
        probability=model.probability[source] * weights[chosen, state, taken].repeat(lengths),
        next_state=model.next_state[source],
        reward=model.reward[source],
        done=model.done[source],
    )


def soft_q(model: Model, q: Floats, epsilon: float) -> Floats:
    """A true Q, shape (A, S), as the softened model has it."""
    mixed = (1 - epsilon) * np.where(model.available, q, 0) + epsilon * uniform_policy(
        model
    ).expected(q)
    return np.where(model.available, mixed, -np.inf)
