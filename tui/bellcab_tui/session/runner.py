"""Something that runs, pauses and has a speed, and shows itself through immutable frames."""

from collections.abc import Callable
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


class Framer(Generic[F]):
    """Its state belongs to the worker thread. The UI thread reads `frame` and nothing else."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.worker = Worker(host)
        self.frame: F | None = None
        self._prepared = False

    def do(self, job: Callable[[], object], then: Callable[[], None] = lambda: None) -> None:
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

        self.worker.submit(framed, arrived, self._failed, lambda: (self._interim_frame(), False))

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


class Runner(Framer[F]):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.running = False
        self.speed = PACED
        self._timer: Alarm | None = None

    @property
    def active(self) -> bool:
        """Running, or in the middle of a long job that the user can stop."""
        return self.running or (self._prepared and bool(self.worker.doing))

    def toggle(self) -> None:
        if self.active:
            self.interrupt()
        else:
            self.play()

    def play(self) -> None:
        if not self.running:
            self.running = True
            self._beat()

    def resume(self) -> None:
        """Run, but show the present moment for a beat first."""
        if not self.running:
            self.running = True
            self.do(lambda: None, then=self._await_next_beat)

    def pause(self) -> None:
        if self.running:
            self.interrupt()

    def interrupt(self) -> None:
        """Stop running, and give up any work that is under way."""
        self.cancel()
        self.do(lambda: None)

    def cancel(self) -> None:
        super().cancel()
        self.running = False
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def by_hand(self, job: Callable[[], object]) -> None:
        self.pause()
        self.do(job)

    def change_speed(self, notches: int) -> None:
        was = self.speed
        self.speed = SPEEDS[min(max(SPEEDS.index(was) + notches, 0), len(SPEEDS) - 1)]
        if self.running and self.speed != was and not was.seconds:
            self.cancel()  # an unthrottled run is one long job
            self.play()

    def _beat(self) -> None:
        speed = self.speed
        self.do(lambda: self._advance(speed), then=self._await_next_beat)

    def _await_next_beat(self) -> None:
        dwell = None if self.frame is None else self._dwell(self.frame)
        if dwell is None:
            self.running = False
        elif self.running:

            def ring() -> None:
                if self._timer is timer:  # it may have been on its way when it was cancelled
                    self._beat()

            self._timer = timer = self.host.later(dwell * self.speed.seconds, ring)

    def _failed(self, message: str) -> None:
        self.running = False
        super()._failed(message)

    def _advance(self, speed: Speed) -> None:
        """Go on to the next thing worth showing; unthrottled, go on until the end."""
        raise NotImplementedError

    def _dwell(self, frame: F) -> float | None:
        """For how many beats to stay on this frame; None if it is the last."""
        raise NotImplementedError
