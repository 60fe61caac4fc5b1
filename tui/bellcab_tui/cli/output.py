"""Plain text on stdout, and progress and refusals on stderr."""

import os
import sys
import time
from typing import TextIO

from bellcab_tui.plain import in_ascii, printable

PATIENCE = 0.5  # seconds before progress is worth showing


class OutputError(Exception):
    """The result could not be printed."""


class Output:
    def __init__(self, ascii_only: bool) -> None:
        self.asked_for_ascii = ascii_only
        self._progress_due = time.monotonic() + PATIENCE
        self._progress_width = 0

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
        self.clear_progress()
        line = printable(f"bellcab: {message}") + "\n"
        plain = self.asked_for_ascii or not _is_unicode(sys.stderr)
        _write(sys.stderr, in_ascii(line) if plain else line)
        return 2

    def progress(self, doing: str) -> None:
        if time.monotonic() >= self._progress_due and sys.stderr and sys.stderr.isatty():
            self._progress_due = time.monotonic() + 0.1
            self._overwrite(f"{doing}...")

    def clear_progress(self) -> None:
        if self._progress_width:
            self._overwrite("")

    def _overwrite(self, text: str) -> None:
        _write(sys.stderr, f"\r{text:<{self._progress_width}}\r")
        self._progress_width = len(text)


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
