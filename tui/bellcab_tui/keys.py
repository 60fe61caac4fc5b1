"""Keys. The bindings, footer, palette, help and docs are all made from these tables."""

from typing import Any, NamedTuple

# What each letter's key sends while a Korean input method is on.
_HANGUL = dict(
    zip(
        "qwertyuiopasdfghjklzxcvbnm",
        "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ",
        strict=True,
    )
)
_NAMES = {
    ".": "full_stop",
    ",": "comma",
    "]": "right_square_bracket",
    "[": "left_square_bracket",
    "+": "plus",
    "=": "equals_sign",
    "-": "minus",
    "<": "less_than_sign",
    ">": "greater_than_sign",
    "?": "question_mark",
}


class Key(NamedTuple):
    keys: str  # apart by spaces; empty if the action is in the palette alone
    action: str  # the name of a method
    help: str
    arguments: tuple[Any, ...] = ()

    @property
    def names(self) -> list[str]:
        return [name for key in self.keys.split() for name in names_of(key)]


def names_of(key: str) -> list[str]:
    """What Textual may call this key, with Caps Lock or an input method on too."""
    if key in _HANGUL:
        return [key, key.upper(), f"caps_lock+{key}", _HANGUL[key]]
    return [_NAMES.get(key, key)]


def arrows(action: str, verb: str) -> list[Key]:
    return [
        Key(keys, action, f"{verb} {keys.split()[0]}", (heading,))
        for keys, heading in (
            ("up k", (-1, 0)),
            ("down j", (1, 0)),
            ("left h", (0, -1)),
            ("right l", (0, 1)),
        )
    ]


RUNNING = [
    Key("space", "toggle", "Run or pause"),
    Key("+ =", "change_speed", "Go faster", (1,)),
    Key("-", "change_speed", "Go slower", (-1,)),
]

EVERYWHERE = [
    Key("1", "show_tab", "Solve: watch the values converge", ("solve",)),
    Key("2", "show_tab", "Play: a match against the agent", ("play",)),
    Key("3", "show_tab", "Agent: watch it play", ("agent",)),
    Key("4", "show_tab", "Compare: the methods side by side", ("compare",)),
    Key("s", "open_settings", "Settings"),
    Key("w", "open_worlds", "Choose a world"),
    Key("ctrl+s", "save", "Save the tables to a new file"),
    Key(">", "turn", "Next stop of a lesson, or next move of a review", (1,)),
    Key("<", "turn", "Previous stop of a lesson, or previous move of a review", (-1,)),
    Key("", "leave_lesson", "Leave the lesson"),
    Key("", "show_command_line", "Copy the command line for this moment"),
    Key("?", "open_help", "Help"),
    Key("ctrl+p", "open_palette", "Command palette"),
    Key("q ctrl+c", "quit", "Quit"),
]
