"""What gives the objects that users hold their `repr`, `str` and look in a notebook."""

from importlib import import_module


class Shown:
    """The wording is `bellcab.showing`'s, which is imported only when it is wanted."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(import_module("bellcab.showing.notebook").as_repr(self))

    def __str__(self) -> str:
        return str(import_module("bellcab.showing.notebook").as_text(self))

    def _repr_html_(self) -> str:
        return str(import_module("bellcab.showing.notebook").as_html(self))
