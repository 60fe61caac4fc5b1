"""Tables whose states and actions go by name."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from bellcab.errors import InputError, quote


def without_names(
    table: Any, states: list[str], actions: list[str]
) -> tuple[Any, list[str], list[str]]:
    """The table with numbers for keys and next states, and the names that these stand for.

    Names that are not listed are taken from the keys, in the order in which they first come.
    """
    by_state = table.values() if isinstance(table, Mapping) else table
    if not isinstance(table, Mapping | list | tuple):
        return table, states, actions
    state_keys = list(table) if isinstance(table, Mapping) else []
    action_keys = list({key: 0 for each in by_state if isinstance(each, Mapping) for key in each})
    states, actions = states or _as_names(state_keys), actions or _as_names(action_keys)
    if not (states or actions):
        return table, states, actions
    state_number, action_number = (
        {name: n for n, name in enumerate(names)} for names in (states, actions)
    )

    def number(numbers: dict[str, int], key: Any, kind: str, where: str) -> Any:
        if str(key) in numbers and (isinstance(key, str) or not isinstance(key, int | float)):
            return numbers[str(key)]
        if isinstance(key, str | tuple) and not str(key).isdecimal():
            raise InputError(f"{where} names the {kind} {quote(key)}, and there is no such {kind}")
        return key

    def outcomes_of(listed: Any, where: str) -> Any:
        if not isinstance(listed, list | tuple):
            return listed
        return [
            (each[0], number(state_number, each[1], "state", where), *each[2:])
            if isinstance(each, list | tuple) and len(each) > 1
            else each
            for each in listed
        ]

    def actions_of(listed: Any, state: Any) -> Any:
        if not isinstance(listed, Mapping | list | tuple):
            return listed
        where = f"state {quote(state)}"
        return {
            number(action_number, key, "action", where): outcomes_of(
                each, f"{where}, action {quote(key)}"
            )
            for key, each in _items(listed)
        }

    numbered = {
        str(number(state_number, key, "state", "P")): actions_of(each, key)
        for key, each in _items(table)
    }
    return {str(n): {} for n in range(len(states))} | numbered, states, actions


def _items(listed: Any) -> Iterable[tuple[Any, Any]]:
    return listed.items() if isinstance(listed, Mapping) else enumerate(listed)


def _as_names(keys: list[Any]) -> list[str]:
    """None, if the keys are just numbers."""
    numbers = all(isinstance(key, Integral) or str(key).isdecimal() for key in keys)
    return [] if numbers else [str(key) for key in keys]
