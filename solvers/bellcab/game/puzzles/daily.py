"""The day's level, which is the same for everyone."""

import hashlib
from contextlib import suppress
from datetime import date
from itertools import count

from bellcab.errors import InputError, quote
from bellcab.game.puzzles.level import Level, read_level
from bellcab.game.puzzles.paint import DAILY_RUNS, PaintPuzzle
from bellcab.game.saved import Attempt

FIRST_DAY = date(2026, 1, 1)
ROWS, COLUMNS = 5, 6
SIGNS = ["~"] * 7 + ["#"] * 3 + ["-10"] * 3 + ["."] * 7  # in twentieths
TEMPLATE = """
title = "Daily {name}"
brief = "Get the cabs to the 10, and keep them out of the pits. You have six runs."
idea = "Everyone has this same map today. There is a new one tomorrow."
gamma = 0.97
map = "{drawn}"
"""


def parse_day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"date must be a day as YYYY-MM-DD, not {quote(text)}") from None


def daily_name(day: date) -> str:
    return f"#{(day - FIRST_DAY).days + 1}" if day >= FIRST_DAY else day.isoformat()


def daily_puzzle(day: date) -> PaintPuzzle:
    """The first of the day's maps that is neither obvious nor too long to work out."""
    for number in count():
        puzzle = PaintPuzzle(_candidate(day, number))
        with suppress(InputError):  # there is no way to the exit
            hard = puzzle.trial(puzzle.obvious).score < 70 and 3 <= puzzle.par <= 5
            worth_it = puzzle.problem.optimum.start_value > 2  # or it may be best to stay at home
            if hard and worth_it and puzzle.evaluations_from(puzzle.first_answer) <= DAILY_RUNS:
                break
    return puzzle


def share_line(day: str, attempt: Attempt) -> str:
    """Such as `bellcab #41 38→81→100 3/6`."""
    runs = len(attempt.scores) if attempt.won else "X"
    scores, hint = "→".join(map(str, attempt.scores)), " with a hint" * attempt.hinted
    return f"bellcab {daily_name(date.fromisoformat(day))} {scores} {runs}/{DAILY_RUNS}{hint}"


def _candidate(day: date, number: int) -> Level:
    # A hash, since no library promises that its random numbers will stay the same.
    stream = hashlib.shake_256(f"bellcab {day} {number}".encode()).digest(2 * (ROWS * COLUMNS + 2))
    *draws, start, goal = (int.from_bytes(stream[n : n + 2]) for n in range(0, len(stream), 2))
    cells = [SIGNS[draw % len(SIGNS)] for draw in draws]
    cells[start % ROWS * COLUMNS], cells[goal % ROWS * COLUMNS + COLUMNS - 1] = "S", "+10"
    drawn = " / ".join(" ".join(cells[n : n + COLUMNS]) for n in range(0, len(cells), COLUMNS))
    text = TEMPLATE.format(name=daily_name(day), drawn=drawn)
    return read_level(text, f"daily-{day}")._replace(day=day.isoformat())
