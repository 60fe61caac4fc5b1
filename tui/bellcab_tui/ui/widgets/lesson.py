"""The card that holds a lesson's place and shows its caption."""

from itertools import pairwise
from typing import NamedTuple

from textual.content import Content
from textual.reactive import var
from textual.style import Style
from textual.widgets import Static

from bellcab.game.lessons import Lesson, LessonStop, shipped_lessons
from bellcab_tui.ui.drawing.look import prose


class LessonPlace(NamedTuple):
    lesson: Lesson
    number: int  # of the stop; one past the last is the offer of the next lesson

    @property
    def stop(self) -> LessonStop | None:
        return self.lesson.stops[self.number] if self.number < len(self.lesson.stops) else None

    @property
    def name(self) -> str:
        """Empty, unless the lesson is a shipped one."""
        return next((name for name, each in shipped_lessons().items() if each == self.lesson), "")

    @property
    def sequel(self) -> Lesson | None:
        """The shipped lesson that comes after this one."""
        return next((b for a, b in pairwise(shipped_lessons().values()) if a == self.lesson), None)


class LessonCard(Static):
    place: var[LessonPlace | None] = var(None, init=False)

    def watch_place(self, place: LessonPlace | None) -> None:
        self.set_class(place is not None, "-open")
        if place is None:
            return
        lesson, stops, sequel = place.lesson, len(place.lesson.stops), place.sequel
        where, onward = f"{place.number + 1} of {stops}", "next"
        if place.stop:
            caption = place.stop.caption
            onward = "leave" if place.number + 1 == stops and not sequel else onward
        else:
            assert sequel
            where, onward = "done", "next lesson"
            caption = (
                f"Next: {sequel.title}. Press > to start it, or escape to explore by yourself."
            )
        keys = [("<", "back", -1)] * bool(place.number) + [(">", onward, 1)]
        links = (
            Content.styled(f"{key} {words}", Style.from_meta({"@click": f"screen.turn({by})"}))
            for key, words, by in keys
        )
        heading = Content(prose(self.app, f"{lesson.title[:44]} · {where}"))
        self.border_title = Content("   ").join([heading, *links])
        self.update(Content("\n".join(prose(self.app, line) for line in caption.splitlines())))
