"""A CLDF dataset in memory, its cells as plain text."""

import csv
import re
from pathlib import Path
from typing import Any, Self

from csvw.metadata import Column

from lingpy_cogtran.formats.cldf.source import load_schema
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
        return insert_column(self.schema[component].tableSchema.columns, spec)

    def get(self, component: str, row: Row, name: str) -> str:
        column = self.find_column(component, name) if row else None
        return row.get(column.name or column.header, "").strip() if column else ""

    def update(self, component: str, row: Row, **values: object) -> Row:
        """None empties a cell, and adds no column."""
        for name, value in values.items():
            column = self._columns.get((component, name)) or self.find_column(component, name)
            if column is None and value is not None:
                column = self.get_column(component, name, value)
            if column and not column.virtual:
                row[column.name or column.header] = value if type(value) is str else _to_cell(value, column)
        return row

    def add(self, component: str, **values: object) -> Row:
        self.get_rows(component).append(row := self.update(component, {}, **values))
        return row

    def write(self) -> None:
        for table in self.schema.tables:
            rows = self.files[table.url.string]
            columns = [column for column in table.tableSchema.columns if not column.virtual]
            headers, nulls = [column.header for column in columns], [_to_cell(None, c) for c in columns]
            for column, header in zip(columns, headers, strict=True):
                if column.required and not all(row.get(header) for row in rows):
                    column.required = False
            table.common_props["dc:extent"] = len(rows)
            with open(self.folder / table.url.string, "w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file, lineterminator="\n")
                writer.writerow(headers)
                writer.writerows(map(row.get, headers, nulls, strict=True) for row in rows)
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


def insert_column(columns: list[Column], spec: dict[str, Any]) -> Column:
    """Virtual columns must stay last. A header that CSVW does not allow as a name becomes a title."""
    if re.search(r"^_|\s", spec["name"]):
        spec["titles"] = spec.pop("name")
    columns.insert(sum(not column.virtual for column in columns), column := Column.fromvalue(spec))
    return column
