"""What each row of a wide table is about: its meaning and, if the rows are sets, its set."""

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.entries import number_by_content
from lingpy_cogtran.formats.sheets.column import Column, get_cells
from lingpy_cogtran.formats.table import Table


def read_concepts(columns: list[Column]) -> list[str]:
    """A row with no gloss, set ID or number of its own goes on with the row above, as for a synonym."""
    concepts = _spell_alike([" ".join(cell.split()) for cell in get_cells(columns, "concept")])
    if not any(concepts):
        return concepts
    numbers, cogids = get_cells(columns, "number"), get_cells(columns, "set")
    for row, number in enumerate(numbers):
        if concepts[row] or cogids[row]:
            continue
        if row and number in ("", numbers[row - 1]):
            concepts[row] = concepts[row - 1]
        elif number not in ("", "0"):  # Starling's row 0 describes the languages
            concepts[row] = f"no. {number}"
    return concepts


def _spell_alike(glosses: list[str]) -> list[str]:
    """`Moon.` is `moon`, if the table has both."""
    keys = {gloss: gloss.casefold().rstrip(".") for gloss in glosses}
    plainest = {keys[gloss]: gloss for gloss in sorted(keys, key=lambda gloss: (-len(gloss), gloss))}
    return [plainest[keys[gloss]] for gloss in glosses]


def read_cogids(table: Table, columns: list[Column], concepts: list[str]) -> list[str]:
    """Where there are no set IDs, the rows' numbers serve, or else numbers are made."""
    cogids, numbers = get_cells(columns, "set"), get_cells(columns, "number")
    if any(cogids) and any(concepts):
        _check_shared(table, cogids, concepts)
        return cogids
    cogids = cogids if any(cogids) else numbers
    if any(cogids) and not any(concepts) and len(cogids) == len(table.rows):
        table.check_unique(cogids)
    if all(cogids) and len(set(cogids)) == len(cogids):
        return cogids
    rows = [list(row) for row in zip(*(column.cells for column in columns), strict=True)]
    return number_by_content(Table(table.name, [column.name for column in columns], rows, []))


def _check_shared(table: Table, cogids: list[str], concepts: list[str]) -> None:
    """Rows with one meaning may share a set ID. Under another meaning it is more likely a slip."""
    first_rows: dict[str, int] = {}
    for row, cogid in enumerate(cogids):
        first = first_rows.setdefault(cogid, row)
        if cogid and concepts[row] != concepts[first]:
            raise InputError(
                f"{table.name}, line {table.lines[row]}: the ID {cogid!r} is also in line "
                f"{table.lines[first]}, with another meaning. Give each set one row or, if the column has no "
                "set IDs, make it a remark with --columns."
            )
