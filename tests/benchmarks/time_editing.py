"""Edits and turns of a dial, from the key to the new answer on a pseudo-terminal."""

import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from time_screen import LARGE, idle, timed, wait
from timing import ms

from support.terminal import Terminal

QUIET = 0.1  # seconds with nothing painted, after which the screen is taken to be complete


def to_last_paint(user, key):
    """A turn can change any of the numbers, so there is no one text to wait for."""
    began = time.perf_counter()
    user.press(key)
    user.read(20, emulate=False)
    painted = time.perf_counter()
    while user.read(QUIET, emulate=False):
        painted = time.perf_counter()
    return painted - began


def changing(world, size):
    with Terminal(world, "--method", "exact", "--state", "0", size=size) as user:
        wait(user, "exactly")
        timed(user, "m", "Editing")
        idle(user, 0.5)
        yield "edit", [to_last_paint(user, key) for key in "wu" * 10]
        yield "γ", [to_last_paint(user, key) for key in "((((()))))" * 2]
        user.press("tab", ")")
        idle(user, 0.5)
        yield "rain or slip", [to_last_paint(user, key) for key in ")))))(((((" * 2]


def rows():
    with tempfile.TemporaryDirectory() as folder:
        cells = np.random.default_rng(5).choice(list(".#~"), (40, 50), p=[0.75, 0.15, 0.1])
        cells[0, 0], cells[1, 1], cells[-1, -1] = ".", "S", "9"
        grid = Path(folder, "grid.txt")
        grid.write_text("\n".join(map(" ".join, cells)))
        worlds = {"Taxi": "taxi", "2,000-state city": "city:10x10", "2,000-state grid": str(grid)}
        for name, world in worlds.items():
            for size in ((80, 24), (200, 50)):
                times = ", ".join(f"{what} {ms(median(t))}" for what, t in changing(world, size))
                yield f"key to solved, {name}, {size[0]}×{size[1]}", times, "50 ms"

    with Terminal(LARGE, "--method", "exact", "--state", "0") as user:
        wait(user, "exactly")
        times = []
        for n in range(40):
            user.press("()"[n % 2])
            idle(user, 0.05)
            times.append(timed(user, ["left" if n % 2 else "right"], f"row 0, column {1 - n % 2}"))
        measured = f"median {ms(median(times))}, worst {ms(max(times))}"
        yield "key to paint while γ is turned, 720,000 states", measured, "50 ms"
