"""What each column of a wide table holds, by its name, by its cells, or as the user says."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.cells import is_no_word, is_split, split_cell
from lingpy_cogtran.formats.sheets import names
from lingpy_cogtran.formats.table import Table, fold
from lingpy_cogtran.limits import check_languages

_NUMBER_OR_DATE = re.compile(r"[\d\W]*|[\d-]+T[\d:.]+")
_SUFFIX = re.compile(r"(.+?)(?:\s*(#)|[\s_.:(\-]+((?:cognate[\s_])?[^\W_]+)\)?)")
_IPA_LETTER = re.compile("[ŋθ\u0250-\u02ff]")
_PROSE = 4  # words in an average cell
_MOST_LABELS = 12  # such as parts of speech, each in several cells


@dataclass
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


def read_columns(table: Table, given: Mapping[str, str]) -> list[Column]:
    """The columns that have a name or a cell, each with its role."""
    check_languages(sum(not names.is_key(name) for name in table.header if name), table.name)
    columns = [
        Column(
            name or f"column {place + 1}",
            [row[place] for row in table.rows],
            [row[place] for row in table.written],
            named=bool(name),
        )
        for place, name in enumerate(table.header)
        if name or any(row[place] for row in table.rows)
    ]
    _attach_to_languages(columns)
    for name, role in given.items():
        for column in _find(columns, name, table.name):
            column.role = role
    chosen = [column for column in columns if column.role == "concept"]
    for column in columns:
        column.role = column.role or _guess_by_name(column) or _guess_by_cells(column)
    _find_glosses(columns)
    _settle_keys(columns, chosen)
    for column in columns:
        if not column.role and not column.named:
            raise InputError(f"{table.name}: {column.name} has no name. Name its language, or call it NOTE.")
        column.role = column.role or "language"
        if column.has_words:
            column.language = column.language or column.name
    return columns


def _find(columns: list[Column], name: str, where: str) -> list[Column]:
    found = (
        [column for column in columns if column.name == name]
        or [column for column in columns if not column.role and column.language == name]
        or [column for column in columns if fold(column.name) == fold(name)]
    )
    if not found:
        known = ", ".join(column.name for column in columns)
        raise InputError(f"{where} has no column {name!r}: for --columns, choose from {known}.")
    return found


def _attach_to_languages(columns: list[Column]) -> None:
    """A language may have several columns: `Arun IPA`, `Arun #`, or a `Notes` that follows each language."""
    parts = [_split_heading(column.name) for column in columns]
    bases = Counter(base for base, _ in parts)
    headings = [fold(column.name) if column.named else "" for column in columns]
    repeats = Counter(headings)
    owner, suffixes = "", []
    for column, (base, suffix), heading in zip(columns, parts, headings, strict=True):
        is_bare = heading in (*names.CODES, *names.REMARK, *names.WORDS) or (
            not heading and column.is_numeric
        )
        if owner and is_bare and repeats[heading] > 1:
            column.language, suffix = owner, heading or "code"
        elif names.is_key(base) or fold(base) in names.REMARK or is_bare:
            suffix = ""
        elif suffix in names.WORDS or (suffix and bases[base] > 1):
            column.language = owner = base
        else:
            owner, suffix = column.name, ""
        suffixes.append(suffix)
    best: dict[str, tuple[int, int]] = {}  # for each language, the rank and the place of its column of words
    for place, (column, suffix) in enumerate(zip(columns, suffixes, strict=True)):
        if suffix and suffix not in names.WORDS:
            column.role = "code" if suffix in names.CODES else "remark"
        elif column.filled:
            rank = (names.WORDS.index(suffix or "form"), place)
            best[column.language or column.name] = min(rank, best.get(column.language or column.name, rank))
    with_several = {column.language for column in columns}.intersection(best)
    for place, column in enumerate(columns):
        language = column.language or column.name
        if language in with_several and not column.role and best[language][1] != place:
            column.role, column.language = "remark", language


def _split_heading(name: str) -> tuple[str, str]:
    """`Arun IPA` is `Arun` and `ipa`, but `Old Irish` has no suffix."""
    match = _SUFFIX.fullmatch(name)
    suffix = match and ("code" if match[2] else fold(match[3]))
    if match and suffix in (*names.WORDS, *names.CODES, *names.REMARK, *names.CONCEPT):
        return match[1], str(suffix)
    return name, ""


def _guess_by_name(column: Column) -> str:
    name = fold(column.name)
    if column.language:
        return ""
    if name in names.SET:
        return "set" if column.filled or any(column.cells) else "remark"
    if name in names.NUMBER or column.name == "#":
        is_number = column.is_numeric or name == "id" or not any(map(str.isalpha, "".join(column.cells)))
        if is_number or (name != "n" and name != "item"):
            return "number"
    if names.mentions(column.name, names.CONCEPT) or name == "item":
        return "remark" if column.is_numeric and name not in names.CONCEPT else "concept"
    return "remark" if names.mentions(column.name, names.REMARK) else ""


def _guess_by_cells(column: Column) -> str:
    """Numbers, dates, a few labels, or sentences are no words of a language."""
    filled = column.filled
    if column.is_numeric:
        return "remark"
    if not filled or any(map(is_split, filled)):
        return ""
    labels = set(map(fold, filled))
    if len(filled) > 1 and labels <= names.LABELS or len(labels) <= min(_MOST_LABELS, len(filled) / 6):
        return "remark"
    words = [word for cell in column.words for word in cell]
    if sum(len(word.split()) for word in words) >= _PROSE * len(words):
        return "remark"
    is_sparse = 2 * len(filled) < len(column.cells)
    return "remark" if is_sparse and (not column.named or _is_english(column)) else ""


def _is_english(column: Column) -> bool:
    """Much of a short column, or a part of a long one, has words that we know."""
    count = names.count_english(column.filled)
    enough = count >= max(2, 0.4 * len(column.filled)) or count >= max(15, 0.1 * len(column.filled))
    return enough and not any(map(_IPA_LETTER.search, column.filled))


def _find_glosses(columns: list[Column]) -> None:
    """`English` or `Français` glosses the words, unless it is transcribed or stands among its relatives."""
    undecided = [column for column in columns if not column.role]
    titles = [fold(column.language or column.name) for column in undecided]
    others = [title for title in titles if title not in names.GLOSSING]
    are_data = len(others) < 2 or not set(others).isdisjoint(names.RELATIVES)
    leading = True  # no language has come yet
    for column, title in zip(undecided, titles, strict=True):
        lacks_concepts = leading and all(other.role != "concept" for other in columns)
        spelled = sum(bool(_IPA_LETTER.search(cell)) or is_split(cell) for cell in column.filled)
        is_plain = 10 * spelled <= len(column.filled)
        if title in ("word", "words"):  # Starling's name for the meaning
            is_gloss = is_plain and len(undecided) > 2 and all(other.role != "concept" for other in columns)
        elif not column.named:
            is_gloss = lacks_concepts and 2 * spelled <= len(column.filled)
        elif title in names.GLOSSING:
            is_english = title.startswith("en")
            is_gloss = is_plain and (
                lacks_concepts and is_english or not are_data and (leading or is_english)
            )
        else:
            is_gloss = leading and is_plain and _is_english(column)
        if is_gloss:
            column.role, column.language = "concept", ""
        leading = leading and is_gloss


def _settle_keys(columns: list[Column], chosen: list[Column]) -> None:
    """One column has the concepts, one the sets and one the numbers. Further ones are remarks."""
    first = columns[0]
    if not first.named and first.is_numeric:
        first.role = "number"
    preferred = (*names.CONCEPT, "english")
    ranks = {name: rank for rank, name in enumerate(preferred)}
    for role in ("concept", "set", "number"):
        rivals = [column for column in columns if column.role == role]
        rivals.sort(key=lambda c: (c not in chosen, not c.filled, ranks.get(fold(c.name), len(ranks))))
        for column in rivals[1:]:
            column.role = "remark"


def describe_columns(columns: list[Column]) -> str:
    """What the reader took each column for."""
    titles = {
        "languages": ("language", "proto"),
        "glosses": ("concept",),
        "set IDs": ("set",),
        "row numbers": ("number",),
        "cognate codes": ("code",),
        "remarks": ("remark",),
    }
    groups = {title: [c.name for c in columns if c.role in roles] for title, roles in titles.items()}
    listed = [f"{title}: {_list(group)}" for title, group in groups.items() if group]
    return f"Columns taken for {'; '.join(listed)}. To correct this, give --columns NAME=ROLE."


def _list(items: list[str], most: int = 40) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")
