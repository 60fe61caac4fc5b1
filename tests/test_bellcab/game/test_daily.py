from datetime import date, timedelta
from hashlib import sha256

import numpy as np
import pytest

from bellcab.game.puzzles.daily import daily_puzzle, share_line
from bellcab.game.saved import Attempt
from bellcab.showing.numbers import apart

# A date's map must never change. These are of 2027, a quarter each.
DIGESTS = ["1bf51230", "e2659d2e", "04fa9258", "74fa6b7d"]


def runs_to_win(puzzle, answer):
    """By taking the arrow with the largest number on the screen, if it is larger than one's own."""
    for runs in range(1, 20):
        if (trial := puzzle.trial(answer)).score == 100:
            return runs
        q, answer = trial.q, list(answer)
        for state in np.flatnonzero(puzzle.paintable):
            shown = [float(text) for text in apart(q[:, state].tolist())]
            if answer[state] < 0 or shown[answer[state]] < max(shown):
                answer[state] = shown.index(max(shown))
        answer = tuple(answer)
    return None


@pytest.mark.parametrize("quarter", range(4))
def test_a_year_of_dailies_is_fair_and_fixed(quarter):
    days = [date(2027, 1, 1) + timedelta(n) for n in range(92 * quarter, 92 * quarter + 92)]
    puzzles = [daily_puzzle(day) for day in days]
    for puzzle in puzzles:
        assert (puzzle.layout.columns, puzzle.layout.rows) == (6, 5)
        assert puzzle.trial(puzzle.obvious).score < 70 and 3 <= puzzle.par <= 5
        assert runs_to_win(puzzle, puzzle.obvious) <= 6 >= runs_to_win(puzzle, puzzle.first_answer)
    drawn = [" ".join(np.array(p.layout.tile_map.signs)[p.layout.tiles].flat) for p in puzzles]
    assert (
        len(set(drawn)) == len(days)
        and sha256("/".join(drawn).encode()).hexdigest()[:8] == DIGESTS[quarter]
    )


def test_the_line_to_share():
    assert (
        share_line("2026-02-10", Attempt("", (), (), (38, 81, 100))) == "bellcab #41 38→81→100 3/6"
    )
    lost = Attempt("", (), (), (1, 2, 3, 4, 5, 6), hinted=True)
    assert share_line("1999-01-01", lost) == "bellcab 1999-01-01 1→2→3→4→5→6 X/6 with a hint"
