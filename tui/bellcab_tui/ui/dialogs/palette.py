"""The command palette, and what it offers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs
from textual.app import SystemCommand
from textual.command import CommandList, CommandPalette

from bellcab.game.lessons import shipped_lessons
from bellcab.showing.tables import printable
from bellcab_tui.ui.keys import bindings_of

if TYPE_CHECKING:
    from bellcab_tui.ui.app import BellcabApp


class Palette(CommandPalette):
    def _action_command_list(self, action: str) -> None:
        # Textual's own raises on a page key that comes before the list has been laid out.
        if self.query_one(CommandList).scrollable_content_region:
            super()._action_command_list(action)


def commands_for(app: "BellcabApp") -> Iterator[SystemCommand]:
    """Each key's action, if it would do anything just now, and those that have no key."""
    main = app.main
    for node in (main.tab, main):
        for binding in bindings_of(node):
            name = binding.action.partition("(")[0]
            in_lesson = name == "leave_lesson" and main.card.place
            if name != "app.command_palette" and (in_lesson or node.check_action(name, ())):
                run = (
                    main.action_leave_lesson
                    if in_lesson
                    else partial(app.run_action, binding.action, node)
                )
                yield SystemCommand(binding.description, f"key: {binding.key_display}", run)
    for name, lesson in shipped_lessons().items():
        yield SystemCommand(f"Lesson: {lesson.title}", "", partial(main.action_start_lesson, name))
    yield SystemCommand("Copy the command line for this moment", "", partial(_show_command, app))
    yield SystemCommand(
        "Save this as a figure", "a PNG, in this folder", partial(_save_figure, app)
    )
    yield SystemCommand("Theme", "Change the colours", app.action_change_theme)


def _save_figure(app: "BellcabApp") -> None:
    from bellcab.showing.figures import save_as_new_figure

    session, now = app.session, app.session.solving.frame.snapshot
    world, problem, state = session.world, session.problem, session.cursor.state
    app.saver.submit(
        lambda: save_as_new_figure(Path(), world, problem, now, state),
        lambda path: app.notify(f"Saved {path}", markup=False),
    )


def _show_command(app: "BellcabApp") -> None:
    session = app.session
    here, by_hand, workshop = session.here(), session.solving.frame.has_manual_steps, app.workshop
    world = session.world
    nowhere = world.spec.map and not world.path and world.name != world.spec.map  # as a level's
    if workshop.unsaved or (nowhere and not workshop.saved_as):
        app.complain("the map is not saved: ctrl+s in the editor does that")
        return
    if workshop.edited or nowhere:
        here = structs.replace(here, world=replace(here.world, name=str(workshop.saved_as)))
    command = here.command_line()
    app.copy_to_clipboard(command)  # a terminal does not say whether it obeyed
    title = "This moment" + ", without your own steps or table" * bool(
        by_hand or session.report or session.problem.policy
    )
    note = "It is on the clipboard, if your terminal allows that."
    app.notify(f"{printable(command)}\n{note}", title=title, markup=False, timeout=20)
