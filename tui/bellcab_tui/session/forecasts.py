"""How well a policy really does. It is worked out once a policy, and never holds up the run."""

import zlib
from contextlib import suppress

from bellcab.errors import InputError
from bellcab.exact.evaluation import Prospects, prospects
from bellcab.mdp.policy import Deterministic, Policy
from bellcab.worlds.world import World
from bellcab_tui.session.worker import Host, Worker

QUICK_UP_TO = 1_000_000  # states times steps to look ahead
RANDOM_UP_TO = 100_000  # states; past that its grade takes many seconds, to say very little
REMEMBERED = 4096
GRADING = "grading the policy…"


class Forecaster:
    def __init__(self, host: Host, world: World) -> None:
        self.world = world
        self.worker = Worker(host)
        self._known: dict[int, Prospects] = {}
        self._failed: dict[int, str] = {}  # why a policy has no grade
        self._wanted: Policy | None = None
        self._wanted_mark = 0

    @property
    def result(self) -> Prospects | str:
        """For the policy that was last requested; or why there is none."""
        if self._wanted is not None and not worth_forecasting(self._wanted):
            return "the random policy is not graded"
        return self._known.get(self._wanted_mark) or self._failed.get(self._wanted_mark, GRADING)

    def request(self, policy: Policy) -> None:
        if policy is not self._wanted:
            self._wanted, self._wanted_mark = policy, _mark(policy)
            self._catch_up()

    def forecast_if_quick(self, policy: Policy) -> None:
        """For a worker that is making a frame, so that the grade is there when it is shown."""
        if self.world.model.n_states * (self.world.time_limit or 200) <= QUICK_UP_TO:
            with suppress(InputError, MemoryError):  # `request` will try again, and say why
                self.forecast(policy)

    def _catch_up(self, _: object = None) -> None:
        policy, mark = self._wanted, self._wanted_mark

        def failed(message: str) -> None:
            self._failed[mark] = f"no grade: {message}"
            self._catch_up()

        if policy is not None and self.result == GRADING and not self.worker.pending:
            self.worker.submit(lambda: self.forecast(policy), self._catch_up, failed)

    def forecast(self, policy: Policy) -> Prospects:
        """For any worker: it may take long, but not twice for one policy."""
        if (known := self._known.get(mark := _mark(policy))) is None:
            if len(self._known) >= REMEMBERED:
                self._known.clear()
            known = self._known[mark] = prospects(self.world.model, policy, self.world.time_limit)
        return known


def worth_forecasting(policy: Policy) -> bool:
    return isinstance(policy, Deterministic) or len(policy.array) <= RANDOM_UP_TO


def _mark(policy: Policy) -> int:
    if 0 in policy.array.strides:  # the uniform policy, which takes no memory
        return -1
    data = policy.array.tobytes()
    return zlib.crc32(data) << 32 | zlib.adler32(data)
