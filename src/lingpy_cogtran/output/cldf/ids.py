"""The IDs of a CLDF table: as the file spells them, and new ones."""

from collections.abc import Iterator
from itertools import count

from lingpy_cogtran.formats.text import tidy
from lingpy_cogtran.output.cldf.tables import CldfTables, Row


class Ids:
    def __init__(self, tables: CldfTables, component: str) -> None:
        self.tables, self.component = tables, component
        self.exists = component in tables.schema
        self.column = tables.find_column(component, "id") if self.exists else None
        rows = tables.get_rows(component) if self.column else []
        self.rows: dict[str, Row] = {tidy(tables.get(component, row, "id")): row for row in rows}
        self._new = self._iter_new()

    def spell(self, id: str) -> str:
        """From an ID as the readers tidy it to the ID as the file has it."""
        return self.rows[id][self.column.header] if self.column and id in self.rows else id

    def ensure(self, id: str, **values: object) -> str:
        """Add a row with this ID, if the dataset has the table and it lacks one."""
        if self.column and id and id not in self.rows:
            self.rows[id] = self.tables.add(self.component, id=id, **values)
        return self.spell(id)

    def make(self) -> str:
        return next(self._new)

    def _iter_new(self) -> Iterator[str]:
        is_number = self.column and self.column.datatype and self.column.datatype.base != "string"
        ids = (str(number) if is_number else f"cogtran-{number}" for number in count(1))
        return (id for id in ids if id not in self.rows)
