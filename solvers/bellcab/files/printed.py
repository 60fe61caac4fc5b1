"""Tables as Python, numpy and MATLAB print them."""

import ast
import json
import math
import re
from typing import Any

import numpy as np

from bellcab.errors import InputError, quote
from bellcab.files.sheets import GAP, NUMBER, Sheet, read_sheet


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


def from_matlab(text: str) -> Sheet | None:
    """A matrix that MATLAB printed with a common factor, or in blocks of columns; else None."""
    factor = re.search(
        r"^ *(\d\.\d+e[-+]\d{1,3}) *\* *$", text[:2000].replace("\r", ""), re.M | re.I
    )
    heading = re.compile(r"^ *Columns? \d+( through \d+| and \d+)?:?\s*$", re.M | re.I)
    if not (factor or heading.search(text[:2000])):
        return None
    text = text.replace("\r", "")[factor.end() if factor else 0 :]
    parts = heading.split(text)[::2]
    blocks = [read_sheet(part).numbers for part in parts[len(parts) > 1 :]]
    if len({len(block) for block in blocks}) > 1:
        raise InputError("the blocks of columns do not all have the same number of rows")
    return Sheet(np.hstack(blocks) * (float(factor[1]) if factor else 1), [], {})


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
        elif GAP.fullmatch(token.strip("'")):
            stack[-1].append(math.nan)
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
