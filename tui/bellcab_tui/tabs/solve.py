"""Solve: watch the values converge, and look into any of them."""

from collections.abc import Callable
from itertools import takewhile
from typing import ClassVar

from textual.geometry import Region

from bellcab.solving.explain import Backup, likeliest_route
from bellcab.solving.snapshot import Step
from bellcab_tui.arrangement import split_rows, two_panels
from bellcab_tui.keys import RUNNING, Key, arrows
from bellcab_tui.narration import Status, narrate
from bellcab_tui.panels.atlas import atlas_width, draw_atlas
from bellcab_tui.panels.bars import Hint
from bellcab_tui.panels.controls import Handles, draw_controls
from bellcab_tui.panels.inspector import draw_inspector
from bellcab_tui.panels.panel import Drawing, drawing
from bellcab_tui.panels.scene import Scene
from bellcab_tui.panels.table import draw_table
from bellcab_tui.session.session import Session
from bellcab_tui.tabs.cursor import Cursor
from bellcab_tui.tabs.tab import ZOOM, Tab

PAGE = 10  # rows of the table, or cells of a board


class SolveTab(Tab):
    KEYS: ClassVar[list[Key]] = [
        *RUNNING,
        Key(".", "step", "One step forward: a sweep or an improvement", (1,)),
        Key(",", "step", "One step back", (-1,)),
        Key("]", "step_round", "On to the next improvement", (1,)),
        Key("[", "step_round", "Back to the previous improvement", (-1,)),
        Key("end", "finish", "Finish: to convergence at full speed"),
        Key("home", "restart", "Back to the start"),
        Key("e", "take", "Evaluate: one sweep, by hand", (Step.EVALUATE,)),
        Key("i", "take", "Improve the policy, by hand", (Step.IMPROVE,)),
        Key("b", "take", "Back up one state", (Step.BACK_UP_ONE,)),
        *arrows("move", "Move the cursor"),
        Key("pageup", "page", "Ten rows up", (-1,)),
        Key("pagedown", "page", "Ten rows down", (1,)),
        Key("p", "shift_slice", "Next passenger place", ((1, 0),)),
        Key("d", "shift_slice", "Next destination", ((0, 1),)),
        Key("enter", "follow_best", "Follow the best action to its next state"),
        Key("g", "ask_for_state", "Go to a state by number"),
        Key("a", "toggle_view", "Atlas of all slices", ("atlas",)),
        Key("f", "toggle_view", "All states as a flat table", ("table",)),
        Key("x", "toggle_view", "Expand the inspector: every outcome, more digits", ("backup",)),
        Key("o", "toggle_errors", "Overlay each value's error"),
        ZOOM,
        Key("escape", "toggle_view", "Back to the boards", ("boards",)),
    ]

    def __init__(self, session: Session, open_settings: Callable[[], object]) -> None:
        super().__init__(session, open_settings)
        self.solving = solving = session.solving
        self.cursor = Cursor(self.world, session.moment.state)
        self.view = "boards"
        self.with_errors = False
        self.toggle, self.change_speed = solving.toggle, solving.change_speed
        self.step, self.step_round, self.take = solving.step, solving.step_round, solving.take
        self.shift_slice = self.cursor.shift_slice

    def left(self) -> None:
        self.solving.halt()

    def finish(self) -> None:
        self.solving.finish()

    def restart(self) -> None:
        self.solving.go_to(0)

    def move(self, heading: tuple[int, int]) -> None:
        if self.view == "atlas":
            self.cursor.shift_slice(heading)
        elif self.view == "table" or self.world.layout is None:
            self.cursor.step(heading[0] + PAGE * heading[1])
        else:
            self.cursor.move(heading)

    def page(self, direction: int) -> None:
        self.move((PAGE * direction, 0))

    def pick(self, state: int) -> None:
        self.cursor.go_to(state)
        self.view = "boards" if self.view == "atlas" else self.view

    def follow_best(self) -> None:
        if self.view == "atlas":
            self.view = "boards"
        else:
            shown = self._backup()
            best = shown.action if shown.best[shown.action] else int(shown.best.argmax())
            self.cursor.go_to(shown.leads_to(best))

    def toggle_view(self, view: str) -> None:
        possible = view != "atlas" or self.world.layout
        self.view = view if possible and view != self.view else "boards"

    def toggle_errors(self) -> None:
        self.with_errors = not self.with_errors

    def drawings(self, area: Region) -> list[Drawing]:
        self.cursor.follow(self.solving.frame)
        scene, layout = self._scene(), self.world.layout
        if self.view in ("atlas", "backup"):
            return [drawing(area, draw_atlas if self.view == "atlas" else draw_inspector, scene)]
        upper, lower = split_rows(area, None if self.view == "table" else layout)
        flat = self.view == "table"
        drawings = [drawing(upper, draw_table, scene, True)] if flat else self.boards(upper, scene)
        if not lower.height:
            return drawings
        if layout and (width := atlas_width(layout, lower)):
            lower, inspector = lower.split_vertical(-50)
            controls, atlas = lower.split_vertical(-width)
            extras = [drawing(inspector, draw_inspector, scene), drawing(atlas, draw_atlas, scene)]
        else:
            controls, beside = two_panels(lower)
            extras = [drawing(beside, draw_inspector, scene)] if beside else []
        session, solving = self.session, self.solving
        handles = Handles(self.open_settings, solving.change_speed, solving.go_to)
        shown = (self.world, session.problem, solving.frame, session.grader.result, solving.speed)
        return [*drawings, drawing(controls, draw_controls, *shown, handles), *extras]

    def status(self) -> Status:
        solving = self.solving
        if solving.worker.doing and not solving.worker.doing.startswith("sweep"):
            return Status(
                "Working", f" at sweep {solving.frame.snapshot.sweeps}: {solving.worker.doing}…"
            )
        loaded = self.session.report is not None
        return narrate(solving.frame, solving.active, loaded)

    def hints(self) -> list[Hint]:
        run = ("space", "pause" if self.solving.active else "run")
        if self.view == "atlas":
            return [("arrows", "choose a slice"), ("enter", "show it"), run, (".", "step")]
        looking = [("a", "atlas")] if self.world.layout and self.world.layout.n_slices > 1 else []
        looking += [("f", "table"), ("o", "errors"), ("s", "settings"), ("w", "world")]
        back = [] if self.world.model.deterministic else [("x", "outcomes")]
        if self.view != "boards":
            back = [("escape", "boards")]
        if self.solving.frame.snapshot.stop:
            onward = [("2", self.world.words.play), ("3", "watch the agent")]
            return [*back, *onward, (",", "back"), ("home", "restart"), *looking]
        steps = [(".", "step"), ("]", "round"), ("end", "finish")]
        by_hand = [("e", "evaluate"), ("i", "improve"), (",", "back"), ("b", "one state")]
        return [*back, run, *steps, *by_hand, *looking]

    def _backup(self) -> Backup:
        problem = self.session.problem
        return problem.method.explain(problem, self.solving.frame.snapshot, self.cursor.state)

    def _scene(self) -> Scene:
        frame, session, state = self.solving.frame, self.session, self.cursor.state
        now, layout = frame.snapshot, self.world.layout
        terms = (term for terms in self._backup().terms for term in terms)
        route = likeliest_route(self.world.model, now.pi, state) if layout else []
        here = layout.locate(state).slice if layout else 0
        loaded = session.report is not None and now.pi is session.report.pi
        return Scene(
            self.world,
            session.problem,
            now,
            state,
            self.pick,
            frozenset(t.next_state for t in terms if t.next_value is not None) - {state},
            route=list(takewhile(lambda s: layout and layout.locate(s).slice == here, route)),
            errors_from=frame.optimum if self.with_errors else None,
            wrong_by=frame.optimum if loaded else None,
            worst_error=frame.error,
            invitation=f"2 {self.world.words.play} · 3 watch" if now.stop else "",
        )
