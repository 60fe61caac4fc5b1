"""`--ascii` for the whole screen, Textual's own borders and dialogs included."""

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from bellcab_tui.wording.plain import same_width


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [segment._replace(text=same_width(segment.text)) for segment in segments]
