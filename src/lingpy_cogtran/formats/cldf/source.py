"""The tables of a CLDF dataset, as its metadata declares them. csvw reads the dialects and the values."""

import csv
import io
import json
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import pycldf
from csvw import metadata as csvw
from csvw.dsv import UnicodeReaderWithLineNumber
from csvw.dsv_dialects import Dialect

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.cldf.values import interpret
from lingpy_cogtran.formats.rows import Row, Rows, split_rows, to_rows
from lingpy_cogtran.formats.table import TITLE_ROWS, Table, fold, make_table
from lingpy_cogtran.formats.text import read_text

METADATA_FREE = {
    "forms.csv": "FormTable",
    "cognates.csv": "CognateTable",
    "languages.csv": "LanguageTable",
    "parameters.csv": "ParameterTable",
}


class CldfSource:
    """Reads each table once, and keeps it for the writer."""

    def __init__(self, path: Path, metadata: dict[str, Any]) -> None:
        self.path, self.folder, self.metadata = path, path.parent, metadata
        self.schema = load_schema(path, metadata)
        self._tables: dict[str, Table] = {}
        self._components: dict[str, Table] = {}

    @classmethod
    def from_metadata(cls, path: Path) -> Self:
        text = read_text(path)
        try:
            return cls(path, json.loads(text))
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, AssertionError, RecursionError) as error:
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:120]
            raise InputError(
                f"{path} is not CLDF metadata ({cause}): check it with `cldf validate`."
            ) from None

    @classmethod
    def from_data(cls, path: Path) -> Self:
        """A `forms.csv` without metadata, and the tables beside it that have CLDF's usual names."""
        dataset = pycldf.Wordlist.from_metadata(path.parent)
        for name, component in METADATA_FREE.items():
            if component not in dataset and (path.parent / name).is_file():
                dataset.add_component(component)
        return cls(path, dataset.tablegroup.asdict(omit_defaults=True))

    @classmethod
    def from_pycldf(cls, dataset: pycldf.Dataset) -> Self:
        if "://" in str(dataset.directory):
            raise InputError(f"{dataset.directory} is a URL, and nothing is downloaded: fetch the dataset.")
        return cls(Path(dataset.directory) / dataset.filename, dataset.tablegroup.asdict(omit_defaults=True))

    def get(self, component: str, *required: str) -> Table | None:
        """A component's values, with CLDF's own names for the columns."""
        schema = self.schema.get(component)
        if schema is None:
            return None
        if component not in self._components:
            with warnings.catch_warnings(action="ignore"):
                self._components[component] = interpret(self.read(schema), schema)
        table = self._components[component]
        if table.header and (missing := [name for name in required if not table.find(name)]):
            raise InputError(
                f"{table.name} has no header with {' and '.join(missing)}: add it, or correct the metadata."
            )
        return table

    def read(self, schema: csvw.Table) -> Table:
        """A table's cells, with the metadata's names for the columns."""
        url = schema.url.string
        if url not in self._tables:
            self._tables[url] = _read_table(self.folder / url, schema, self.schema.tablegroup.dialect)
        return self._tables[url]


def load_schema(path: Path, metadata: dict[str, Any]) -> pycldf.Dataset:
    for part in (metadata, *metadata["tables"]):
        links = [part[key] for key in ("tableSchema", "dialect") if isinstance(part.get(key), str)]
        if links or "://" in part.get("url", ""):
            raise InputError(
                f"{path} links to {(links or [part['url']])[0]}, and links are not followed: "
                "keep the tables beside the metadata, and their schemas in it."
            )
    with warnings.catch_warnings(action="ignore"):
        return pycldf.Dataset(csvw.TableGroup.from_file(path, data=json.loads(json.dumps(metadata))))


def _read_table(path: Path, schema: csvw.Table, common_dialect: Dialect | None) -> Table:
    dialect = schema.dialect or common_dialect or Dialect()
    columns = [column for column in schema.tableSchema.columns if not column.virtual]
    encoding = dialect.python_encoding.lower()
    text = read_text(path, "utf-8-sig" if encoding in ("utf-8", "utf8") else encoding)
    rows, comments = _split(text, dialect, path)
    if not rows:
        return Table(str(path), [], [], [])
    if not dialect.header or dialect.headerRowCount == 0:
        names = [column.header for column in columns]
        rows = [Row(0, names, names), *rows]
    start = _find_header(rows, columns)
    if start is None:  # a spreadsheet has saved it with another delimiter
        rows = split_rows(text, str(path))
        start = _find_header(rows, columns)
    if start is None:
        expected = ", ".join(column.header for column in columns[:3])
        raise InputError(f"{path} has no header with {expected}: add it, or correct the metadata.")
    del rows[start + 1 : start + dialect.headerRowCount]
    table = make_table(str(path), rows, start, _name_columns(rows[start].cells, columns))
    return replace(table, comments=table.comments | comments)


def _split(text: str, dialect: Dialect, path: Path) -> tuple[Rows, dict[int, str]]:
    """The rows, and the comments by their lines."""
    with UnicodeReaderWithLineNumber(io.StringIO(text, newline=""), dialect=dialect) as reader:
        try:
            rows = to_rows(reader)
        except csv.Error as error:
            if rows := _split_otherwise(text, dialect, path):
                return rows, {}
            raise InputError(
                f"{path}, line {reader.lineno + 1}: {error}. Check the row's quotation marks."
            ) from None
    return rows, {line + 1: comment for line, comment in reader.comments}


def _split_otherwise(text: str, dialect: Dialect, path: Path) -> Rows:
    """The rows of a file that has another delimiter than the declared one; none if it has that one."""
    return [] if dialect.delimiter in text.partition("\n")[0] else split_rows(text, str(path))


def _get_titles(column: csvw.Column) -> list[str]:
    titles = [title for group in (column.titles or {}).values() for title in group]
    return [column.header, *titles]


def _find_header(rows: Rows, columns: list[csvw.Column]) -> int | None:
    titles = {fold(title) for column in columns for title in _get_titles(column)}
    for place, row in enumerate(rows[:TITLE_ROWS]):
        if sum(fold(cell) in titles for cell in row.cells) >= min(2, len(columns)):
            return place
    return None


def _name_columns(cells: list[str], columns: list[csvw.Column]) -> list[str]:
    """A cell names the column that has it as a title, or else the one that differs only in its spelling."""
    exact = {title: column.header for column in columns for title in _get_titles(column)}
    found = {exact[cell] for cell in cells if cell in exact}
    loose = {fold(title): header for title, header in exact.items() if header not in found}
    return [exact.get(cell) or loose.get(fold(cell), cell) for cell in cells]
