"""What the dialogs share: rows of fields, enter to apply, and a line for what is wrong."""

from collections.abc import Callable
from typing import Any, ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.reactive import reactive
from textual.screen import ModalScreen
from textual.validation import ValidationResult, Validator
from textual.widget import Widget
from textual.widgets import Input, Label, Static

from bellcab.errors import InputError
from bellcab.parsing import parse
from bellcab.runs.scenario import Scenario
from bellcab.showing.tables import printable

# `BellcabApp.open`: the settings, whether they may import code, on success, on refusal.
Opener = Callable[[Scenario, bool, Callable[[], object], Callable[[str], None]], None]


class Choice(Widget, can_focus=True):
    """One of a few words. Unlike a `Select`, it leaves enter and the up and down keys alone."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,space", "turn(1)"),
        Binding("left", "turn(-1)"),
    ]
    value = reactive("")

    def __init__(self, words: dict[str, str], value: str, name: str) -> None:
        """`words` maps each value to what the user reads."""
        super().__init__(name=name)
        self.words, self.value = words, value

    def render(self) -> Content:
        if sum(len(word) + 6 for word in self.words.values()) > self.size.width + 2:
            return Content.styled(f"< {self.words[self.value]} >", "bold")
        return Content("  ").join(
            Content.styled(f"(x) {word}", "bold") if key == self.value else Content(f"( ) {word}")
            for key, word in self.words.items()
        )

    def action_turn(self, by: int) -> None:
        keys = list(self.words)
        self.value = keys[(keys.index(self.value) + by) % len(keys)]

    def on_click(self) -> None:
        self.action_turn(1)


class Parses(Validator):
    """The text is empty, or a value of this kind."""

    def __init__(self, name: str, kind: Any) -> None:
        super().__init__()
        self.name, self.kind = name.replace("_", "-"), kind

    def validate(self, value: str) -> ValidationResult:
        try:
            parse(self.name, value, self.kind) if value.strip() else None
        except InputError as error:
            return self.failure(str(error))
        return self.success()


def text_field(name: str, value: object, placeholder: str = "", kind: Any = None) -> Input:
    field = Input(
        "" if value is None else printable(str(value)), placeholder, name=name, compact=True
    )
    field.validators = [Parses(name, kind)] if kind else []
    field.cursor_blink = False  # a timer, and a paused app runs none
    return field


def row(label: str, field: Widget) -> Horizontal:
    return Horizontal(Label(label, markup=False), field, classes="row")


class Form(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", priority=True),
        Binding("enter", "apply"),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]
    HEADING = ""
    HINT = "enter apply · escape cancel · arrows move and choose"

    _typed_ahead: list[events.Key] | None = None  # since enter, while that is being acted on

    def holds(self, key: events.Key) -> bool:
        """Whether this key was typed after enter, and so is for the screen behind."""
        if self._typed_ahead is None:
            if key.key == "enter" and isinstance(self.focused, Input | Choice):
                self._typed_ahead = []
        elif key.key not in ("escape", "ctrl+c"):
            self._typed_ahead.append(events.Key(key.key, key.character))
            return True
        return False

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog", can_focus=False) as box:
            box.border_title, box.border_subtitle = self.HEADING, self.HINT
            yield from self.fields()
            yield Static(id="complaint", markup=False)

    def on_mount(self) -> None:
        self.app.clear_notifications()
        self.set_focus(next(iter(self.focus_chain), None))  # now, for keys that were typed ahead

    def fields(self) -> ComposeResult:
        raise NotImplementedError

    def apply(self, values: dict[str, str]) -> None:
        raise NotImplementedError

    @on(Input.Changed)
    def show_what_is_wrong(self, event: Input.Changed) -> None:
        if result := event.validation_result:
            self._show(" ".join(result.failure_descriptions))

    def on_input_submitted(self) -> None:
        self.action_apply()

    def action_apply(self) -> None:
        fields: list[Input | Choice] = [*self.query(Input), *self.query(Choice)]
        try:
            self.apply({str(f.name): f.value.strip() for f in fields})
        except InputError as error:
            self.complain(str(error))

    def on_screen_suspend(self) -> None:
        self._typed_ahead = None

    def complain(self, message: str) -> None:
        self._typed_ahead = None
        self._show(message)

    def _show(self, message: str) -> None:
        if self.is_current:
            complaint = self.query_one("#complaint", Static)
            complaint.update(printable(message))
            complaint.scroll_visible(animate=False)

    def action_close(self) -> None:
        if self.is_active:
            keys, self._typed_ahead = self._typed_ahead or [], None
            self.dismiss()
            for key in keys:
                self.app.post_message(key)
