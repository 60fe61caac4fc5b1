import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from bellcab import InputError
from bellcab.game.puzzles.level import campaign
from bellcab.game.puzzles.puzzle import puzzle_of
from bellcab.game.saved import (
    FORMAT,
    NO_PROGRESS,
    Attempt,
    Progress,
    Record,
    load_progress,
    save_progress,
)


def stars(name, earned):
    return Progress(FORMAT, {name: Record(earned, 33 * earned)})


def test_stars_are_never_lowered(progress_file):
    assert load_progress() == (NO_PROGRESS, "") and not progress_file.exists()
    for news in (stars("a", 3), stars("b", 1), stars("a", 1), Progress(FORMAT, lessons=("tour",))):
        save_progress(news)
    both = {"a": Record(3, 99), "b": Record(1, 33)}
    assert load_progress() == (Progress(FORMAT, both, lessons=("tour",)), "")


def test_copies_that_save_at_once_lose_nothing():
    with ProcessPoolExecutor(3, get_context("spawn")) as pool:
        list(pool.map(save_progress, [stars(str(n), 2) for n in range(150)]))
    assert len(load_progress()[0].puzzles) == 150


def test_another_copy_gives_a_daily_no_runs_back():
    for scores in ((10, 20, 30), (10,)):
        save_progress(Progress(FORMAT, dailies={"d": Record(0, 1, Attempt("", (), None, scores))}))
    assert load_progress()[0].dailies["d"].attempt.scores == (10, 20, 30)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xff\x00",
        b'{"format": 1, "puzz',
        b"[]",
        b'{"format": 1, "puzzles": {"a": {"stars": 9}}}',
        b'{"format": 1, "badges": []}',
        b"[" * 100_000,
    ],
    ids=range(7),
)
def test_a_damaged_file_is_kept_aside(progress_file, data):
    for _ in range(2):
        progress_file.write_bytes(data)
        assert "is damaged" in load_progress()[1] and progress_file.read_bytes() == data
        save_progress(stars("a", 1))
    assert [path.read_bytes() for path in progress_file.parent.glob("*damaged*")] == [data] * 2
    assert load_progress() == (stars("a", 1), "")


def test_a_newer_releases_file_is_left_alone(progress_file):
    progress_file.write_text(newer := '{"format": 2, "puzzles": []}')
    save_progress(stars("a", 2))
    progress, note = load_progress()
    assert progress == stars("a", 2) and "newer" in note and progress_file.read_text() == newer


def test_with_nowhere_to_write(progress_file, monkeypatch):
    progress_file.touch()
    monkeypatch.setenv("BELLCAB_DATA", str(progress_file / "below-a-file"))
    assert load_progress()[0] == NO_PROGRESS
    with pytest.raises(InputError, match="cannot write in"):
        save_progress(stars("a", 1))


def test_format_1_opens_whole(inputs, progress_file):
    shutil.copy(inputs / "progress-format-1.json", progress_file)
    progress, note = load_progress()
    assert (progress.puzzles["first-fare"].stars, progress.lessons, note) == (3, ("tour",), "")
    assert progress.dailies["2027-01-04"].attempt.scores == (0,)
    unfinished = progress.puzzles["thin-ice"].attempt
    assert puzzle_of(campaign()["thin-ice"]).attempt(unfinished).answer[5:9] == (1, 1, 1, 1)


def test_an_attempt_at_another_version_of_a_level_is_not_used():
    puzzle = puzzle_of(campaign()["thin-ice"])
    fresh = puzzle.attempt()
    for stale in (Attempt("other", fresh.answer, None, (5,)), Attempt(fresh.level, (9,) * 15)):
        assert puzzle.attempt(stale) == fresh
