"""A program's printed output: tables under labels, among other lines."""

import re

from bellcab.files.arrows import cells_of, is_sign

LONGEST = 5_000_000  # characters; nobody prints more
_KINDS = {
    "q": r"\bq\b|q.?(table|values?|function)|action.values?",
    "policy": r"policy|\bpi\b|π|actions|moves",
    "values": r"value|\bv\b",
}
_METHOD = re.compile(r"(?:value|policy).iteration|policy.evaluation|q.?learning")
_NUMERIC = re.compile(r"""[\s|\["'(+-]*([-+.\d]|nan|inf|np\.|array\(|$)""")
_GAMMA = re.compile(r"(?im)^\W*(?:gamma|γ|discount(?: factor)?)\s*[:=]\s*([\d.]+)\s*$")


def labelled_tables(text: str) -> dict[str, str]:
    """The text of the last table of each kind, and of γ. Empty unless there are other lines too."""
    sections: list[tuple[str, list[str]]] = []  # a label, and the lines under it
    for line in text.splitlines() if len(text) < LONGEST else ():
        if _is_row(line) and sections:
            sections[-1][1].append(line)
        elif not _is_row(line):
            label, rest = re.split(r"[:=]|(?=\[)|$", line.strip(" =-*#"), maxsplit=1)
            sections.append((_METHOD.sub("", label.lower().replace("_", " ")), [rest]))
    tables = {}
    for label, lines in sections:
        body = "\n".join(lines)
        kinds = [kind for kind, words in _KINDS.items() if re.search(words, label)]
        if kinds and len(cells_of(body)) > 3 and _is_row(body.strip().partition("\n")[0]):
            # "Values of the policy" are values.
            tables["values" if "values" in kinds and "q" not in kinds else kinds[0]] = body
    gamma = {"gamma": found[-1]} if (found := _GAMMA.findall(text[:LONGEST])) else {}
    return (
        dict(sorted(tables.items(), reverse=True)) | gamma if tables and len(sections) > 1 else {}
    )


def _is_row(line: str) -> bool:
    cells = cells_of(line)
    drawn = (
        len(cells) > 1
        and all(is_sign(c) or _NUMERIC.match(c) for c in cells)
        and not line.rstrip().endswith(":")
    )
    return drawn or bool(_NUMERIC.match(line) and not re.search(r"[A-Za-z]{3,} [A-Za-z]{2}", line))
