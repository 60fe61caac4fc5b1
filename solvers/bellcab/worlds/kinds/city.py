"""Generated Taxi cities."""

import re

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.worlds.kinds.taxi_rules import Streets

LETTERS = "RGYBACDEFHIJKLMNOPQSUVWXZT"
WALL_SHARE = 0.3  # as on Gymnasium's map, where 6 of the 20 places for a wall have one


def city_size(name: str) -> tuple[int, int, int]:
    """The width, height and stands of `city:WxH[:STANDS]`."""
    match = re.fullmatch(r"city:(\d{1,9})[x×](\d{1,9})(?::(\d{1,9}))?", name.lower())
    if not match:
        raise InputError(f"{quote(name)} is not a city: write city:WxH[:STANDS], as in city:12x8:6")
    width, height, stands = int(match[1]), int(match[2]), int(match[3] or 4)
    if not 2 <= stands <= len(LETTERS):
        raise InputError(f"a city has 2 to {len(LETTERS)} stands, not {stands}")
    if stands > width * height:
        raise InputError(f"a {width}x{height} city has no room for {stands} stands: make it larger")
    return width, height, stands


def generate_city(width: int, height: int, stands: int, seed: int) -> Streets:
    random = np.random.default_rng(seed)
    # Walls two cells long look like blocks, not like noise.
    pieces = random.random((height + 1, width)) < 1 - np.sqrt(1 - WALL_SHARE)
    walls = pieces[1:] | pieces[:-1]
    # Nothing blocks north and south, so one gap between each two columns connects the city.
    walls[random.integers(height, size=width), np.arange(width)] = False
    walls[:, -1] = False
    cells = np.sort(random.choice(width * height, stands, replace=False))
    return Streets(walls, cells.tolist(), LETTERS[:stands])
