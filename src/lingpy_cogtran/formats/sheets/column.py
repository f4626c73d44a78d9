"""A column of a wide table, with what it is taken for."""

import re
from dataclasses import dataclass
from functools import cached_property

from lingpy_cogtran.formats.words.cells import is_no_word, split_cell

_NUMBER_OR_DATE = re.compile(r"[\d\W]*|[\d-]+T[\d:.]+")


@dataclass(eq=False)
class Column:
    name: str  # its heading, or else its place
    cells: list[str]
    written: list[str]  # the cells as they were typed
    role: str = ""  # one of the user's `ROLES`, or `number` for the rows' numbers, or `code` for judgements
    language: str = ""  # whose words, codes or remarks it has
    named: bool = True

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if not is_no_word(cell)]

    @cached_property
    def words(self) -> list[list[str]]:
        return [split_cell(cell) for cell in self.cells]

    @property
    def is_numeric(self) -> bool:
        return bool(self.filled) and all(map(_NUMBER_OR_DATE.fullmatch, self.filled))

    @property
    def has_words(self) -> bool:
        return self.role in ("language", "proto")


def get_cells(columns: list[Column], role: str, language: str = "") -> list[str]:
    """The cells of the first column with this role, or else empty cells."""
    for column in columns:
        if column.role == role and language in ("", column.language):
            return column.cells
    return [""] * len(columns[0].cells)
