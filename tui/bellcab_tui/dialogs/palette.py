"""The command palette."""

from textual.command import CommandList, CommandPalette


class Palette(CommandPalette):
    def _action_command_list(self, action: str) -> None:
        # Textual's own raises on a page key that comes before the list has been laid out.
        if self.query_one(CommandList).scrollable_content_region:
            super()._action_command_list(action)
