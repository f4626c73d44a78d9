"""Tables for people: tab-separated UTF-8 that a spreadsheet shows as text."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

FORMULA = re.compile(r"\s*[=+\-@]")
INERT = re.compile(r"[+\-]?(\d+\.?\d*|\.\d+)|[=+\-@]")  # a number, or a sign alone
BREAKS = re.compile(r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def as_text(cell: str) -> str:
    """The cell on one line, behind an apostrophe if a spreadsheet would run it as a formula."""
    cell = BREAKS.sub(" ", cell)
    return f"'{cell}" if FORMULA.match(cell) and not INERT.fullmatch(cell) else cell


def format_cell(value: object) -> str:
    if value is None:
        return ""
    return f"{value:.4f}" if isinstance(value, float) else as_text(str(value))


def write_tsv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a table. None is an empty cell, and a float has four decimals."""
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(map(format_cell, header))
        writer.writerows(map(format_cell, row) for row in rows)
