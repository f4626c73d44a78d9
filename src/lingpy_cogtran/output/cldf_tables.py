"""A CLDF dataset in memory, its cells as plain text: copied from a file, or built from the data model."""

import csv
import io
import json
import shutil
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Self

import pycldf
from csvw.metadata import Column, Table

from lingpy_cogtran.cognates import Sounds, Word
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.rows import DELIMITERS
from lingpy_cogtran.formats.table import fold, read_text
from lingpy_cogtran.phonology.sounds import split_morphemes

METADATA = "cldf-metadata.json"
TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
DIALECT = {"commentPrefix": None}
Row = dict[str, str]


@dataclass
class CldfTables:
    schema: pycldf.Dataset
    rows: dict[str, list[Row]]  # by the table's file name

    @classmethod
    def from_dataset(cls, folder: Path, dataset: Dataset) -> Self:
        """The forms as they were read. Sets that a program detected are not among the judgements."""
        folder.mkdir(exist_ok=True)
        metadata = {"@context": "http://www.w3.org/ns/csvw", "dc:conformsTo": TERMS + "Wordlist"}
        tables = cls(_load(folder, metadata | {"rdf:ID": dataset.family.name, "tables": []}), {})
        for component in ("FormTable", "LanguageTable", "ParameterTable", "CognateTable"):
            tables.add_table(component)
        for language in dataset.languages.values():
            marks = {"Is_Proto": language.proto, "Family": language.family}
            tables.add("LanguageTable", id=language.id, name=language.name, **marks)
        for id, name in dataset.concepts.items():
            tables.add("ParameterTable", id=id, name=name)
        for form in dataset.forms.values():
            tables.add_form(form.id, form.language, form.concept, form.sounds, Loan=form.loan)
        members = [(s.id, word) for s in dataset.family.sets for word in s.words if not dataset.automatic]
        for number, (cogid, word) in enumerate(members, 1):
            tables.add(
                "CognateTable",
                id=str(number),
                formReference=word.form_id,
                cognatesetReference=cogid,
                segmentSlice=_get_slice(word, dataset),
                alignment=word.alignment,
                Doubt=word.doubtful,
            )
        return tables

    @classmethod
    def from_cldf(cls, folder: Path, source: Path) -> Self:
        """Every table, cell for cell, and the sources. Media and trees stay behind."""
        folder.mkdir(exist_ok=True)
        metadata = json.loads(read_text(source))
        kept = {t["url"]: t for t in metadata["tables"] if _is_wanted(t, source.parent)}
        names = {url: "_".join(PurePosixPath(url).with_suffix(".csv").parts).lstrip("./_") for url in kept}
        dialects = {url: table.pop("dialect", metadata.get("dialect")) or {} for url, table in kept.items()}
        for url, table in kept.items():
            table["url"] = names[url]
            keys = [
                k
                for k in table["tableSchema"].get("foreignKeys", [])
                if k["reference"].get("resource") in kept
            ]
            for key in keys:
                key["reference"]["resource"] = names[key["reference"]["resource"]]
            table["tableSchema"]["foreignKeys"] = keys
        bibliography = source.parent / str(metadata.pop("dc:source", "sources.bib"))
        for suffix in ("", ".zip"):
            if (file := Path(f"{bibliography}{suffix}")).is_file():
                shutil.copyfile(file, folder / f"sources.bib{suffix}")
                metadata["dc:source"] = "sources.bib"
        schema = _load(folder, metadata | {"tables": list(kept.values())})
        return cls(
            schema, {names[u]: _read_rows(source.parent / u, schema[names[u]], dialects[u]) for u in kept}
        )

    def add_table(self, component: str) -> None:
        table = self.schema.add_component(component)
        table.tableSchema.get_column("ID").datatype = None  # IDs stay as they were, whatever they look like
        self.rows[table.url.string] = []

    def get_rows(self, component: str) -> list[Row]:
        return self.rows[self.schema[component].url.string]

    def get_column(self, component: str, name: str, example: object = "") -> Column:
        """The column for a CLDF property (in lower case) or a name. It is added if there is none."""
        table = self.schema[component]
        if column := table.tableSchema.get_column(TERMS + name if name[0].islower() else name):
            return column
        datatypes = {bool: "boolean", float: "decimal", int: "integer"}
        spec: dict[str, Any] = {"name": name, "datatype": datatypes.get(type(example), "string")}
        if name[0].islower():
            spec["propertyUrl"] = TERMS + name
        if isinstance(example, tuple):
            spec["separator"] = " "
        table.tableSchema.columns.append(column := Column.fromvalue(spec))
        return column

    def add(self, component: str, **values: object) -> None:
        row = {}
        for name, value in values.items():
            if value is not None:
                column = self.get_column(component, name, value)
                row[column.header] = _to_cell(value, column)
        self.get_rows(component).append(row)

    def add_form(self, id: str, language: str, concept: str, sounds: Sounds, **values: object) -> None:
        text = "".join(sounds)
        if self.schema.get(("FormTable", "value")):
            values["value"] = text
        references = {"languageReference": language, "parameterReference": concept}
        self.add("FormTable", id=id, form=text, segments=sounds, **references, **values)

    def write(self) -> None:
        for table in self.schema.tables:
            rows, columns = (
                self.rows[table.url.string],
                [c for c in table.tableSchema.columns if not c.virtual],
            )
            for column in columns:
                if column.required and not all(row.get(column.header) for row in rows):
                    column.required = False
            table.common_props["dc:extent"] = len(rows)
            with open(
                Path(self.schema.directory) / table.url.string, "w", encoding="utf-8", newline=""
            ) as file:
                writer = csv.DictWriter(file, [column.header for column in columns], lineterminator="\n")
                writer.writeheader()
                writer.writerows(rows)
        self.schema.write_metadata()


