"""Plain text on stdout, and progress and refusals on stderr."""

import sys
import time
from typing import TextIO

from bellcab_tui.plain import in_ascii, printable

PATIENCE = 0.5  # seconds before progress is worth showing


class Output:
    def __init__(self, ascii_only: bool) -> None:
        self.asked_for_ascii = ascii_only
        self._progress_due = time.monotonic() + PATIENCE
        self._progress_width = 0

    @property
    def ascii_only(self) -> bool:
        return self.asked_for_ascii or not _is_unicode(sys.stdout)

    def say(self, *lines: str) -> None:
        self.clear_progress()
        for line in map(printable, lines):
            print(in_ascii(line) if self.ascii_only else line)

    def refuse(self, message: str) -> int:
        self.clear_progress()
        line = printable(f"bellcab: {message}")
        plain = self.asked_for_ascii or not _is_unicode(sys.stderr)
        print(in_ascii(line) if plain else line, file=sys.stderr)
        return 2

    def progress(self, doing: str) -> None:
        if time.monotonic() >= self._progress_due and sys.stderr.isatty():
            self._progress_due = time.monotonic() + 0.1
            self._overwrite(f"{doing}...")

    def clear_progress(self) -> None:
        if self._progress_width:
            self._overwrite("")

    def _overwrite(self, text: str) -> None:
        print(f"\r{text:<{self._progress_width}}\r", end="", file=sys.stderr, flush=True)
        self._progress_width = len(text)


def _is_unicode(stream: TextIO) -> bool:
    return (stream.encoding or "").lower().startswith("utf")
