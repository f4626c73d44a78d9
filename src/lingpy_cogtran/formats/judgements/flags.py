"""Columns that say yes or no of a row: loans, doubtful judgements, and the like."""

import re
from functools import lru_cache

from lingpy_cogtran.formats.entries import NOTHING
from lingpy_cogtran.formats.table import Table, fold

LOAN = ("Loan", "Borrowing", "Borrowed")
DOUBT = ("Doubt", "Uncertain_Cognacy")
SHOWN = 5  # values in a note

_YES = {"true", "yes", "y", "t", "x", "+", "✓", "✔", "doubt", "doubtful"}
_NO = {"false", "no", "n", "f", *NOTHING} - {"?"}
# The same in other languages, as their spreadsheets write them.
_YES |= {"wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "истина", "ja", "oui", "si", "sí", "sim"}
_NO |= {"falsch", "faux", "falso", "onwaar", "ложь", "nein", "nee", "non", "não"}
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?(e[-+]?[0-9]+)?|[-+]?inf")
_DENIAL = re.compile(r"\b(no|not|non|never|little|unlikely|inherited|native|indigenous|unborrowed)\b")
_DONOR = re.compile(r"([12]\. )?[<←]? ?[^\W\d_][^\d]*")  # `Malay`, `< Malay`, or WOLD's `1. clearly borrowed`
_HEDGE = re.compile(r"\?|\b(perhaps|maybe|possibl[ey]|unknown|unclear|uncertain|unsure|check\w*|todo|tbd)\b")


@lru_cache(maxsize=1 << 10)
def read_flag(cell: str) -> bool | None:
    """None if the cell says neither yes nor no."""
    text = cell.lower()
    if _NUMBER.fullmatch(text):
        return {0.0: False, 1.0: True}.get(float(text.replace(",", ".")))
    return True if text in _YES else False if text in _NO else None


def read_loan(cell: str) -> bool | None:
    """As `read_flag`, but the cell may also describe the loan, or name the donor."""
    text = cell.lower()
    if (flag := read_flag(cell)) is not None or _NUMBER.fullmatch(text):
        return flag
    if _DENIAL.search(text):
        return False
    return True if _DONOR.fullmatch(text) and not _HEDGE.search(text) else None


def get_flags(table: Table, *names: str) -> list[bool]:
    """Which rows are marked in any of these columns."""
    flags = [False] * len(table.rows)
    for name in filter(table.find, names):
        cells = table.get(name)
        meanings = _interpret(name, cells)
        flags = [flag or bool(meanings[cell]) for flag, cell in zip(flags, cells, strict=True)]
    return flags


def describe_flags(table: Table, *names: str) -> list[str]:
    """What was made of the values that are no plain yes or no."""
    notes = []
    for name in filter(None, map(table.find, names)):
        cells = table.get(name)
        if _holds_groups(name, cells):
            notes.append(f"The column {name} numbers groups of words, and marks no loans.")
            continue
        odd = {cell: flag for cell, flag in _interpret(name, cells).items() if read_flag(cell) is None}
        if unclear := [cell for cell, flag in odd.items() if flag is None]:
            notes.append(f"In the column {name}, read as no mark: {_show(unclear)}. Write 1 or 0.")
        if donors := [cell for cell, flag in odd.items() if flag]:
            notes.append(f"In the column {name}, read as a loan: {_show(donors)}.")
    return notes


def _interpret(name: str, cells: list[str]) -> dict[str, bool | None]:
    if _holds_groups(name, cells):
        return dict.fromkeys(cells, False)
    read = read_loan if fold(name) in map(fold, LOAN) else read_flag
    return {cell: read(cell) for cell in set(cells)}


def _holds_groups(name: str, cells: list[str]) -> bool:
    """Numbered clusters of borrowings hold the donor's word too. In them, 1 is a number like the others."""
    if fold(name) not in map(fold, LOAN):
        return False
    numbers = [cell for cell in cells if cell.isdecimal() and cell != "0"]
    others = [number for number in numbers if number != "1"]
    return 2 * len(others) > len(numbers) and (fold(name) == "borrowing" or len(set(others)) > 2)


def _show(cells: list[str]) -> str:
    return ", ".join(map(repr, sorted(cells)[:SHOWN])) + ", …" * (len(cells) > SHOWN)
