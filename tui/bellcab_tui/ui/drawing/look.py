"""The colours of the present theme, and what this terminal can show."""

from functools import cache
from typing import Any, NamedTuple

from rich.style import Style
from textual.app import App
from textual.color import Color, Gradient
from textual.theme import Theme

from bellcab.showing.heat import BLACK, DARK_HEAT, HEAT_STEPS, LIGHT_HEAT, WHITE
from bellcab.showing.numbers import brief
from bellcab.showing.tables import printable
from bellcab_tui.wording.plain import in_ascii

STANDS = ("#f0524f", "#35b56a", "#e8c30e", "#4b96f5", "#c678dd", "#22b8c8", "#f28c38", "#e86aa6")
SHADES = " ░▒▓█"


class Ink(NamedTuple):
    colour: str | None = None  # None: the theme's
    ground: str | None = None
    bold: bool = False
    dim: bool = False
    underline: bool = False
    reverse: bool = False

    def on(self, ground: str | None) -> "Ink":
        return Ink(self.colour, ground, *self[2:])

    def has_blanks_like(self, other: "Ink") -> bool:
        plain = not (self.underline or self.reverse or other.underline or other.reverse)
        return plain and self.ground == other.ground

    @property
    def markup(self) -> str:
        """As a style for Textual's `Content`."""
        flags = [name for name in self._fields[2:] if getattr(self, name)]
        return " ".join(
            [*flags, self.colour or "", f"on {self.ground}" * bool(self.ground)]
        ).strip()


@cache
def blend(base: str, other: str, share: float) -> str:
    return Color.parse(base).blend(Color.parse(other), share).hex6


@cache
def legible_on(ground: str) -> str:
    return BLACK if Color.parse(ground).brightness > 0.48 else WHITE


class Look:
    def __init__(self, theme: Theme, few_colours: bool = False, ascii_only: bool = False) -> None:
        """With `few_colours` or `ascii_only`, no picture is made of coloured half blocks."""
        variables = theme.to_color_system().generate()
        dark = theme.dark

        def named(name: str, otherwise: str) -> str:
            colour = Color.parse(variables[name])
            return otherwise if colour.ansi is not None else colour.hex6

        self.ascii_only = ascii_only
        self.coarse = few_colours or ascii_only
        self.paper = named("background", BLACK if dark else WHITE)
        self.text = named("foreground", WHITE if dark else BLACK)
        self._terminals_own = Color.parse(variables["background"]).ansi is not None
        self.accent = named("text-warning", "#ffc933" if dark else "#9a5b00")
        self.good = named("text-success", "#5fd38d" if dark else "#136c38")
        self.bad = named("text-error", "#ff7b72" if dark else "#b3201a")
        self.cool = named("text-primary", "#6cb6ff" if dark else "#0b5cad")
        self.ghost = "#6cb6ff" if dark else "#2f7fd6"
        self.lit = blend(
            self.paper, "#ffc400", 0.35
        )  # the ground of an arrow that has just changed
        self.pixels = {"t": self.text, "w": "#35507a", "k": "#808080", "f": "#f1c09a"}
        self.colours = {
            "text": self.text,
            "faint": blend(self.paper, self.text, 0.6 if few_colours else 0.4),
            "taxi": "#ffc400" if dark else "#e09a00",
            "accent": self.accent,
            "good": self.good,
            "bad": self.bad,
            "cool": self.cool,
            "road": blend(self.paper, self.text, 0.07),
            "stone": blend(self.paper, self.text, 0.42),
            "ice": "#24465e" if dark else "#c4e4f7",
            "frost": "#6fa3c7" if dark else "#5c9cc6",
            "rain": "#44709c" if dark else "#7fa8d6",
            "mortar": blend(self.paper, self.text, 0.22),
            "water": "#050b18" if dark else "#1d3c6e",
            "earth": blend(self.paper, "#a8773d", 0.3),
            "breeze": blend(self.paper, "#6cb6ff", 0.16),
            "portal": "#c678dd" if dark else "#8b35a8",
            "lawn": blend(self.paper, "#35b56a", 0.35),
            "ember": blend(self.paper, "#f0524f", 0.3),
        }
        # On 16 colours a faint grey would turn into the background.
        self.muted = Ink(dim=True) if few_colours else Ink(blend(self.paper, self.text, 0.62))
        self.frame = Ink(dim=True) if few_colours else Ink(blend(self.paper, self.text, 0.33))
        self.strong = Ink(bold=True)
        self.key = Ink(self.accent, bold=True)
        gradient = Gradient.from_colors(*(DARK_HEAT if dark else LIGHT_HEAT))
        self.heat = [gradient.get_color(step / (HEAT_STEPS - 1)).hex6 for step in range(HEAT_STEPS)]
        self.heat.append(self.colours["road"])  # step −1: there is nothing to show yet
        self._dark = dark
        self._styles: dict[Ink, Style] = {}

    def stand(self, number: int) -> str:
        colour = STANDS[number % len(STANDS)]
        return colour if self._dark else blend(colour, BLACK, 0.25)

    def style(self, ink: Ink) -> Style:
        if ink not in self._styles:
            own = self._terminals_own
            self._styles[ink] = Style(
                color=ink.colour or ("default" if own else self.text),
                bgcolor=ink.ground or ("default" if own else self.paper),
                bold=ink.bold or None,
                dim=ink.dim or None,
                underline=ink.underline or None,
                reverse=ink.reverse or None,
            )
        return self._styles[ink]


def look_of(app: App[Any]) -> Look:
    few_colours = app.no_color or app.console.color_system in ("standard", "windows")
    settings = (app.theme, few_colours, getattr(app, "ascii_only", False))
    if settings not in _looks:
        _looks[settings] = Look(app.current_theme, *settings[1:])
    return _looks[settings]


_looks: dict[tuple[str, bool, bool], Look] = {}


def prose(app: App[Any], text: str) -> str:
    """A line that is safe to show. With ASCII alone, its Greek letters are spelled out."""
    return in_ascii(printable(text)) if look_of(app).ascii_only else printable(text)


def legend(look: Look, low: float, high: float, room: int) -> list[str | tuple[str, Ink]]:
    """The heat scale with its ends, for a border that is `room` wide."""
    ends = f"{brief(low, 3)} ", f" {brief(high, 3)}"
    length = max(4, min(12, room - 4 - len("".join(ends))))
    steps = [n * (HEAT_STEPS - 1) // (length - 1) for n in range(length)]
    return [(ends[0], look.muted), *(swatch(look, step) for step in steps), (ends[1], look.muted)]


def swatch(look: Look, step: int) -> tuple[str, Ink]:
    """One column of this heat, by shading where colour cannot be relied on."""
    if look.coarse:
        return SHADES[1 + step * (len(SHADES) - 1) // HEAT_STEPS], Ink()
    return "■", Ink(look.heat[step])
