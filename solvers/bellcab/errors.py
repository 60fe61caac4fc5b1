"""The one exception that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. The message is one line: the cause, and the mend."""


def quote(text: object, limit: int = 40) -> str:
    """Someone's text, short and free of control characters, to put in a message."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "...")
