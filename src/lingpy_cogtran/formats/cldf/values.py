"""What the cells of a CLDF table mean, given its columns' properties, nulls, defaults and datatypes."""

from dataclasses import replace
from typing import Any

from csvw import metadata as csvw

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.formats.judgements.cognate_table import LIST
from lingpy_cogtran.formats.table import Table, fold

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
# The name that a column goes by here, whatever the dataset calls it.
NAMES = {
    "id": "ID",
    "name": "Name",
    "form": "Form",
    "value": "Value",
    "comment": "Comment",
    "segments": "Segments",
    "languageReference": "Language_ID",
    "parameterReference": "Parameter_ID",
    "formReference": "Form_ID",
    "cognatesetReference": "Cognateset_ID",
    "targetFormReference": "Target_Form_ID",
    "segmentSlice": "Segment_Slice",
    "alignment": "Alignment",
}
_SPACED = ("Segments", "Alignment", "Segment_Slice")  # lists that are read with spaces between the items


def interpret(table: Table, schema: csvw.Table) -> Table:
    """The table with CLDF's own names, and each value as plain text."""
    if not table.header:
        return table
    columns = {column.header: column for column in schema.tableSchema.columns}
    virtual = [column for column in columns.values() if column.virtual and column.valueUrl]
    headers = table.header + [column.header for column in virtual]
    names = _rename(headers, columns)
    rows, written = list(table.rows), list(table.written)
    for place, header in enumerate(table.header):
        if header in columns and _needs_reading(columns[header], names[place]):
            cells = {row[place] for row in rows}
            values = {cell: _read(cell, columns[header], names[place]) for cell in cells}
            for number, row in enumerate(rows):
                if (value := values[row[place]]) != row[place]:
                    rows[number] = [*row[:place], value, *row[place + 1 :]]
                    written[number] = [*written[number][:place], value, *written[number][place + 1 :]]
    for number, row in enumerate(rows if virtual else ()):
        added = [column.valueUrl.expand(**dict(zip(headers, row, strict=False))) for column in virtual]
        rows[number], written[number] = row + added, written[number] + added
    return replace(table, header=names, rows=rows, written=written)


def parts_morphemes(column: csvw.Column | None) -> bool:
    """Whether the items of this list of segments are morphemes, each with spaces between its sounds."""
    return column is not None and (column.inherit("separator") or "").strip() in (BOUNDARY, "_", "#")


def _rename(headers: list[str], columns: dict[str, csvw.Column]) -> list[str]:
    terms = {h: str(columns[h].propertyUrl or "").removeprefix(TERMS) for h in headers if h in columns}
    names = {header: NAMES[term] for header, term in terms.items() if term in NAMES}
    taken = set(map(fold, names.values()))
    return [names.get(h) or (f"{h} (other)" if fold(h) in taken else h) for h in headers]


def _needs_reading(column: csvw.Column, name: str) -> bool:
    """Most columns declare nothing that changes their text, and to skip those halves the time."""
    datatype, separator = column.inherit("datatype"), column.inherit("separator")
    is_text = datatype is None or datatype.base in ("string", "anyURI", "json")
    if name in _SPACED:
        is_plain = separator in (None, " ")
    else:
        is_plain = separator is None or (name not in NAMES.values() and separator in " ,;")
    return not (is_text and is_plain and column.inherit_null() == [""] and not column.inherit("default"))


def _read(cell: str, column: csvw.Column, name: str) -> str:
    try:
        value = column.read(cell)
    except ValueError, ArithmeticError:  # a dataset that does not validate is read as far as it goes
        return "" if cell in column.inherit_null() else cell
    if not isinstance(value, list):
        return _spell(value)
    separator = column.inherit("separator")
    if name not in _SPACED:
        is_spaced = separator == " " and name not in NAMES.values()
        return (" " if is_spaced else LIST).join(filter(None, map(_spell, value)))
    # A null among the segments is a sound that is not known.
    items = [
        _spell(item) or "?" * bool(text.strip())
        for item, text in zip(value, cell.split(separator), strict=False)
    ]
    return (f" {BOUNDARY} " if parts_morphemes(column) else " ").join(items)


def _spell(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value).strip()
