"""The dialog that chooses a world and its options."""

import shlex

from msgspec import structs
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from bellcab.errors import InputError
from bellcab.parsing import as_text, assignments
from bellcab.runs.scenario import Scenario
from bellcab.showing.tables import printable
from bellcab.worlds.catalog import FORMS, NAMED
from bellcab.worlds.spec import WorldSpec
from bellcab_tui.session.session import Session
from bellcab_tui.ui.dialogs.form import Form, Opener, row, text_field

OFFERED = NAMED | {"city:12x8": FORMS["city:WxH[:STANDS]"]._replace(summary="a city, of any size")}


class _Worlds(OptionList):
    def action_select(self) -> None:
        """Enter opens what the fields say, even if no world is highlighted."""
        self.app.call_next(self.run_action, "screen.apply")


class WorldsDialog(Form):
    HEADING = "World"
    HINT = "enter open · escape cancel · tab next field"

    def __init__(self, session: Session, open_with: Opener) -> None:
        super().__init__()
        self.settings, self.open_with = session.settings, open_with
        self.current, self.options = session.world.name, session.world.options
        self.given = shlex.join(f"{k}={as_text(v)}" for k, v in session.world.spec.options.items())

    def fields(self) -> ComposeResult:
        items = [Option(Content(f"{name:<15}{e.summary}"), name) for name, e in OFFERED.items()]
        with self.prevent(OptionList.OptionHighlighted):  # it would replace the present name
            worlds = _Worlds(*items, compact=True)
            worlds.highlighted = (
                list(OFFERED).index(self.current) if self.current in OFFERED else None
            )
        yield worlds
        yield row("name, id or file", text_field("world", self.current))
        yield row("options", text_field("options", self.given, "KEY=VALUE KEY=VALUE"))
        yield Static(id="options-help", markup=False)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        name, options = self.query(Input)
        name.value = event.option.id or ""
        options.value = self.given if name.value == self.current else ""

    def on_input_changed(self) -> None:
        name = self.query(Input).first().value.strip().lower()
        entry = OFFERED.get("city:12x8" if name.startswith("city:") else name)
        defaults = [f"{o.name}={as_text(o.default)}" for o in entry.options] if entry else []
        if not entry and name == self.current.lower():
            defaults = [f"{key}={as_text(value)}" for key, value in self.options.items()]
        self.query_one("#options-help", Static).update(" ".join(defaults))

    def apply(self, values: dict[str, str]) -> None:
        try:
            options = assignments(shlex.split(values["options"]))
        except ValueError as error:
            raise InputError(f"options: {error}") from None
        # The field shows a name without its control characters.
        same = values["world"] == printable(self.current).strip()
        name = self.current if same else values["world"]
        settings = (
            self.settings if same else structs.replace(self.settings, gamma=None, init="zeros")
        )
        scenario = Scenario(WorldSpec(name, options, settings.seed), settings)
        self.open_with(scenario, True, self.action_close, self.complain)
