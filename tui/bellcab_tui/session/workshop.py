"""Edits to the map and turns of the dials. Each makes a new session, whose run goes on."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from msgspec import structs

from bellcab.errors import InputError
from bellcab.runs.dials import Dial, dials_of
from bellcab.runs.resuming import resumed
from bellcab.runs.scenario import problem_for
from bellcab.worlds.drafts import Draft, draft_of
from bellcab.worlds.variations import former_states, with_map, with_options, world_text
from bellcab.worlds.world import World
from bellcab_tui.session.session import Handover, Session
from bellcab_tui.session.setup import Setup
from bellcab_tui.session.worker import Host, Worker

AT_ONCE_UP_TO = 5_000  # states; a larger world is shown before it is solved
UNDO_BUDGET = 200_000_000  # bytes


class Owner(Host, Protocol):
    session: Session

    def switch_to(self, session: Session) -> None: ...


class Wish(NamedTuple):
    """The world that the user has asked for, which the screen may not show yet."""

    draft: Draft | None  # None if the world has no map that can be edited
    options: Mapping[str, Any]  # where they differ from those that it was opened with
    gamma: float | None  # None: the world's


class Workshop:
    """It lasts for as long as one world is open, with all the edits that are made to it."""

    def __init__(self, owner: Owner, worker: Worker, world: World, gamma: float | None) -> None:
        self.owner, self.worker, self.opened = owner, worker, world
        self.dials = dials_of(world)
        self.picked = self.dials[0]
        self.dial_used = False  # a dial has been picked or turned
        self.wish = self.shown = Wish(draft_of(world), {}, gamma)
        self.saved_as: Path | None = None
        self._first = self._saved = self.wish.draft
        self._undone: list[Draft] = []
        self._done: list[Draft] = []
        self._building = False
        self._waiting: Callable[[], object] | None = None

    @property
    def draft(self) -> Draft:
        if self.wish.draft is None:
            raise InputError("only Taxi maps, lakes and grids can be edited: w chooses a world")
        return self.wish.draft

    @property
    def edited(self) -> bool:
        return self.wish.draft is not self._first

    @property
    def unsaved(self) -> bool:
        return self.edited and self.wish.draft is not self._saved

    def edit(self, draft: Draft, same_stroke: bool = False) -> None:
        """One undo takes back all the edits of a stroke."""
        if draft is not self.draft:
            self._done += [] if same_stroke else [self.draft]
            del self._done[: -max(1, UNDO_BUDGET // draft.cells.nbytes)]
            self._undone.clear()
            self._ask_for(self.wish._replace(draft=draft))

    def undo(self) -> None:
        self._take(self._done, self._undone, "undo")

    def redo(self) -> None:
        self._take(self._undone, self._done, "redo")

    def reading(self, dial: Dial) -> float:
        return dial.reading(self._options, self._gamma)

    def pick(self, direction: int) -> None:
        self.picked = self.dials[(self.dials.index(self.picked) + direction) % len(self.dials)]
        self.dial_used = True

    def turn(self, direction: int) -> None:
        """To the next notch. The reading that the world opened with is one."""
        first = self.picked.reading(self.opened.options, self.opened.gamma)
        dial = self.picked._replace(notches=tuple(sorted({*self.picked.notches, first})))
        self.set_dial(self.picked, dial.turned(self.reading(dial), direction))

    def set_dial(self, dial: Dial, reading: float) -> None:
        self.picked, self.dial_used = dial, True
        if reading == self.reading(dial):
            return
        if dial.name == "gamma":
            self._ask_for(self.wish._replace(gamma=reading))
        else:
            self._ask_for(
                self.wish._replace(options={**self.wish.options, **dial.setting(reading)})
            )

    def adopt(self, world: World, gamma: float | None) -> None:
        """A dialog has given the same map other options or settings."""
        options = {k: v for k, v in world.options.items() if v != self.opened.options.get(k)}
        self.wish = self.shown = Wish(self.shown.draft, options, gamma)

    def when_shown(self, callback: Callable[[], object]) -> None:
        """For what must start from the latest world, and not from one that is being replaced."""
        self._waiting = callback
        self.rebuild()

    def interrupt(self) -> None:
        """Give up the world that is being built. `rebuild` starts on it again."""
        self.worker.cancel()
        self._building = False

    def save(
        self,
        saver: Worker,
        saved: Callable[[Path], object],
        failed: Callable[[str], None] | None,
        as_level: Callable[[str], str] | None = None,
    ) -> None:
        """As a TOML world, or as the level that `as_level` makes of one."""
        from bellcab.files.saving import save_map_as_new

        draft, gamma, options = self.draft, self._gamma, self._options

        def write() -> Path:
            text, ending = world_text(draft, options, gamma), "level" if as_level else "edited"
            return save_map_as_new(
                Path(), self.opened, as_level(text) if as_level else text, ending
            )

        def done(path: Path) -> None:
            self._saved, self.saved_as = draft, None if as_level else path
            saved(path)

        saver.submit(write, done, failed)

    def rebuild(self) -> None:
        """Build what is wished for. Of the wishes that come meanwhile, only the last is built."""
        if self.wish is self.shown:
            waiting, self._waiting = self._waiting, None
            if waiting:
                waiting()
            return
        if self.worker.doing:  # it is slow, and already out of date
            self.interrupt()
        if self._building:
            return
        wish, shown, old = self.wish, self.shown, self.owner.session

        def arrived(session: Session) -> None:
            self._building, self.shown = False, wish
            self.owner.switch_to(session)
            self.rebuild()

        def failed(message: str) -> None:
            self._building = False
            self.wish = shown if self.wish is wish else self.wish
            self.owner.complain(message)
            self.rebuild()

        self._building = True
        self.worker.submit(lambda: self._session_for(wish, shown, old), arrived, failed)

    @property
    def _options(self) -> dict[str, Any]:
        return {**self.opened.options, **self.wish.options}

    @property
    def _gamma(self) -> float:
        return self.opened.gamma if self.wish.gamma is None else self.wish.gamma

    def _take(self, source: list[Draft], target: list[Draft], verb: str) -> None:
        if not source:
            raise InputError(f"there is nothing to {verb}")
        target.append(self.draft)
        self._ask_for(self.wish._replace(draft=source.pop()))

    def _ask_for(self, wish: Wish) -> None:
        self.wish = wish
        self.rebuild()

    def _session_for(self, wish: Wish, shown: Wish, old: Session) -> Session:
        if wish[:2] == shown[:2]:
            world = old.world
        elif wish.draft and wish.draft is not self._first:
            world = with_map(self.opened, wish.draft, wish.options)
        else:
            world = with_options(self.opened, wish.options)
        world = replace(world, notes=()) if world.notes else world
        problem = problem_for(world, structs.replace(old.settings, gamma=wish.gamma))
        former = former_states(old.world, shown.draft, world, wish.draft)
        start = resumed(problem, old.solving.frame.snapshot, former)
        handover, small = Handover(start, start.pi, former), len(former) <= AT_ONCE_UP_TO
        if small and not problem.settings.stepwise:  # grading the old policy would be for nothing
            answer = next(problem.method.steps(problem, start))
            handover = handover._replace(start=answer.but(index=0))
        session = Session(self.owner, Setup(world, problem), old.playing.score, handover)
        if small:
            session.solving.prepare_first_frame()
        return session
