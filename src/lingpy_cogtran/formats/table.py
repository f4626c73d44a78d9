"""A table with a header, as people type and save it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import compress, count, islice

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.rows import DELIMITERS, Row, Rows, is_comment, split_by, split_line, split_lines
from lingpy_cogtran.formats.rows import split_rows as split_rows
from lingpy_cogtran.formats.text import read_text as read_text

TITLE_ROWS = 50  # how far down the header may be, comments aside


@dataclass(frozen=True)
class Table:
    name: str  # for messages
    header: list[str]
    rows: list[list[str]]  # tidy, and as wide as the header
    lines: list[int]  # where each row stands in the file
    written: list[list[str]] = field(default_factory=list)  # the rows as they were typed
    comments: dict[int, str] = field(default_factory=dict)  # by line; titles too
    start: int = 0  # the header's line

    def find(self, *names: str | None) -> str | None:
        """The first of these columns that the table has, as the header spells it."""
        for name in filter(None, names):
            matches = [column for column in self.header if fold(column) == fold(name)]
            if len(matches) > 1:
                raise InputError(f"{self.name} has two columns called {matches[0]}: rename one.")
            if matches:
                return matches[0]
        return None

    def get(self, *names: str | None) -> list[str]:
        """The cells of the first of these columns that the table has, or else empty cells."""
        name = self.find(*names)
        if name is None:
            return [""] * len(self.rows)
        place = self.header.index(name)
        return [row[place] for row in self.rows]

    def get_names(self, *names: str) -> list[str]:
        """As `get`, with single plain spaces."""
        return [" ".join(cell.split()) for cell in self.get(*names)]

    def get_cells(self) -> list[dict[str, str]]:
        """Each row as it was typed, by column. A column with no name, or with another's, gets one."""
        rows = self.written or self.rows
        names: dict[int, str] = {}
        for place, name in enumerate(self.header):
            if name or any(row[place] for row in self.rows):
                names[place] = find_free_name(name or f"COLUMN_{place + 1}", lambda n: n in names.values())
        if len(names) == len(self.header):
            return [dict(zip(names.values(), row, strict=True)) for row in rows]
        return [{name: row[place] for place, name in names.items()} for row in rows]

    def without(self, marked: Sequence[bool]) -> Table:
        kept = [not mark for mark in marked]
        return replace(
            self,
            rows=list(compress(self.rows, kept)),
            lines=list(compress(self.lines, kept)),
            written=list(compress(self.written, kept)),
        )

    def check_unique(self, ids: Sequence[str]) -> None:
        seen: dict[str, int] = {}
        for id, line in zip(ids, self.lines, strict=True):
            if not id:
                raise InputError(f"{self.name}, line {line}: the row has no ID. Give it one.")
            if seen.setdefault(id, line) != line:
                raise InputError(
                    f"{self.name}, line {line}: the ID {id!r} is also in line {seen[id]}. "
                    "Give each row its own."
                )


@lru_cache(maxsize=1 << 14)
def fold(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def find_free_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """The name itself, or else `NAME_2`, `NAME_3` and so on."""
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(free for free in names if not is_taken(free))


def parse_table(text: str, name: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table under the first row that `is_header` accepts. One with a wider row below goes last."""
    lines, blocks = split_lines(text)
    filled = (place for place, line in enumerate(lines) if line.strip(" \t,;\n") and not _is_remark(line))
    places = list(islice(filled, TITLE_ROWS + 1))
    candidates = []
    for place, below in zip(places, places[1:] + places[-1:], strict=True):
        for delimiter in DELIMITERS:
            header = _get_names(split_line(lines[place], delimiter))
            if header and not is_comment(header, len(header)) and is_header(header):
                too_narrow = any(split_line(lines[below], delimiter)[len(header) :])
                candidates.append((too_narrow, place, delimiter))
    if not candidates:
        return None
    _, start, delimiter = min(candidates)
    table = make_table(name, split_by(delimiter, lines[start:], name, start + 1))
    titles = {number: line for number, line in enumerate(lines[:start], 1) if line.strip(" \t,;\n")}
    comments = titles | {number: lines[number - 1] for number in table.comments} | blocks
    return replace(table, comments={number: comments[number].rstrip() for number in sorted(comments)})


def make_table(name: str, rows: Rows, start: int = 0, header: list[str] | None = None) -> Table:
    """The table under `rows[start]`, without comments and repeated headers. `header` renames its columns."""
    heading = rows[start]
    header = header or _get_names(heading.cells)
    titles = {row.line: " ".join(filter(None, row.cells)) for row in rows[:start]}
    table = Table(name, header, [], [], comments=titles, start=heading.line)
    width = len(header)
    for row in rows[start + 1 :]:
        if is_comment(row.cells, width):
            table.comments[row.line] = "\t".join(row.cells).rstrip()
        elif row.cells != heading.cells:
            if len(row.cells) != width:
                row = _fit(row, width, name)
            table.rows.append(row.cells)
            table.written.append(row.written)
            table.lines.append(row.line)
    return table


def _fit(row: Row, width: int, name: str) -> Row:
    """A row may have spare empty cells, or lack the last ones where an editor has stripped its tabs."""
    if any(row.cells[width:]) or (len(row.cells) < width and not row.may_be_short):
        raise InputError(
            f"{name}, line {row.line}: the row has {len(row.cells)} cells and the header {width}. "
            "Give it one cell for each column, and check its quotation marks."
        )
    padding = [""] * width
    return Row(row.line, (row.cells + padding)[:width], (row.written + padding)[:width])


def _get_names(cells: list[str]) -> list[str]:
    return [" ".join(cell.split()) for cell in cells]


def _is_remark(line: str) -> bool:
    """A comment above the header, which `#` may begin only as the name of a column."""
    return line.startswith(("#", "@")) and not line.startswith(("#\t", "#,", "#;"))
