"""Solve: watch the values converge, and look into any of them."""

from itertools import takewhile
from typing import ClassVar

import numpy as np
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.reactive import var

from bellcab.errors import InputError
from bellcab.game.questions import Ask, Question
from bellcab.solving.experience import Experience
from bellcab.solving.explain import Backup, likeliest_route
from bellcab.solving.snapshot import Snapshot, Step
from bellcab_tui.session.answering import Answering
from bellcab_tui.session.cursor import Cursor
from bellcab_tui.session.session import Session
from bellcab_tui.session.solving import Frame
from bellcab_tui.ui.drawing.board import Picked
from bellcab_tui.ui.keys import DIALS, LOOKING, RUNNING, arrows, key
from bellcab_tui.ui.tabs.dialled import DialledTab
from bellcab_tui.ui.tabs.tab import Hint
from bellcab_tui.ui.widgets.atlas import Atlas
from bellcab_tui.ui.widgets.inspector import Inspector
from bellcab_tui.ui.widgets.scene import Journey
from bellcab_tui.wording.narration import Status, narrate
from bellcab_tui.wording.questions import prompt, verdict

TRAIL = 30  # of a learner's steps: it wanders, and more would be a scribble
PAGE = 10  # rows of the table, or cells of a board


class SolveTab(DialledTab):
    TITLE = "Solve"
    BINDINGS: ClassVar[list[BindingType]] = [
        *RUNNING,
        key(".", "step(1)", "One step forward: a sweep or an improvement"),
        key(",", "step(-1)", "One step back"),
        key("]", "step_round(1)", "On to the next improvement"),
        key("[", "step_round(-1)", "Back to the previous improvement"),
        key("end", "finish", "Finish: to convergence at full speed"),
        key("home", "restart", "Back to the start"),
        key("e", "take('EVALUATE')", "Evaluate: one sweep, by hand"),
        key("i", "take('IMPROVE')", "Improve the policy, by hand"),
        key("b", "take('BACK_UP_ONE')", "Back up one state"),
        *arrows("move", "Move the cursor"),
        key("pageup", f"move(-{PAGE}, 0)", "Ten rows up"),
        key("pagedown", f"move({PAGE}, 0)", "Ten rows down"),
        key("p", "shift_slice(1, 0)", "Next passenger place"),
        key("d", "shift_slice(0, 1)", "Next destination"),
        key("enter", "follow_best", "Follow the best action to its next state"),
        key("g", "ask_for_state", "Go to a state by number"),
        key("a", "view('atlas')", "Atlas of all slices"),
        key("f", "view('table')", "All states as a flat table"),
        key("x", "view('backup')", "Expand the inspector: every outcome, more digits"),
        key("v", "overlay('q')", "Show Q in place of V"),
        key("n", "overlay('visits')", "Overlay a learner's visits to each state"),
        key("o", "overlay('errors')", "Overlay each value's error"),
        *LOOKING,
        key("m", "edit_map", "Edit the map"),
        *DIALS,
        key("t", "screen.start_lesson('tour')", "Take the guided tour"),
        key("escape", "view('boards')", "Back to the boards"),
    ]

    view = var("boards", init=False)  # or "atlas", "table" or "backup"
    overlay = var("", init=False)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.atlas, self.inspector = Atlas(), Inspector()
        self.answering: Answering | None = None  # a lesson's question, while it is open
        self._verdict: Status | None = None  # on its answer, until the next key

    @property
    def cursor(self) -> Cursor:
        return self.session.cursor

    def compose(self) -> ComposeResult:
        yield self.boards
        yield Horizontal(self.controls, self.atlas, self.inspector, classes="lower")

    def begin(self, session: Session) -> None:
        super().begin(session)
        self.ask(None)

    def ask(self, ask: Ask | None) -> None:
        """Hide the cursor's cell, until the user has said what is in it."""
        self.answering, self._verdict = ask and Answering(self.world, ask, self.cursor.state), None
        self.set_class(ask is not None, "-asking")
        if ask:
            self.view, self.overlay = "boards", ""

    def takes(self, key: events.Key) -> bool:
        self._verdict = None
        self.cursor.pinned &= bool(self.source.worker.pending)
        if (answering := self.answering) is None or key.key != "enter":
            return answering is not None and answering.take(key.key, key.character or "")
        answering.guess()
        if not (answering.complaint or self.source.worker.pending):  # it has reached the stop
            self.ask(None)
            self._verdict = verdict(self.world, Question(answering.ask, self._backup()), answering)
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Nothing may move, or give the answer away, while a question is open."""
        return self.answering is None

    def watch_view(self, old: str, new: str) -> None:
        self.remove_class(f"-{old}").add_class(f"-{new}")

    def watch_overlay(self, overlay: str) -> None:
        self.set_class(overlay == "q", "-q")

    def show(self, frame: Frame) -> None:
        world, now = self.world, frame.snapshot
        self.cursor.follow(frame)
        state, backup = self.cursor.state, self._backup()
        read = {t.next_state for terms in backup.terms for t in terms if t.next_value is not None}
        scene = self.scene(frame)._replace(
            next_states=frozenset(read - {state}),
            overlay=self.overlay,
            worst_error=frame.error if self.overlay else 0.0,
            hidden=self.answering.ask if self.answering else None,
        )
        odds = tuple((t.next_state, t.probability) for t in backup.terms[backup.action])
        journey = Journey(
            world, state, self._route(now), odds=odds * (len(odds) > 1), zoomed=self.zoomed
        )
        if now.stop:
            journey = journey._replace(note=f"2 {world.words.play} · 3 watch")
        if len(odds) > 1:
            journey = journey._replace(note=f"odds of {world.actions[backup.action].name}")
        if learned := now.experience:
            scene = scene._replace(next_states=frozenset())
            if state == (learned.update.state if learned.update else learned.route[-1]):
                journey = self._learners_journey(learned)
        if self.answering:
            journey = Journey(world, state, zoomed=self.zoomed)
        self.boards.show(journey, scene, flat=self.view == "table")
        sliced = world.layout is not None and world.layout.n_slices > 1
        self.set_class(sliced, "-sliced")
        self.atlas.shown, self.inspector.shown = scene if world.has_map else None, scene
        self.show_controls(frame, welcome=not (frame.taken_over or self.app.main.card.place))

    def status(self, frame: Frame) -> Status:
        doing = self.source.worker.doing
        if doing and not doing.startswith(("sweep", "episode")):
            return Status("Working", f" at {frame.snapshot.moment}: {doing}…")
        if self.answering:
            return prompt(self.answering, Question(self.answering.ask, self._backup()))
        return self._verdict or narrate(
            frame, self.source.active, loaded=self.session.report is not None
        )

    def hints(self) -> list[Hint]:
        now = self.source.frame.snapshot
        if self.answering:
            return [("<", "back"), ("escape", "leave the lesson")]
        if self.view == "atlas":
            return [("down", "choose a slice"), ("enter", "show it"), self.run_hint, (".", "step")]
        back = [("escape", "boards")] * (self.view != "boards")
        looking = [("v", "V" if self.overlay == "q" else "Q"), ("x", "backup")]
        looking += [("a", "atlas")] * self.has_class("-sliced")
        looking += [
            ("f", "table"),
            ("o", "errors"),
            ("c", "panels"),
            ("s", "settings"),
            ("w", "world"),
        ]
        looking[1:2] = [("n", "visits")] if now.experience else looking[1:2]
        if now.stop:
            onward = [("2", self.world.words.play), ("3", "watch the agent")]
            what_if = [("m", "edit")] * bool(self.workshop.wish.draft) + [(")", "dial")]
            return [*back, *onward, *what_if, ("home", "restart"), (",", "back"), *looking]
        steps = [
            (".", "step"),
            ("]", "episode" if now.experience else "round"),
            ("end", "finish"),
            (",", "back"),
        ]
        by_hand = [("e", "evaluate"), ("i", "improve"), ("b", "one state")] * (not now.experience)
        return [*back, self.run_hint, *steps, *looking[:2], *by_hand, ("m", "edit"), *looking[2:]]

    def on_picked(self, event: Picked) -> None:
        if self.answering is None:
            self.cursor.go_to(event.state)
        self.view = "boards" if self.view == "atlas" else self.view

    def action_step(self, direction: int) -> None:
        self.source.step(direction)

    def action_step_round(self, direction: int) -> None:
        self.source.step_round(direction)

    async def action_edit_map(self) -> None:
        try:
            _ = self.workshop.draft
        except InputError as error:
            self.app.complain(str(error))
        else:
            await self.app.main.action_show_tab("editor")

    def action_take(self, step: str) -> None:
        self.source.take(Step[step])

    def action_move(self, down: int, right: int) -> None:
        if self.view == "atlas":
            self.cursor.shift_slice((down, right))
        elif self.view == "table" or self.world.layout is None:
            self.cursor.step(down + PAGE * right)
        elif self.world.layout.rows == 1 and not self.world.has_map:
            self.cursor.step(right - PAGE * int(np.sign(down)))
        else:
            self.cursor.move((down, right))

    def action_shift_slice(self, passenger: int, destination: int) -> None:
        self.cursor.shift_slice((passenger, destination))

    def action_follow_best(self) -> None:
        if self.view == "atlas":
            self.view = "boards"
            return
        backup, layout = self._backup(), self.world.layout
        best = backup.action if backup.best[backup.action] else int(backup.best.argmax())
        ends = all(term.next_value is None for term in backup.terms[best])
        if not (ends and layout and layout.n_slices > 1):  # a delivery leads to no fare's slice
            self.cursor.go_to(backup.leads_to(best))

    async def action_ask_for_state(self) -> None:
        from bellcab_tui.ui.dialogs.state import StateDialog

        await self.app.push_screen(StateDialog(self.cursor.n_states, self.cursor.go_to))

    def action_view(self, view: str) -> None:
        possible = view != "atlas" or self.world.has_map
        self.view = view if possible and view != self.view else "boards"

    def action_overlay(self, overlay: str) -> None:
        possible = overlay != "visits" or self.session.settings.learns
        self.overlay = overlay if possible and overlay != self.overlay else ""

    def _backup(self) -> Backup:
        problem = self.session.problem
        return problem.method.explain(problem, self.source.frame.snapshot, self.cursor.state)

    def _learners_journey(self, learned: Experience) -> Journey:
        """Its episode so far, for as long as that has been in the slice on the boards."""
        layout, route = self.world.layout, learned.route
        if layout:
            here = layout.locate(self.cursor.state).slice
            route = route if layout.locate(route[-1]).slice == here else route[:-1]
            route = tuple(takewhile(lambda s: layout.locate(s).slice == here, route[:-TRAIL:-1]))[
                ::-1
            ]
        return Journey(self.world, route[-1], route, zoomed=self.zoomed)

    def _route(self, now: Snapshot) -> list[int]:
        """Where the policy leads from the cursor, for as long as that is in the same slice."""
        if (layout := self.world.layout) is None or not self.world.has_map:
            return []
        route = likeliest_route(self.world.model, now.pi, self.cursor.state)
        return list(
            takewhile(lambda s: layout.locate(s).slice == layout.locate(route[0]).slice, route)
        )
