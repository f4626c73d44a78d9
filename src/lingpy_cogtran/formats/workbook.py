"""The sheets of a workbook, as the text that a spreadsheet program would save."""

import csv
import datetime
import io
import unicodedata
import zipfile
from pathlib import Path
from typing import Any

lazy import python_calamine as calamine

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.table import fold
from lingpy_cogtran.limits import check_file_size

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
Rows = list[list[str]]


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def read_sheet(path: Path, name: str | None = None) -> str:
    """The named sheet, or else the only one with a table, as tab-separated text."""
    sheets = read_sheets(path, name)
    tables = [sheet for sheet, rows in sheets.items() if sum(sum(map(bool, row)) > 1 for row in rows) > 1]
    if not tables:
        raise InputError(f"{path} has no table{f' in the sheet {name}' if name else ''}: check the file.")
    if len(tables) > 1:
        raise InputError(f"{path} has the sheets {', '.join(map(repr, tables))}: choose one with --sheet.")
    return to_text(sheets[tables[0]])


def read_sheets(path: Path, name: str | None = None) -> dict[str, Rows]:
    """The cells of the named sheet, or else of each visible one."""
    if not path.is_file():
        raise InputError(f"There is no file {path}: check the path.")
    try:
        check_file_size(_get_size(path), str(path))
        with calamine.CalamineWorkbook.from_path(path) as book:
            visible = [s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
            names = visible if name is None else [_find_sheet(book.sheet_names, name, path)]
            return {sheet: _read_cells(book, sheet, path.suffix.lower() != ".ods") for sheet in names}
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} cannot be read as a workbook ({error}): save it again.") from None


def to_text(rows: Rows) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


def _get_size(path: Path) -> int:
    """Most workbooks are zip files, and the limit is on what they hold."""
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return sum(file.file_size for file in archive.infolist() if file.filename.endswith((".xml", ".bin")))


def _find_sheet(names: list[str], wanted: str, path: Path) -> str:
    matches = [name for name in names if name == wanted] or [n for n in names if fold(n) == fold(wanted)]
    if len(matches) != 1:
        raise InputError(f"{path} has no sheet {wanted!r}: choose from {', '.join(map(repr, names))}.")
    return matches[0]


def _read_cells(book: Any, name: str, tells_merges: bool) -> Rows:
    """A cell that is merged downwards stands in each of its rows."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=tells_merges)
    rows = [list(map(_spell, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if tells_merges else ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return rows


def _spell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # 12, not 12.0
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    text = getattr(value, "value", value)  # an error, such as #NAME?, has its text there
    return unicodedata.normalize("NFC", str(text).replace("\t", " "))
