"""ASCII stand-ins for the other characters that bellcab and Textual draw."""

import re
import unicodedata
from functools import cache

from rich.cells import cell_len

_TIMES = re.compile("(?<=[γπpα])·")
_WORDS = str.maketrans(
    {"γ": "gamma", "θ": "theta", "α": "alpha", "ε": "epsilon", "Δ": "delta", "π": "pi", "Σ": "sum "}
)
_SIGNS = {
    sign: stand_in
    for signs, stand_in in (
        *zip("γθαεΔπΣ×−’…", "gtaeDpEx-'~", strict=True),
        ("↑⇑▲▴", "^"),
        ("≤", "<"),
        ("↓⇓▼▾", "v"),
        ("←⇐◀◂", "<"),
        ("→⇒▶▸", ">"),
        ("░", "."),
        ("▒", ":"),
        ("●○◆•", "o"),
        ("╱", "/"),
        ("⌂", "^"),
        ("■", "#"),
        ("★", "*"),
        ("☆", "."),
        ("·─━┄╌▔▁", "-"),
        ("│┃┆╎▏▕▊▎", "|"),
    )
    for sign in signs
}


def in_ascii(text: str) -> str:
    """For prose, where a Greek letter has room to be spelled out."""
    return same_width(_TIMES.sub("x", text).translate(_WORDS))


def same_width(text: str) -> str:
    return text if text.isascii() else "".join(map(_stand_in, _TIMES.sub("x", text)))


@cache
def _stand_in(character: str) -> str:
    if character.isascii() or character in _SIGNS:
        return _SIGNS.get(character, character)
    kind = unicodedata.name(character, "")
    for word, stand_in in (("BOX", "+"), ("BLOCK", "#"), ("SHADE", "%")):
        if word in kind:
            return stand_in
    letter = unicodedata.normalize("NFKD", character)[0]
    return (letter if letter.isascii() else "?") * cell_len(character)
