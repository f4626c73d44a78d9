"""Copy the tables of a CLDF dataset cell for cell, with its sources and media."""

import copy
import shutil
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from lingpy_cogtran.formats.cldf.source import CldfSource
from lingpy_cogtran.formats.table import find_free_name
from lingpy_cogtran.output.cldf.tables import METADATA, CldfTables, insert_column


def copy_tables(folder: Path, source: CldfSource) -> CldfTables:
    metadata = copy.deepcopy(source.metadata)
    metadata["tables"] = [t for t in metadata["tables"] if _list_files(source.folder / t["url"])]
    names = _rename_tables(metadata["tables"])
    bibliography = _list_files(source.folder / str(metadata.pop("dc:source", "sources.bib")))
    tables = CldfTables(folder, metadata | ({"dc:source": "sources.bib"} if bibliography else {}))
    for file in bibliography:
        shutil.copyfile(file, folder / f"sources.bib{'.zip' * (file.suffix == '.zip')}")
    for url, name in names.items():
        table, schema = source.read(source.schema[url]), tables.schema[name]
        tables.files[name] = rows = table.get_cells()
        declared = {column.header for column in schema.tableSchema.columns}
        for header in rows[0] if rows else ():
            if header not in declared:
                insert_column(schema.tableSchema.columns, {"name": header})
        if table.comments:
            schema.common_props["skos:note"] = [text for _, text in sorted(table.comments.items())]
    _copy_media(tables, source.folder)
    return tables


def _copy_media(tables: CldfTables, source: Path) -> None:
    """The files within the dataset's folder that the MediaTable names, such as its trees."""
    for row in tables.get_rows("MediaTable") if "MediaTable" in tables.schema else ():
        url = unquote(tables.get("MediaTable", row, "downloadUrl")).removeprefix("file:").lstrip("/")
        if ":" in url or ".." in PurePosixPath(url).parts or url in (*tables.files, METADATA):
            continue
        if (source / url).is_file() and (source / url).resolve().is_relative_to(source.resolve()):
            (tables.folder / url).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / url, tables.folder / url)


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
