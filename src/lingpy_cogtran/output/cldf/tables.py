"""A CLDF dataset in memory, its cells as plain text: a copy of the input's tables, or new ones."""

import copy
import csv
import re
import shutil
from pathlib import Path, PurePosixPath
from typing import Any, Self
from urllib.parse import unquote

from csvw.metadata import Column

from lingpy_cogtran.formats.cldf.source import CldfSource, load_schema
from lingpy_cogtran.formats.cldf.values import TERMS
from lingpy_cogtran.formats.table import find_free_name, fold

METADATA = "cldf-metadata.json"
DIALECT = {"commentPrefix": None}
DATATYPES = {bool: "boolean", float: "decimal", int: "integer"}
Row = dict[str, str]


class CldfTables:
    """A column is named by its CLDF property, in lower case, or else by its header."""

    def __init__(self, folder: Path, metadata: dict[str, Any]) -> None:
        folder.mkdir(exist_ok=True)
        self.folder, self.schema = folder, load_schema(folder / METADATA, metadata | {"dialect": DIALECT})
        self.files: dict[str, list[Row]] = {}  # by the table's file name
        self._rows: dict[str, list[Row]] = {}  # the same, by component
        self._columns: dict[tuple[str, str], Column | None] = {}  # to look one up in the schema is slow

    @classmethod
    def create(cls, folder: Path, name: str) -> Self:
        metadata = {"@context": "http://www.w3.org/ns/csvw", "dc:conformsTo": TERMS + "Wordlist"}
        tables = cls(folder, metadata | {"rdf:ID": name, "tables": []})
        for component in ("FormTable", "LanguageTable", "ParameterTable", "CognateTable"):
            tables.add_table(component)
        return tables

    @classmethod
    def copy(cls, folder: Path, source: CldfSource) -> Self:
        """Every table, cell for cell, with the sources and the media."""
        metadata = copy.deepcopy(source.metadata)
        metadata["tables"] = [t for t in metadata["tables"] if _list_files(source.folder / t["url"])]
        names = _rename_tables(metadata["tables"])
        bibliography = _list_files(source.folder / str(metadata.pop("dc:source", "sources.bib")))
        tables = cls(folder, metadata | ({"dc:source": "sources.bib"} if bibliography else {}))
        for file in bibliography:
            shutil.copyfile(file, folder / f"sources.bib{'.zip' * (file.suffix == '.zip')}")
        for url, name in names.items():
            table, schema = source.read(source.schema[url]), tables.schema[name]
            tables.files[name] = rows = table.get_cells()
            declared = {column.header for column in schema.tableSchema.columns}
            for header in rows[0] if rows else ():
                if header not in declared:
                    _insert_column(schema.tableSchema.columns, {"name": header})
            if table.comments:
                schema.common_props["skos:note"] = [text for _, text in sorted(table.comments.items())]
        tables._copy_media(source.folder)
        return tables

    def _copy_media(self, source: Path) -> None:
        """The files within the dataset's folder that the MediaTable names, such as its trees."""
        column = "MediaTable" in self.schema and self.find_column("MediaTable", "downloadUrl")
        for row in self.get_rows("MediaTable") if column else ():
            url = unquote(row.get(column.header, "")).removeprefix("file:").lstrip("/")  # type: ignore[union-attr]
            if ":" in url or ".." in PurePosixPath(url).parts or url in (*self.files, METADATA):
                continue
            if (source / url).is_file() and (source / url).resolve().is_relative_to(source.resolve()):
                (self.folder / url).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source / url, self.folder / url)

    def add_table(self, component: str) -> None:
        table = self.schema.add_component(component)
        table.tableSchema.get_column("ID").datatype = None  # IDs stay as they were, whatever they look like
        self.files[table.url.string] = []

    def get_rows(self, component: str) -> list[Row]:
        if component not in self._rows:
            self._rows[component] = self.files[self.schema[component].url.string]
        return self._rows[component]

    def find_column(self, component: str, name: str) -> Column | None:
        if (component, name) not in self._columns:
            schema = self.schema[component].tableSchema
            by_property = schema.get_column(TERMS + name) if name[0].islower() else None
            by_header = sorted(
                (column for column in schema.columns if fold(column.header) == fold(name)),
                key=lambda column: column.header != name,
            )
            self._columns[component, name] = by_property or next(iter(by_header), None)
        return self._columns[component, name]

    def get_column(self, component: str, name: str, example: object = "") -> Column:
        """The column is added if there is none, with the datatype of the example."""
        if column := self.find_column(component, name):
            return column
        spec: dict[str, Any] = {"name": name, "datatype": DATATYPES.get(type(example), "string")}
        if name[0].islower():
            spec |= {"name": name.capitalize() if name.islower() else name, "propertyUrl": TERMS + name}
        if isinstance(example, tuple):
            spec["separator"] = " "
        return self._insert(component, spec)

    def add_own_column(self, component: str, name: str) -> str:
        """A plain column for the linguist's cells. Gives its header, which is the name if that is free."""
        taken = {fold(column.header) for column in self.schema[component].tableSchema.columns}
        return self._insert(component, {"name": find_free_name(name, lambda n: fold(n) in taken)}).header

    def _insert(self, component: str, spec: dict[str, Any]) -> Column:
        self._columns.clear()
        return _insert_column(self.schema[component].tableSchema.columns, spec)

    def get(self, component: str, row: Row, name: str) -> str:
        column = self.find_column(component, name)
        return row.get(column.header, "").strip() if column else ""

    def update(self, component: str, row: Row, **values: object) -> Row:
        """None empties a cell, and adds no column."""
        for name, value in values.items():
            column = (
                self.find_column(component, name)
                if value is None
                else self.get_column(component, name, value)
            )
            if column and not column.virtual:
                row[column.header] = _to_cell(value, column)
        return row

    def add(self, component: str, **values: object) -> Row:
        self.get_rows(component).append(row := self.update(component, {}, **values))
        return row

    def write(self) -> None:
        for table in self.schema.tables:
            rows = self.files[table.url.string]
            columns = [column for column in table.tableSchema.columns if not column.virtual]
            for column in columns:
                if column.required and not all(row.get(column.header) for row in rows):
                    column.required = False
            table.common_props["dc:extent"] = len(rows)
            headers, nulls = [column.header for column in columns], [_to_cell(None, c) for c in columns]
            with open(self.folder / table.url.string, "w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file, lineterminator="\n")
                writer.writerow(headers)
                writer.writerows(map(row.get, headers, nulls) for row in rows)
        self.schema.write_metadata()


def _to_cell(value: object, column: Column) -> str:
    if value is None:
        return next(iter(column.inherit_null()), "")
    if isinstance(value, tuple):
        separator = column.separator or " "
        return (" " if separator.strip() in ("+", "_", "#") else separator).join(value)
    if isinstance(value, bool):
        if column.datatype and column.datatype.base == "boolean" and column.datatype.format:
            return column.write(value)
        is_number = column.datatype and column.datatype.base not in ("boolean", "string")
        return str(int(value)) if is_number else str(value).lower()
    return f"{value:.4f}" if isinstance(value, float) else str(value)


def _insert_column(columns: list[Column], spec: dict[str, Any]) -> Column:
    """Virtual columns must stay last. A header that CSVW does not allow as a name becomes a title."""
    if re.search(r"^_|\s", spec["name"]):
        spec["titles"] = spec.pop("name")
    columns.insert(sum(not column.virtual for column in columns), column := Column.fromvalue(spec))
    return column


def _list_files(path: Path) -> list[Path]:
    return [file for file in (path, Path(f"{path}.zip")) if file.is_file()]


def _rename_tables(tables: list[dict[str, Any]]) -> dict[str, str]:
    """Make each table a plain CSV file beside the metadata. Gives the new names by the old."""
    names: dict[str, str] = {}
    for table in tables:
        stem = "_".join(PurePosixPath(table["url"]).with_suffix("").parts).lstrip("./_")
        names[table["url"]] = find_free_name(stem, lambda name: f"{name}.csv" in names.values()) + ".csv"
    for table in tables:
        table["url"] = names[table["url"]]
        table.pop("dialect", None)
        keys = table["tableSchema"].get("foreignKeys", [])
        table["tableSchema"]["foreignKeys"] = [
            key for key in keys if key["reference"].get("resource") in names
        ]
        for key in table["tableSchema"]["foreignKeys"]:
            key["reference"]["resource"] = names[key["reference"]["resource"]]
    return names
