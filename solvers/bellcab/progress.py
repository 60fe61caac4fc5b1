"""How long work reports that it is alive, and how it is cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def tick(doing: str) -> None:
    """Tell the listener, if there is one, what is going on. It cancels the work by raising."""
    if listener := _listener.get():
        listener(doing)


@contextmanager
def listening(listener: Callable[[str], None]) -> Iterator[None]:
    """Send this thread's ticks to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
