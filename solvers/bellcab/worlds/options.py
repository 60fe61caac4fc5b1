"""A world's `--set` options."""

from collections.abc import Mapping
from inspect import isfunction
from typing import Any, NamedTuple

from bellcab.errors import InputError, quote
from bellcab.parsing import parse, whole_between


class Option(NamedTuple):
    name: str
    default: Any
    kind: Any  # a type from `parsing`, or a function of the name and the raw value
    meaning: str
    needs: str = ""  # the flag without which it does nothing

    def parse(self, raw: Any) -> Any:
        return (
            self.kind(self.name, raw) if isfunction(self.kind) else parse(self.name, raw, self.kind)
        )


def _steps_or_none(name: str, raw: Any) -> Any:
    return None if str(raw).lower() == "none" else parse(name, raw, whole_between(1, 100_000))


TIME_LIMIT = Option("max_episode_steps", None, _steps_or_none, "the time limit, or none")


def with_defaults(options: tuple[Option, ...], **defaults: Any) -> tuple[Option, ...]:
    return tuple(o._replace(default=defaults.get(o.name, o.default)) for o in options)


def resolve(options: tuple[Option, ...], given: Mapping[str, Any]) -> dict[str, Any]:
    """Every option's checked value."""
    known = {option.name: option for option in options}
    values = {option.name: option.default for option in options}
    for name, raw in given.items():
        if name not in known:
            raise InputError(f"this world has no option {quote(name)}: it has {', '.join(known)}")
        values[name] = known[name].parse(raw)
    return values


def idle_options(options: tuple[Option, ...], given: Mapping[str, Any]) -> list[str]:
    """A note for each option that was given but has no effect."""
    values = resolve(options, given)
    return [
        f"{option.name} does nothing without {option.needs}=true."
        for option in options
        if option.name in given and option.needs and not values[option.needs]
    ]
