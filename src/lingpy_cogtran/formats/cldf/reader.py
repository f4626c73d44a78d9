"""Read a CLDF wordlist. pycldf finds the tables and columns; the rows are read as plain text, for speed."""

import json
import warnings
from dataclasses import replace
from pathlib import Path

import pycldf
from csvw.metadata import TableGroup

from lingpy_cogtran.dataset import Dataset, Language
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.assembly import assemble
from lingpy_cogtran.formats.entries import Codings, drop_computed, get_doubts, get_loans, is_proto_name
from lingpy_cogtran.formats.judgements.cognate_table import find_table_codings
from lingpy_cogtran.formats.judgements.columns import find_column_codings
from lingpy_cogtran.formats.reading import DEFAULT_READING, Reading
from lingpy_cogtran.formats.table import Table, fold, parse_table, read_text
from lingpy_cogtran.judgements import Entry

# The name that a column goes by here, whatever the dataset calls it.
_COLUMNS = {
    "id": "ID",
    "name": "Name",
    "form": "Form",
    "value": "Value",
    "segments": "Segments",
    "languageReference": "Language_ID",
    "parameterReference": "Parameter_ID",
    "formReference": "Form_ID",
    "cognatesetReference": "Cognateset_ID",
    "targetFormReference": "Target_Form_ID",
    "segmentSlice": "Segment_Slice",
    "alignment": "Alignment",
}
_PROTO_COLUMNS = (
    "Is_Proto",
    "Proto",
    "Proto_Language",
    "Is_Proto_Language",
    "Reconstructed",
    "Is_Reconstructed",
)


def read_cldf(
    path: Path, coding: str | None = None, seed: int = 0, reading: Reading = DEFAULT_READING
) -> Dataset:
    """Read the dataset that a metadata file describes."""
    cldf = _read_metadata(path)
    forms = _read_table(cldf, "FormTable", "ID", "Language_ID")
    if forms is None:
        raise InputError(f"{path} has no FormTable: give the metadata of a CLDF wordlist.")
    forms, notes = drop_computed(forms)
    entries = _read_entries(forms, _find_borrowed(cldf))
    codings: Codings = {}
    if cognates := _read_table(cldf, "CognateTable", "Form_ID", "Cognateset_ID"):
        codings = find_table_codings(drop_computed(cognates)[0], entries, _counts_from_zero(cldf, entries))
    codings |= find_column_codings(forms, entries)
    concepts = _read_table(cldf, "ParameterTable", "ID")
    folder = path.resolve().parent
    return assemble(
        path,
        entries,
        codings,
        coding,
        seed,
        name=str(cldf.properties.get("rdf:ID") or (folder.parent if folder.name == "cldf" else folder).name),
        is_cldf=True,
        notes=notes,
        reading=reading,
        languages=_read_languages(cldf),
        concepts=dict(zip(concepts.get("ID"), concepts.get("Name"), strict=True)) if concepts else {},
    )


def _read_metadata(path: Path) -> pycldf.Dataset:
    text = read_text(path)
    try:
        metadata = json.loads(text)
        for part in (metadata, *metadata["tables"]):
            links = [part[key] for key in ("tableSchema", "dialect") if isinstance(part.get(key), str)]
            if links or "://" in part.get("url", ""):
                raise InputError(
                    f"{path} links to {(links or [part['url']])[0]}, and links are not followed: "
                    "keep the tables beside the metadata, and their schemas in it."
                )
        with warnings.catch_warnings(action="ignore"):
            tables = TableGroup.from_file(path, data=metadata)
            return pycldf.Dataset(tables)
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, AssertionError, RecursionError) as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:120]
        raise InputError(f"{path} is not CLDF metadata ({cause}): check it with `cldf validate`.") from None


def _read_table(cldf: pycldf.Dataset, component: str, *required: str) -> Table | None:
    """A component's table, with CLDF's own names for its columns and spaces between the items of lists."""
    schema = cldf.get(component)
    if schema is None:
        return None
    path = Path(cldf.directory) / schema.url.string
    columns = {name: column for term, name in _COLUMNS.items() if (column := cldf.get((schema, term)))}
    names = {fold(str(t)): name for name, c in columns.items() for t in (c.name, c.header, c.titles) if t}

    def rename(header: list[str]) -> list[str]:
        claimed = {names[fold(title)] for title in header if fold(title) in names}
        taken = set(map(fold, claimed))
        return [names.get(fold(t)) or (f"{t} (other)" if fold(t) in taken else t) for t in header]

    text = read_text(path)
    if not text.strip():
        return Table(str(path), [], [], [])
    dialect = schema.dialect or cldf.tablegroup.dialect
    if dialect and not dialect.header:
        text = dialect.delimiter.join(column.header for column in schema.tableSchema.columns) + "\n" + text
    table = parse_table(
        text,
        str(path),
        lambda header: set(map(fold, required)) <= set(map(fold, rename(header))),
    )
    if table is None:
        expected = " and ".join(columns[name].header if name in columns else name for name in required)
        raise InputError(f"{path} has no header with {expected}: add it, or correct the metadata.")
    table = replace(table, header=rename(table.header))
    for name in ("Segments", "Alignment", "Segment_Slice"):
        separator = columns[name].separator if name in columns else None
        if separator and separator.strip() not in ("", "+") and name in table.header:
            place = table.header.index(name)
            for row in table.rows:
                row[place] = row[place].replace(separator, " ")
    return table


def _read_entries(forms: Table, borrowed: set[str]) -> list[Entry]:
    ids = forms.get("ID")
    forms.check_unique(ids)
    return list(
        map(
            Entry,
            ids,
            forms.get("Language_ID"),
            forms.get("Parameter_ID"),
            forms.get("Segments"),
            forms.get("Form", "Value"),
            [loan or id in borrowed for id, loan in zip(ids, get_loans(forms), strict=True)],
            get_doubts(forms),
        )
    )


def _find_borrowed(cldf: pycldf.Dataset) -> set[str]:
    """The targets of borrowings. A table of clusters lists the donors' own words too, so it marks none."""
    table = _read_table(cldf, "BorrowingTable", "Target_Form_ID")
    return set(table.get("Target_Form_ID")) if table and not table.find("Xenolog_Cluster_ID") else set()


def _counts_from_zero(cldf: pycldf.Dataset, entries: list[Entry]) -> bool:
    if any("0" in (entry.id, entry.concept) for entry in entries):
        return True
    sets = _read_table(cldf, "CognatesetTable", "ID")
    return sets is not None and "0" in sets.get("ID")


def _read_languages(cldf: pycldf.Dataset) -> dict[str, Language]:
    table = _read_table(cldf, "LanguageTable", "ID")
    if table is None:
        return {}
    table, _ = drop_computed(table)
    table.check_unique(table.get("ID"))
    # A column of this name may also hold each language's ancestor, so only a plain yes counts.
    marks = zip(*(table.get(name) for name in _PROTO_COLUMNS), strict=True)
    marked = [bool({cell.lower() for cell in cells} & {"true", "yes", "y", "1", "x"}) for cells in marks]
    return {
        id: Language(id, name or id, mark or is_proto_name(name or id, id), family)
        for id, name, mark, family in zip(
            table.get("ID"), table.get("Name"), marked, table.get("Family"), strict=True
        )
    }
