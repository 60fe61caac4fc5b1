"""How keys are bound. The footer, the palette, help and the docs are made from the bindings."""

from typing import Any

from textual.binding import Binding

from bellcab.worlds.notation.toml import WAYS

_LETTERS = "qwertyuiopasdfghjklzxcvbnm"
# What the same keys are called with Caps Lock or a Korean input method on, and on the keypad.
ALIASES = {
    **dict(zip(_LETTERS.upper(), _LETTERS, strict=True)),
    **{f"caps_lock+{letter}": letter for letter in _LETTERS},
    **dict(zip("ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ", _LETTERS, strict=True)),
    **{"add": "plus", "subtract": "minus", "decimal": "full_stop", "separator": "comma"},
    **{"+": "plus", "-": "minus", ".": "full_stop", "equal": "equals_sign"},
}


def key(keys: str, action: str, description: str) -> Binding:
    """`keys` stand apart by spaces.

    Only priority bindings are handled in the order typed, so that keys which are typed ahead of
    a change of tab, or of a dialog, go to the right place.
    """
    names = ",".join(name.replace(",", "comma") for name in keys.split())
    return Binding(names, action, description, show=False, key_display=keys, priority=True)


def arrows(action: str, verb: str) -> list[Binding]:
    ways = zip(WAYS.items(), "kjhl", strict=True)
    return [
        key(f"{name} {letter}", f"{action}{way}", f"{verb} {name}") for (name, way), letter in ways
    ]


def bindings_of(node: Any) -> list[Binding]:
    """Those that a tab or the screen declares itself."""
    return [binding for binding in node.BINDINGS if isinstance(binding, Binding)]


RUNNING = [
    key("space", "run_or_pause", "Run or pause"),
    key("+ =", "change_speed(1)", "Go faster"),
    key("-", "change_speed(-1)", "Go slower"),
]
DIALS = [
    key("tab", "pick_dial(1)", "Pick the next dial"),
    key("shift+tab", "pick_dial(-1)", "Pick the previous dial"),
    key(")", "turn_dial(1)", "Turn the dial up"),
    key("(", "turn_dial(-1)", "Turn the dial down"),
]
LOOKING = [
    key("z", "zoom", "Zoom out to the whole map, or back in"),
    key("c", "close_panels", "Close the other panels, for a projector, or open them"),
]
