"""Where the optimal policy changes, as γ or a number of the world's is varied."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from bellcab.exact.optimum import Optimum
from bellcab.mdp.arrays import Ints, Mask
from bellcab.progress import tick


def stretches(
    optimum_at: Callable[[float], Optimum],
    samples: Sequence[float],
    precision: float,
    states: Ints | slice = slice(None),
) -> Iterator[tuple[float, Mask]]:
    """The end of each stretch over which one policy is optimal, and the actions that are, (A, S).

    A stretch goes on for as long as any policy does, so a tie is no change. Changes are looked for
    between each two of the ascending `samples`, and narrowed down by bisection; one that is undone
    before the next sample is missed. Only the policy in `states` counts.
    """

    def best_at(x: float) -> Mask:
        tick(f"solving at {x:.4g}")
        optimum = optimum_at(x)
        # Where a value is infinite all actions tie, so each infinity counts as an action itself.
        best = (optimum.costs == 0) & np.isfinite(optimum.values)
        best = np.vstack([best, np.isposinf(optimum.values), np.isneginf(optimum.values)])
        return best[:, states]

    low, *rest = samples
    always_best = best_at(low)  # since the last breakpoint
    for sample in rest:
        at_sample = best_at(sample)
        while not _leaves_a_policy(always_best & at_sample):
            high, at_high = sample, at_sample
            while high - low > precision and low < (middle := (low + high) / 2) < high:
                if _leaves_a_policy(both := always_best & (at_middle := best_at(middle))):
                    low, always_best = middle, both
                else:
                    high, at_high = middle, at_middle
            yield (low + high) / 2, always_best[:-2]
            low, always_best = high, at_high
        low, always_best = sample, always_best & at_sample
    yield low, always_best[:-2]


def _leaves_a_policy(actions: Mask) -> bool:
    return bool(actions.any(axis=0).all())