def _to_cell(value: object, column: Column) -> str:
    if isinstance(value, tuple):
        return (column.separator or " ").join(value)
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.4f}" if isinstance(value, float) else str(value)


def _get_slice(word: Word, dataset: Dataset) -> str | None:
    if word.morpheme is None:
        return None
    start = sum(
        len(before) + 1 for before in split_morphemes(dataset.forms[word.form_id].sounds)[: word.morpheme]
    )
    return f"{start + 1}:{start + len(word.sounds)}"


def _load(folder: Path, metadata: dict[str, Any]) -> pycldf.Dataset:
    (folder / METADATA).write_text(json.dumps(metadata | {"dialect": DIALECT}), encoding="utf-8")
    with warnings.catch_warnings(action="ignore"):
        return pycldf.Dataset.from_metadata(folder / METADATA)


def _is_wanted(table: dict[str, Any], folder: Path) -> bool:
    there = any((folder / f"{table['url']}{suffix}").is_file() for suffix in ("", ".zip"))
    return there and table.get("dc:conformsTo") not in (TERMS + "MediaTable", TERMS + "TreeTable")


def _read_rows(path: Path, table: Table, dialect: dict[str, Any]) -> list[Row]:
    """The cells as they stand, which the readers would trim and normalise."""
    file = path if path.is_file() else zipfile.Path(f"{path}.zip", path.name)
    text = file.read_bytes().decode("utf-8-sig")
    columns = [column for column in table.tableSchema.columns if not column.virtual]
    titles = {fold(str(title)): c.header for c in columns for title in (c.name, c.header, c.titles) if title}
    comment = dialect.get("commentPrefix", "#") or ()
    for delimiter in (dialect.get("delimiter", ","), *DELIMITERS):
        lines = [] if dialect.get("header", True) else [[column.header for column in columns]]
        lines += csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        rows = [
            r for r in lines if "".join(r).strip() and not r[0].startswith(comment if any(r[1:]) else "#")
        ]
        for start, cells in enumerate(rows):
            if sum(fold(cell) in titles for cell in cells) >= min(2, len(columns)):
                header = [titles.get(fold(cell), cell.strip()) for cell in cells]
                unlisted = [name for name in header if name and fold(name) not in titles]
                table.tableSchema.columns += [Column.fromvalue({"name": name}) for name in unlisted]
                return [
                    {name: cell for name, cell in zip(header, row, strict=False) if name}
                    for row in rows[start + 1 :]
                    if row != cells
                ]
    return []
