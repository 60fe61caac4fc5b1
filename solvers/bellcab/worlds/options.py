"""A world's `--set` options."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bellcab import parsing
from bellcab.errors import InputError, quote


class Option(NamedTuple):
    name: str
    default: Any
    parse: parsing.Parser
    meaning: str
    needs: str = ""  # the flag without which it does nothing


def time_limit(default: int | None = None) -> Option:
    def parse(name: str, raw: Any) -> int | None:
        return None if str(raw).lower() == "none" else int(parsing.whole(1, 100_000)(name, raw))

    return Option("max_episode_steps", default, parse, "the time limit, or none")


def with_defaults(options: tuple[Option, ...], **defaults: Any) -> tuple[Option, ...]:
    return tuple(o._replace(default=defaults.get(o.name, o.default)) for o in options)


def resolve(options: tuple[Option, ...], given: Mapping[str, Any]) -> dict[str, Any]:
    """Every option's checked value."""
    known = {option.name: option for option in options}
    values = {option.name: option.default for option in options}
    for name, raw in given.items():
        if name not in known:
            raise InputError(f"this world has no option {quote(name)}: it has {', '.join(known)}")
        values[name] = known[name].parse(name, raw)
    return values


def idle_options(options: tuple[Option, ...], given: Mapping[str, Any]) -> list[str]:
    """A note for each option that was given but has no effect."""
    values = resolve(options, given)
    return [
        f"{option.name} does nothing without {option.needs}=true."
        for option in options
        if option.name in given and option.needs and not values[option.needs]
    ]
