"""Plain text on stdout, and progress and refusals on stderr."""

import os
import sys
import time
from typing import Any, TextIO

from bellcab.showing.tables import printable
from bellcab_tui.wording.plain import in_ascii

PATIENCE = 0.5  # seconds before progress is worth showing


class OutputError(Exception):
    """The result could not be printed."""


class Output:
    def __init__(self, ascii_only: bool) -> None:
        self.asked_for_ascii = ascii_only
        self._progress_due = time.monotonic() + PATIENCE
        self._status: Any = None  # Rich's, which is imported only for work that takes long

    @property
    def ascii_only(self) -> bool:
        return self.asked_for_ascii or not _is_unicode(sys.stdout)

    def say(self, *lines: str) -> None:
        """A reader that has stopped reading is no error, and leaves the exit status as it is."""
        self.clear_progress()
        if sys.stdout is None:
            raise OutputError("cannot write the result: standard output is closed")
        text = "".join(f"{printable(line)}\n" for line in lines)
        error = _write(sys.stdout, in_ascii(text) if self.ascii_only else text)
        if error and not isinstance(error, BrokenPipeError):
            raise OutputError(f"cannot write the result: {error.strerror}")

    def refuse(self, message: str) -> int:
        self.warn(message)
        return 2

    def warn(self, message: str) -> None:
        self.clear_progress()
        line = printable(f"bellcab: {message}") + "\n"
        plain = self.asked_for_ascii or not _is_unicode(sys.stderr)
        _write(sys.stderr, in_ascii(line) if plain else line)

    def progress(self, doing: str) -> None:
        if self._status:
            self._status.update(doing)
        elif time.monotonic() >= self._progress_due and sys.stderr and sys.stderr.isatty():
            from rich.console import Console

            spinner = "line" if self.ascii_only else "dots"
            self._status = Console(stderr=True).status(doing, spinner=spinner)
            self._status.start()

    def clear_progress(self) -> None:
        if self._status:
            self._status.stop()
            self._status = None


def _write(stream: TextIO | None, text: str) -> OSError | None:
    """The error, if the text could not be written."""
    if stream is not None:
        try:
            stream.write(text)
            stream.flush()
        except OSError as error:
            # Python flushes again as it exits, and would complain of the same stream.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            return error
    return None


def _is_unicode(stream: TextIO | None) -> bool:
    return bool(stream and (stream.encoding or "").lower().startswith("utf"))
