"""Where on each dial the optimal policy changes. It is worked out while nothing else is."""

import time
from functools import partial

from bellcab.exact.breakpoints import stretches
from bellcab.exact.optimum import Optimum
from bellcab.runs.dials import Dial, optimum_with
from bellcab_tui.session.session import Session
from bellcab_tui.session.worker import Host, Worker
from bellcab_tui.session.workshop import Workshop

UP_TO = 5_000  # states
PRECISION = 1 / 100  # of a slider's length
REST = 0.15  # seconds to wait for the next turn or edit, which would only be slowed down


class Ticks:
    def __init__(self, host: Host) -> None:
        self.host, self.worker = host, Worker(host)
        self._known: dict[Dial, tuple[object, tuple[float, ...]]] = {}
        self._wanted: object = None

    def of(self, session: Session, workshop: Workshop) -> dict[Dial, tuple[float, ...]]:
        """Positions from 0 to 1, for the dials whose ticks are known. It starts on another's."""
        if not workshop.dial_used or session.world.model.n_states > UP_TO:
            return {}
        readings = {dial: workshop.reading(dial) for dial in workshop.dials}
        found, missing = {}, None
        for dial in dict.fromkeys((workshop.picked, *workshop.dials)):
            # A dial's ticks depend on everything but its own reading.
            key = (workshop, workshop.wish.draft, readings | {dial: None})
            if dial in self._known and self._known[dial][0] == key:
                found[dial] = self._known[dial][1]
            else:
                missing = missing or (dial, key)
        if workshop.wish is not workshop.shown:
            missing = None
        if missing != self._wanted:
            self._wanted = missing
            self.worker.cancel()
            if missing:
                self._find(session, *missing)
        return found

    def forget(self) -> None:
        self._known.clear()
        self._wanted = None
        self.worker.cancel()

    def _find(self, session: Session, dial: Dial, key: object) -> None:
        def optimum_at(position: float) -> Optimum:
            self.host.give_way()
            reading = dial.reading_at(position)
            return optimum_with(session.world, session.problem.gamma, dial.label, reading)

        def job() -> tuple[object, tuple[float, ...]]:
            time.sleep(REST)
            notches = [dial.position(notch) for notch in dial.notches]
            return key, tuple(end for end, _ in stretches(optimum_at, notches, PRECISION))[:-1]

        keep = partial(self._known.__setitem__, dial)
        self.worker.submit(job, keep, lambda _: keep((key, ())))
