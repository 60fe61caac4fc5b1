"""The heat scale, which the screen, notebooks and figures share."""

import numpy as np

from bellcab.mdp.arrays import Floats, Ints

HEAT_STEPS = 48
# Each runs one way in lightness, so it reads the same with any kind of colour blindness.
DARK_HEAT = ("#1b1f3b", "#35457f", "#2a788e", "#27a585", "#86cf5a", "#f4e34a")
LIGHT_HEAT = ("#fbfbe0", "#d3edb5", "#86cfba", "#3fb0c4", "#2678b4", "#27368f")
BLACK, WHITE = "#101010", "#ffffff"


def heat_steps(values: Floats, low: float, high: float) -> Ints:
    span = high - low
    flat = span <= 1e-12 * max(abs(low), abs(high))
    share = (values.clip(low, high) - low) / (np.inf if flat else span)
    return np.asarray(np.rint(share * (HEAT_STEPS - 1)), dtype=int)


def on_paper(values: Floats, low: float, high: float) -> Ints:
    """Each value's colour on the light scale, as red, green and blue; shape (..., 3)."""
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in LIGHT_HEAT])
    steps, at = heat_steps(values, low, high), np.linspace(0, HEAT_STEPS - 1, len(stops))
    return np.stack([np.interp(steps, at, part) for part in stops.T], axis=-1).round().astype(int)


def ink_for(ground: Ints) -> str:
    return BLACK if ground @ (0.299, 0.587, 0.114) > 0.52 * 255 else WHITE
