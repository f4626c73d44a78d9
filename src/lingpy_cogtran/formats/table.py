"""A delimited text file as rows of tidy cells."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.limits import check_file_size

DELIMITERS = "\t,;"
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"(?:[^"\t]|"")*+"(?![^\t\n])')
_TITLE_ROWS = 50  # how far down the header may be


@dataclass(frozen=True)
class Table:
    name: str  # for messages
    header: list[str]
    rows: list[list[str]]  # as wide as the header
    lines: list[int]  # where each row stands in the file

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

    def without(self, marked: Sequence[bool]) -> "Table":
        kept = [not mark for mark in marked]
        return replace(self, rows=list(compress(self.rows, kept)), lines=list(compress(self.lines, kept)))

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


def fold(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, or of the `NAME.zip` that CLDF allows in its place, in NFC."""
    archive = path.with_name(f"{path.name}.zip")
    try:
        if archive.is_file() and not path.exists():
            with zipfile.ZipFile(archive) as files:
                check_file_size(files.getinfo(path.name).file_size, str(archive))
                content = files.read(path.name)
        elif path.is_file():
            check_file_size(path.stat().st_size, str(path))
            content = path.read_bytes()
        else:
            raise InputError(f"There is no file {path}: check the path.")
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as TSV or CSV in UTF-8.") from None
    except (zipfile.BadZipFile, KeyError):
        raise InputError(f"{archive} is damaged or lacks {path.name}: zip the table again.") from None
    return unicodedata.normalize("NFC", text)


def parse_table(
    text: str,
    name: str,
    is_header: Callable[[list[str]], bool],
    delimiters: Sequence[str] = DELIMITERS,
    comments: tuple[str, ...] = ("#",),
) -> Table | None:
    """The table under the first row that `is_header` accepts, without empty rows and comments."""
    lines = io.StringIO(text, newline=None).readlines()
    for start, line in enumerate(lines[:_TITLE_ROWS]):
        for delimiter in delimiters:
            cells = next(_split([line], delimiter, name, start, strict=False))[1]
            header = [" ".join(cell.split()) for cell in cells]
            if header and not header[0].startswith(comments) and is_header(header):
                return _read_rows(
                    name, header, _split(lines[start + 1 :], delimiter, name, start + 1), comments, delimiter
                )
    return None


def _read_rows(
    name: str,
    header: list[str],
    rows: Iterator[tuple[int, list[str]]],
    comments: tuple[str, ...],
    delimiter: str,
) -> Table:
    table = Table(name, header, [], [])
    width = len(header)
    for line, row in rows:
        if not any(row) or row[0].startswith(comments) or row == header:
            continue
        if row[0].startswith("#") and (len(row) != width or not any(row[1:])):
            continue
        if len(row) != width:
            # Editors strip the tabs at the end of a line, but no commas.
            if any(row[width:]) or (len(row) < width and delimiter != "\t"):
                raise InputError(
                    f"{name}, line {line}: the row has {len(row)} cells and the header {width}. "
                    "Give it one cell for each column."
                )
            row = (row + [""] * width)[:width]
        table.rows.append(row)
        table.lines.append(line)
    return table


def _split(
    lines: list[str], delimiter: str, name: str, offset: int, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    if delimiter == "\t":  # LingPy quotes nothing, so a lone quotation mark must not swallow the next rows
        number = offset + 1
        for line in _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", "\r"), "".join(lines)).split("\n"):
            cells = [cell.strip() for cell in line.replace("\r", "\n").split("\t")]
            yield number, list(map(_unquote, cells)) if '"' in line else cells
            number += 1 + line.count("\r")
        return
    reader = csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=True)
    number = offset + 1
    try:
        for cells in reader:
            yield number, list(map(str.strip, cells))
            number = offset + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {number}: {error}. Check the row's quotation marks.") from None


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
