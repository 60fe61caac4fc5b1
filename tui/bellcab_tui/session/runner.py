"""Something that runs, pauses and has a speed, and shows itself through immutable frames."""

from collections.abc import Callable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from bellcab_tui.session.worker import Alarm, Host, Worker

F = TypeVar("F")


class Speed(NamedTuple):
    name: str
    seconds: float  # between one frame and the next
    thinned: bool = True  # whether the dull stretches of a run are skipped


SPEEDS = (
    Speed("1 step/s", 1.0, thinned=False),
    Speed("2 steps/s", 0.5, thinned=False),
    Speed("paced", 0.3),
    Speed("fast", 0.1),
    Speed("faster", 0.03),
    Speed("unthrottled", 0.0),
)
PACED = SPEEDS[2]


class FrameSource(Generic[F]):
    """Its state belongs to the worker thread. The UI thread reads `frame` and nothing else."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.worker = Worker(host)
        self.frame: F | None = None
        self._prepared = False

    def do(
        self,
        job: Callable[[], object],
        then: Callable[[], None] = lambda: None,
        wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        """Run a job after those already asked for, and show the result."""

        def framed() -> tuple[F | None, bool]:
            self._prepare()
            self._prepared = True
            job()
            return self._make_frame(), True

        def arrived(result: tuple[F | None, bool]) -> None:
            frame, finished = result
            if frame is not None:
                self.frame = frame
                self._shown(frame)
            if finished:
                then()

        self.worker.submit(
            framed, arrived, self._failed, lambda: (self._interim_frame(), False), wanted
        )

    def cancel(self) -> None:
        self.worker.cancel()

    def close(self) -> None:
        self.cancel()
        self.worker.retire(self._release)

    def _release(self) -> None:
        """The worker's last job."""

    def _prepare(self) -> None:
        """Whatever must be ready before any job. It may be cancelled, and is then run again."""

    def _make_frame(self) -> F | None:
        raise NotImplementedError

    def _interim_frame(self) -> F | None:
        """What to show in the middle of a long job."""
        return None

    def _shown(self, frame: F) -> None:
        """Called on the UI thread with each new frame."""

    def _failed(self, message: str) -> None:
        self.host.complain(message)


class Runner(FrameSource[F]):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.running = False
        self.speed = PACED
        self._timer: Alarm | None = None
        self._finishing = -1  # the run in which `run_to_end` was last called
        self._run = 0  # each pause ends one, and with it that run's steps but no other job

    @property
    def active(self) -> bool:
        """Running, or in the middle of a long job that the user can stop."""
        return self.running or (self._prepared and bool(self.worker.doing))

    def toggle(self) -> None:
        if self.active:
            self.halt()
        else:
            self.play()

    def play(self) -> None:
        if not self.running:
            self.running = True
            self._next_step(self._run)

    def resume(self) -> None:
        """Run, but show the present moment for a beat first."""
        if not self.running:
            self.running = True
            self._in_run(self._run, lambda: None)

    def pause(self) -> None:
        if self.running or (self._finishing == self._run and self.active):
            self._end_run()
            self.do(lambda: None)

    def halt(self) -> None:
        """Pause, or give up the long job that is under way."""
        if self.active and not self.running:
            self.cancel()
            self.do(lambda: None)
        self.pause()

    def cancel(self) -> None:
        super().cancel()
        self._end_run()

    def by_hand(self, job: Callable[[], object]) -> None:
        self.pause()
        self.do(job)

    def run_to_end(self, job: Callable[[], object]) -> None:
        """A job that may have no end in sight. Once it is seen to be long, a step ends it."""
        self.pause()
        run_id = self._finishing = self._run
        self.do(job, wanted=lambda: run_id == self._run)

    def change_speed(self, notches: int) -> None:
        was = self.speed
        self.speed = SPEEDS[min(max(SPEEDS.index(was) + notches, 0), len(SPEEDS) - 1)]
        if self.running and self.speed != was and not was.seconds:
            self._end_run()  # an unthrottled run is one long beat
            self.play()

    def _end_run(self) -> None:
        self.running = False
        self._run += 1
        if self._timer:
            self._timer.cancel()

    def _next_step(self, run_id: int) -> None:
        self._in_run(run_id, partial(self._advance, self.speed))

    def _in_run(self, run_id: int, job: Callable[[], None]) -> None:
        def await_next_next_step() -> None:
            dwell = None if self.frame is None else self._dwell(self.frame)
            if dwell is None:
                self.running = False
            else:
                seconds = dwell * self.speed.seconds
                self._timer = self.host.later(seconds, partial(self._next_step, run_id))

        self.do(job, await_next_next_step, wanted=lambda: run_id == self._run)

    def _failed(self, message: str) -> None:
        self.running = False
        super()._failed(message)

    def _advance(self, speed: Speed) -> None:
        """Go on to the next thing worth showing; unthrottled, go on until the end."""
        raise NotImplementedError

    def _dwell(self, frame: F) -> float | None:
        """For how many beats to stay on this frame; None if it is the last."""
        raise NotImplementedError
