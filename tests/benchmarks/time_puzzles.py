"""The game: opening and running levels, and its keys on a pseudo-terminal."""

import tempfile
import time
from datetime import date, timedelta
from statistics import median

from time_screen import idle, wait
from timing import fastest, ms

from bellcab.game.puzzles.daily import daily_puzzle
from bellcab.game.puzzles.fleet import fleet_of
from bellcab.game.puzzles.level import campaign
from bellcab.game.puzzles.puzzle import puzzle_of
from support.terminal import Terminal


def spread(times):
    return f"median {ms(median(times))}, worst {ms(max(times))}"


def to_first_paint(user, key):
    idle(user, 0.1)
    began = time.perf_counter()
    user.press(key)
    user.read(20, emulate=False)
    return time.perf_counter() - began


def rows():
    levels = campaign().values()
    opening = [fastest(lambda each=each: puzzle_of(each).par)[0] for each in levels]
    yield "check a level and find its par", spread(opening), ""
    painted = [puzzle_of(each) for each in levels if each.kind == "paint"]
    runs = [fastest(lambda p=p: fleet_of(p.trial(p.obvious), p.start))[0] for p in painted]
    yield "score a painting and plan its fleet", spread(runs), "16 ms"
    days = (date(2030, 1, 1) + timedelta(n) for n in range(100))
    yield "make a daily", spread([fastest(lambda d=d: daily_puzzle(d), 1)[0] for d in days]), ""
    for size in ((80, 24), (200, 50)):
        with (
            tempfile.TemporaryDirectory() as folder,
            Terminal("puzzle", "last-fare", size=size, env={"BELLCAB_DATA": folder}) as user,
        ):
            wait(user, "Pen down")
            user.press("space", "space")
            wait(user, "Score")
            times = [to_first_paint(user, key) for key in "lh" * 20]
            yield f"key to paint, a level, {size[0]}×{size[1]}", ms(median(times)), "16 ms"
