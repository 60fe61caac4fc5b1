"""Running the app in a real terminal."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from bellcab.game.lessons import Lesson
from bellcab_tui.cli.output import Output, OutputError
from bellcab_tui.session.setup import Setup
from bellcab_tui.ui.app import BellcabApp

if TYPE_CHECKING:
    from bellcab.game.puzzles.puzzle import Puzzle


def launch(
    setup: Setup, lesson: Lesson | None, ascii_only: bool, puzzle: "Puzzle | None"
) -> NoReturn:
    # A key passes through three threads. Each would wait out a busy worker's turn, 5 ms as a rule.
    sys.setswitchinterval(0.0005)
    gc.freeze()  # no collection in mid-frame need walk through the imported modules
    gc.enable()
    app = BellcabApp(setup, lesson, ascii_only, puzzle)

    def stop(number: int, _: object) -> None:
        """Quit as `q` does, so that the terminal is restored and a save is finished."""
        app.post(lambda: app.quit_unasked(128 + number))

    for name in ("SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), stop)
    app.run()
    with suppress(OSError, OutputError):  # the terminal may be gone
        again = app.opens_saved and f"To open your map again: {app.opens_saved}"
        Output(ascii_only).say(
            *filter(None, (again, app.playthrough.share_line if app.playthrough else ""))
        )
        sys.stdout.flush()
        sys.stderr.flush()
    # A worker may be deep in scipy, which does not take kindly to the interpreter closing down.
    os._exit(app.return_code or 0)
