"""Slow work, off the UI thread: in order, with progress, and cancellable."""

import threading
import time
from collections.abc import Callable
from functools import partial
from queue import Queue
from typing import Any, Protocol, TypeVar

from bellcab.errors import InputError
from bellcab.progress import listening

T = TypeVar("T")

REPORT_EVERY = 0.08  # seconds; more often would flood the UI's queue, and keys would wait


class Alarm(Protocol):
    def cancel(self) -> None: ...


class Host(Protocol):
    """What the session needs from the app."""

    def post(self, callback: Callable[[], None]) -> None:
        """Run this on the UI thread. It may be called from any thread."""

    def later(self, seconds: float, callback: Callable[[], None]) -> Alarm: ...

    def repaint(self) -> None: ...

    def give_way(self) -> None:
        """Hold up the calling worker while the UI thread has something to paint."""

    def complain(self, message: str) -> None: ...


class Cancelled(BaseException):
    """Raised inside a job, from one of the library's ticks."""


class Worker:
    """One thread, started by the first job. It is a daemon, so quitting never waits for it."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.pending = 0  # jobs whose results have not yet come back to the UI thread
        self.doing = ""  # set once a job has taken more than a moment
        self._jobs: Queue[Callable[[], None] | None] = Queue()
        self._thread: threading.Thread | None = None
        self._generation = 0  # cancelling starts a new one
        self._report_due = 0.0

    def submit(
        self,
        job: Callable[[], T],
        done: Callable[[T], None],
        failed: Callable[[str], None] | None = None,
        meanwhile: Callable[[], T | None] | None = None,
        wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        """`done` gets the result; while the job runs it also gets what `meanwhile` has to show.

        This job alone is cancelled once `wanted` says no.
        """
        self.pending += 1
        generation = self._generation

        def live() -> bool:
            return generation == self._generation and wanted()

        run = partial(self._run, live, job, done, failed or self.host.complain, meanwhile)
        self._jobs.put(run)
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, name="bellcab", daemon=True)
            self._thread.start()

    def cancel(self) -> None:
        """Nothing that was submitted before now will be heard from again."""
        self._generation += 1
        self.doing = ""

    def retire(self, tidy_up: Callable[[], None] = lambda: None) -> None:
        """Cancel, and end the thread. scipy frees an LU only on the thread that made it."""
        self.cancel()
        if self._thread:
            self._jobs.put(tidy_up)
            self._jobs.put(None)

    def join(self) -> None:
        """Wait for the jobs that have been submitted."""
        self._jobs.join()

    def _serve(self) -> None:
        while run := self._jobs.get():
            run()
            del run  # or an idle thread would keep the last job's results alive
            self._jobs.task_done()
        self._jobs.task_done()

    def _run(
        self,
        live: Callable[[], bool],
        job: Callable[[], Any],
        done: Callable[[Any], None],
        failed: Callable[[str], None],
        meanwhile: Callable[[], Any] | None,
    ) -> None:
        def listen(doing: str) -> None:
            if not live():
                raise Cancelled
            if self.doing:
                self.host.give_way()
            if time.monotonic() > self._report_due:
                self._report_due = float("inf")  # until the UI has taken this report
                self.host.post(partial(self._report, live, doing, done, meanwhile and meanwhile()))

        self._report_due = time.monotonic() + REPORT_EVERY
        outcome: Callable[[], None] | None = None
        try:
            with listening(listen):
                listen("")
                outcome = partial(done, job())
        except Cancelled:
            pass
        except InputError as error:
            outcome = partial(failed, str(error))
        except MemoryError:
            outcome = partial(failed, "out of memory: try a smaller world")
        except Exception as error:
            outcome = partial(_raise, error)
        self.host.post(partial(self._finish, live, outcome))

    def _report(
        self, live: Callable[[], bool], doing: str, done: Callable[[Any], None], interim: Any
    ) -> None:
        self._report_due = time.monotonic() + REPORT_EVERY
        if live():
            self.doing = doing
            if interim is not None:
                done(interim)
            self.host.repaint()

    def _finish(self, live: Callable[[], bool], outcome: Callable[[], None] | None) -> None:
        self.pending -= 1
        self.doing = ""
        if live() and outcome:
            outcome()
            self.host.repaint()


def _raise(error: Exception) -> None:
    raise error
