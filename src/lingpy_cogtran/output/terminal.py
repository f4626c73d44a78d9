"""Tables that read well both in a terminal and as Markdown."""

import unicodedata
from collections.abc import Sequence


def format_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    cells = [[str(cell).replace("|", r"\|") for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(_width, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    padded = ([c + " " * (width - _width(c)) for c, width in zip(row, widths, strict=True)] for row in cells)
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) == "W") for c in text if not unicodedata.combining(c))
