"""Rows of text, lined up in columns."""

from collections.abc import Sequence


def table_lines(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """A line a row. `sides` has a < or a > for each column."""
    from rich.console import Console  # here, since most commands print no table
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(justify="left" if side == "<" else "right") for side in sides)
    table = Table.grid(*columns, padding=(0, 2))
    for row in rows:
        table.add_row(*map(Text, row))
    lines = Console(width=1000).render_lines(table, pad=False)
    return ["".join(segment.text for segment in line).rstrip() for line in lines]
