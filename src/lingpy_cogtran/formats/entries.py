"""What every reader makes of its file: entries, judgements about them, and languages."""

import re
from collections.abc import Callable

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.formats.table import Table, fold
from lingpy_cogtran.judgements import Coding

NOTHING = frozenset({"", "-", "?", "none", "null", "na", "n/a", "nan", "#n/a", "#ref!", "#value!"})
MISCOUNTED = "its cognate IDs and its morphemes differ in number"
_FALSE = NOTHING | {"0", "false", "no", "n", "f"}
_PROTO = re.compile(
    r"(?<![^\W\d_])(?i:(?:pre)?proto)(?![^\W\d_])"  # a word of its own: Proto-Panoan, Proto Polynesian
    r"|(?:^p|P)roto(?=[A-Z])"  # ProtoBai
    r"|^(?:pre)?proto[a-z]{3}|^PROTO[A-Z]{3}|^Proto[a-z]{6}"  # run together, and longer than Proton(ese)
)


# By name, the default first. Each is read when it is chosen, given the sounds of the readable forms.
Codings = dict[str, Callable[[dict[str, Sounds]], Coding]]


def is_true(cell: str) -> bool:
    return cell.lower() not in _FALSE


def get_flags(table: Table, *names: str) -> list[bool]:
    """Which rows are marked in any of these columns. A column of numbered groups marks nothing."""
    flags = [False] * len(table.rows)
    for name in filter(table.find, names):
        cells = table.get(name)
        if not any(cell.isdecimal() and cell not in "01" for cell in set(cells)):
            flags = [flag or is_true(cell) for flag, cell in zip(flags, cells, strict=True)]
    return flags


def get_loans(table: Table) -> list[bool]:
    return get_flags(table, "Loan", "Borrowing", "Borrowed")


def get_doubts(table: Table) -> list[bool]:
    return get_flags(table, "Doubt", "Uncertain_Cognacy")


def drop_computed(table: Table) -> tuple[Table, list[str]]:
    """The table without what an earlier run computed, which is no evidence, and a note if there was any."""
    marked = get_flags(table, "Computed")
    if not any(marked):
        return table, []
    return table.without(marked), [f"Forms marked as computed, and so not read: {sum(marked):,}."]


def is_proto_name(name: str, id: str = "") -> bool:
    """An ID that is only the name in lower case says no more than the name."""
    return bool(_PROTO.search(name) or (fold(id) != fold(name) and _PROTO.search(id)))


def number_by_content(table: Table) -> list[str]:
    """IDs for rows that have none, whatever the order of the rows and the columns."""
    places = sorted(range(len(table.header)), key=lambda place: fold(table.header[place]))
    keys = [[row[place].split() for place in places] for row in table.rows]
    numbers = {row: str(n) for n, row in enumerate(sorted(range(len(keys)), key=keys.__getitem__), 1)}
    return [numbers[row] for row in range(len(keys))]
