"""What every reader makes of its file: entries, judgements about them, and languages."""

import re
import unicodedata
from collections.abc import Callable, Collection

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.table import Table, fold
from lingpy_cogtran.judgements import Coding

_SPREADSHEET_ERRORS = ("#n/a", "#ref!", "#value!", "#name?", "#div/0!", "#num!", "#null!")
NOTHING = frozenset(
    {"", "-", "–", "—", "?", "none", "null", "na", "n.a.", "n/a", "nan", *_SPREADSHEET_ERRORS}
)
MISCOUNTED = "its cognate IDs and its morphemes differ in number"
PROTO_COLUMNS = (
    "Is_Proto",
    "Proto",
    "Proto_Language",
    "Is_Proto_Language",
    "Reconstructed",
    "Is_Reconstructed",
)
_PROTO = re.compile(
    r"(?<![^\W\d_])(?i:(?:pre)?proto)(?![^\W\d_])"  # a word of its own: Proto-Panoan, Proto Polynesian
    r"|(?:^p|P)roto(?=[A-Z])"  # ProtoBai
    r"|^(?:pre)?proto(?!n$)\w|^(?:PRE)?PROTO(?!N$)\w|^Proto[a-z]{6}"  # run together, but not Proton(ese)
    r"|^[*∗](?!\w*\d\d)\s*\w"  # *PV, but not a starred code such as *D305
)


# By name, the default first. Each is read when it is chosen, given the sounds of the readable forms.
Codings = dict[str, Callable[[dict[str, Sounds]], Coding]]


def is_proto_name(name: str, id: str = "") -> bool:
    """An ID that is only the name in lower case says no more than the name."""
    return bool(_PROTO.search(name) or (fold(id) != fold(name) and _PROTO.search(id)))


def check_spellings(table: Table, names: list[str], listed: Collection[str] = ()) -> None:
    """A slip in a language's name would make two languages of one. Those that are `listed` are no slips."""
    seen: dict[str, str] = {}
    for name in dict.fromkeys(names):
        other = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name and not (name in listed and other in listed):
            raise InputError(
                f"{table.name}, line {table.lines[names.index(name)]}: the language {name!r} is also spelled "
                f"{other!r}. Use one spelling for one language, and distinct names for two."
            )


def number_by_content(table: Table) -> list[str]:
    """IDs for rows that have none, whatever the order of the rows and the columns."""
    places = sorted(range(len(table.header)), key=lambda place: fold(table.header[place]))
    keys = [[row[place].split() for place in places] for row in table.rows]
    numbers = {row: str(n) for n, row in enumerate(sorted(range(len(keys)), key=keys.__getitem__), 1)}
    return [numbers[row] for row in range(len(keys))]
