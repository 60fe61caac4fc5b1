"""Tables as Python and numpy print them."""

import ast
import json
import re
from typing import Any

from bellcab.errors import InputError, quote
from bellcab.tables.sheets import NUMBER


def refuse_elided(text: str) -> None:
    if "..." in text or "…" in text:
        wordless = "\n".join(re.findall(r"^[^A-Za-z\n]*$", text, re.MULTILINE))  # not a title
        if re.search(r"(^|[\s,\[])(\.\.\.|…)([\s,\]]|$)", wordless):
            raise InputError(
                "rows were left out ('...') when the table was printed: save it with np.save"
            )


def without_state_names(text: str) -> str:
    """Lines such as `State 12: [0.5 1. ]` or `V[12] = 0.5`, as bare rows that start with 12."""
    name = re.compile(r"^ *[^\W\d]+ ?[\[(]? *(\d+)[\])]? *[:=]", re.MULTILINE)
    if not name.match(text.rstrip()[-2000:].rpartition("\n")[2]):
        return text
    return re.sub(r"[\[\]]|, ", " ", name.sub(r"\1 ", text))


def printed_array(text: str) -> Any:
    """Nested brackets as nested lists, with or without commas, line breaks and `array(`."""
    text = text[: text.rfind("]") + 1] or text
    text = re.sub(r"dtype=[\w.]+|(np\.)?(array|float\d+|int\d+)\(|\)", " ", text)
    stack: list[list[Any]] = [[]]
    for token in re.findall(r"[\[\]]|[^\s,;\"\[\]]+", text):
        if token == "[":
            stack[-1].append(inner := list[Any]())
            stack.append(inner)
        elif token == "]" and len(stack) > 1:
            stack.pop()
        elif NUMBER.fullmatch(token):
            stack[-1].append(float(token))
        else:
            raise InputError(f"{quote(token)} in the printed array is not a number")
    if len(stack) > 1:
        raise InputError("a [ is never closed: the printed array is cut short")
    return stack[0][0] if len(stack[0]) == 1 else stack[0]


def printed_dictionary(text: str) -> Any:
    """JSON, or a dictionary as Python prints it."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        problem = str(error)
    try:
        if len(text) < 4_000_000:  # Python's parser takes a hundred times its input in memory
            return ast.literal_eval(re.sub(r"\b(np\.\w+|array)\(", "(", text))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        pass
    raise InputError(f"this is not valid JSON: {problem}")
