"""What a learner's snapshot holds beside its Q."""

from typing import NamedTuple

from bellcab.mdp.arrays import Floats, Ints


class Schedule(NamedTuple):
    """Its settings, with the defaults filled in."""

    episodes: int
    alpha: float
    first_epsilon: float
    last_epsilon: float
    longest: int  # steps, after which an episode is cut off

    def epsilon_in(self, episode: int) -> float:
        """It falls in a straight line, from the first episode to the last."""
        share = episode / max(1, self.episodes - 1)
        return self.first_epsilon + (self.last_epsilon - self.first_epsilon) * share


class Update(NamedTuple):
    """One step, and the numbers that were read for it."""

    state: int
    action: int
    reward: float
    next_state: int
    exploring: bool  # the action was drawn at random, and not for being best
    old: float  # Q(S, A)
    ahead: float | None  # max Q(S', ·), or on-policy Q(S', A'); None if the episode ended
    new: float


class Experience(NamedTuple):
    schedule: Schedule
    episodes: int  # that are over
    returns: Floats  # undiscounted, one for each of those
    visits: Ints  # (S,): how often it has acted in each state
    route: tuple[int, ...]  # the states of the latest episode
    total: float  # its return so far
    epsilon: float  # in it
    over: bool
    update: Update | None  # the last step
