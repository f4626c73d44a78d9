"""Markdown tables, which read well in a terminal too."""

from collections.abc import Sequence

from clldutils.markup import Table


def format_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    cells = [[str(cell).replace("|", r"\|") for cell in row] for row in rows]
    return Table(*header, rows=cells).render(condensed=False)
