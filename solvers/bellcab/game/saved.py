"""Progress: stars, unfinished attempts, dailies and finished lessons, in one JSON file."""

import os
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, structs

from bellcab.errors import InputError
from bellcab.files.writing import write_as_new, write_atomically
from bellcab.text import read_bytes

FORMAT = 1
LARGEST_FILE = 50_000_000  # bytes; a daily a day for a century is a fifth of that
PATIENCE = 5  # seconds to wait while another copy is saving

Answer = tuple[int, ...]  # an arrow a state, an edit a cell, or a mark on a dial; −1 is none
Score = Annotated[int, Meta(ge=0, le=100)]


class Attempt(Struct, frozen=True, forbid_unknown_fields=True):
    level: str  # its fingerprint: an answer means nothing in a level that has since changed
    answer: Answer
    last_run: Answer | None = None
    scores: tuple[Score, ...] = ()  # one a run
    hinted: bool = False

    @property
    def won(self) -> bool:
        return 100 in self.scores


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    stars: Annotated[int, Meta(ge=0, le=3)] = 0
    best: Score | None = None
    attempt: Attempt | None = None


class Progress(Struct, frozen=True, forbid_unknown_fields=True):
    format: int
    puzzles: dict[str, Record] = {}  # by the level's name
    dailies: dict[str, Record] = {}  # by date
    lessons: tuple[str, ...] = ()

    def plus(self, news: "Progress") -> "Progress":
        """The best of both. Of two attempts the newer counts, but a daily's runs stay spent."""

        def better(old: Record, new: Record, keep_runs: bool) -> Record:
            best = max((r.best for r in (old, new) if r.best is not None), default=None)
            ahead = keep_runs and _runs(old) > _runs(new)
            return Record(max(old.stars, new.stars), best, (old if ahead else new).attempt)

        def merged(
            old: dict[str, Record], new: dict[str, Record], daily: bool
        ) -> dict[str, Record]:
            return old | {key: better(old.get(key, Record()), new[key], daily) for key in new}

        return structs.replace(
            self,
            puzzles=merged(self.puzzles, news.puzzles, daily=False),
            dailies=merged(self.dailies, news.dailies, daily=True),
            lessons=tuple(dict.fromkeys(self.lessons + news.lessons)),
        )


NO_PROGRESS = Progress(FORMAT)


def _runs(record: Record) -> int:
    return len(record.attempt.scores) if record.attempt else 0


class _Heading(Struct):
    format: int


def progress_path() -> Path:
    import platformdirs

    folder = os.environ.get("BELLCAB_DATA") or platformdirs.user_data_path("bellcab", False)
    return Path(folder) / "progress.json"


def load_progress() -> tuple[Progress, str]:
    """What has been saved, and a line for the player if anything is amiss. Nothing is written."""
    try:
        path, progress = _find()
    except InputError as error:
        return NO_PROGRESS, f"Progress is not loaded: {error}."
    if progress is None:
        return NO_PROGRESS, f"{path} is damaged. It is kept aside, and progress starts afresh."
    note = (
        f"{progress_path()} is from a newer bellcab. It is left alone: this one uses {path.name}."
    )
    return progress, note * (path != progress_path())


def save_progress(news: Progress) -> Progress:
    """Add to what is in the file by now, which another copy may have written. Returns the sum."""
    import filelock

    lock = progress_path().with_suffix(".lock")
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(lock, timeout=PATIENCE):
            path, saved = _find()
            if saved is None:
                write_as_new(path.with_name("progress-damaged.json"), path.replace)
            total = (saved or NO_PROGRESS).plus(news)
            write_atomically(path, lambda file: file.write(msgspec.json.encode(total)))
    except OSError as error:  # which a time-out is too
        reason = error.strerror or "another copy holds it"
        raise InputError(f"cannot write in {lock.parent}: {reason}") from None
    return total


def _find() -> tuple[Path, Progress | None]:
    """The file that this release may write, and what it holds; None if it is damaged."""
    first = progress_path()
    for path in (first, first.with_name(f"progress-format-{FORMAT}.json")):
        if not os.path.lexists(path):
            return path, NO_PROGRESS
        data = read_bytes(path, LARGEST_FILE)
        try:
            if msgspec.json.decode(data, type=_Heading).format <= FORMAT:
                return path, msgspec.json.decode(data, type=Progress)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return path, None
    return path, None
