"""Split a delimited text into rows of cells, and tell the comments from the data."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.text import tidy_cells

DELIMITERS = "\t,;"
COMMENTS = ("#", "@")  # `@` begins LingPy's metadata
_FENCE = "```"  # ends a table that was copied from Markdown
_SAMPLE = 200  # lines from which the delimiter is told
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"(?:[^"\t]|"")*+"(?![^\t\n])')
_QUOTED_TABS = re.compile(r'(?<![^\t])"(?=[^"\t])(?:[^"\t]|"")*+\t(?:[^"]|"")++(?<!\t)"(?![^\t])')
_GUARD = re.compile(r"'[=+\-@]")  # the apostrophe that keeps a spreadsheet from running a cell
_BLOCK = re.compile(r"^<(\w+)[^<>\n]*>[ \t]*\n.*?^</\1>", re.MULTILINE | re.DOTALL)  # LingPy's <scorer> etc.


class Row(NamedTuple):
    line: int
    cells: list[str]  # tidy
    written: list[str]  # as they were typed
    may_be_short: bool = False  # editors strip the tabs at the end of a line, but no commas


Rows = list[Row]


def split_lines(text: str) -> tuple[list[str], dict[int, str]]:
    """The lines, with those of LingPy's blocks left empty; and each block by its first line."""
    text = io.StringIO(text, newline=None).read()
    blocks = {}

    def take_out(block: re.Match[str]) -> str:
        blocks[text.count("\n", 0, block.start()) + 1] = block[0]
        return "\n" * block[0].count("\n")

    return io.StringIO(_BLOCK.sub(take_out, text) if "\n</" in text else text).readlines(), blocks


def split_rows(text: str, name: str) -> Rows:
    """The rows that are not empty, comments too, by the delimiter that most lines agree on."""
    lines, _ = split_lines(text)
    return split_by(find_delimiter(lines), lines, name)


def find_delimiter(lines: list[str]) -> str:
    sample = list(islice((line for line in lines if line.strip() and not line.startswith("# ")), _SAMPLE))

    def rate(delimiter: str) -> tuple[int, float]:
        """The lines that it splits alike, and into how many cells."""
        if delimiter == "\t":  # editors strip the tabs at the end of a line, so their number varies
            return sum("\t" in line for line in sample), float("inf")
        widths = Counter(len(split_line(line, delimiter)) for line in sample)
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    return max(DELIMITERS, key=rate)


def split_line(line: str, delimiter: str) -> list[str]:
    """The tidy cells of one line, whatever its quotation marks."""
    rows = split_by(delimiter, [line], "The file", strict=False)
    return rows[0].cells if rows else []


def split_by(delimiter: str, lines: list[str], name: str, first: int = 1, strict: bool = True) -> Rows:
    """`first` is the number of the first line."""
    text = "".join(lines)
    guarded = bool(_GUARD.search(text))
    split = (
        _split_tabs(text, first) if delimiter == "\t" else _split_csv(lines, delimiter, name, first, strict)
    )
    rows = []
    for line, written, may_be_short in split:
        if guarded:
            written = [cell[1:] if _GUARD.match(cell) else cell for cell in written]
        if any(cells := tidy_cells(written)):
            rows.append(Row(line, cells, written, may_be_short))
    return rows


def to_rows(records: Iterable[tuple[int, list[str]]]) -> Rows:
    """The rows that another reader has found, each after its line."""
    rows = (Row(line, tidy_cells(written), written) for line, written in records)
    return [row for row in rows if any(row.cells)]


def is_comment(cells: list[str], width: int) -> bool:
    """A row that begins like a comment is data if it is full, as that of a set `#1` is."""
    first = cells[0]
    if not first.startswith(COMMENTS):
        return cells == [_FENCE]
    if first.startswith(("# ", "#@", "##")) or not any(cells[1:]):
        return True
    return len(cells) < width and 2 * sum(map(bool, cells)) <= width


def _split_tabs(text: str, number: int) -> Iterator[tuple[int, list[str], bool]]:
    """LingPy quotes nothing, so a lone quotation mark must not swallow the next rows."""
    for line in _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", "\r"), text).split("\n"):
        if '"' in line:
            joined, count = _QUOTED_TABS.subn(lambda cell: cell[0].replace("\t", " "), line)
            # A quoted tab is certain only where the row is then as wide as the header.
            yield number, list(map(_unquote, joined.replace("\r", "\n").split("\t"))), not count
        else:
            yield number, line.split("\t"), True
        number += 1 + line.count("\r")


def _split_csv(
    lines: list[str], delimiter: str, name: str, first: int, strict: bool
) -> Iterator[tuple[int, list[str], bool]]:
    reader = csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=True)
    number = first
    try:
        for cells in reader:
            yield number, cells, False
            number = first + reader.line_num
    except csv.Error as error:
        raise InputError(f"{name}, line {number}: {error}. Check the row's quotation marks.") from None


def _unquote(cell: str) -> str:
    """`"big" or "large"` is not a quoted cell, as its inner marks are single."""
    text = cell.strip()
    inner = text[1:-1]
    if len(text) > 1 and text[0] == text[-1] == '"' and '"' not in inner.replace('""', ""):
        return inner.replace('""', '"')
    return cell
