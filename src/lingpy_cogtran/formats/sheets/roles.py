"""What each column of a wide table holds, by its name, by its cells, or as the user says."""

import re
from collections.abc import Mapping

from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.sheets import names
from lingpy_cogtran.formats.sheets.column import Column
from lingpy_cogtran.formats.sheets.groups import group_columns
from lingpy_cogtran.formats.table import Table, fold
from lingpy_cogtran.formats.words.cells import is_split
from lingpy_cogtran.limits import check_languages

_IPA_LETTER = re.compile("[ŋθ\u0250-\u02ff]")
_PROSE = 4  # words in an average cell
_MOST_LABELS = 12  # such as parts of speech
_USES_OF_A_LABEL = 6  # on average at least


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
    group_columns(columns)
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


def _guess_by_name(column: Column) -> str:
    name = fold(column.name)
    if column.language:
        return ""
    if name in names.SET:
        return "set" if any(column.cells) else "remark"
    if name == "item":
        return "number" if column.is_numeric else "concept"
    if column.name == "#" or name in names.NUMBER and (name != "n" or column.is_numeric):
        return "number"
    if names.mentions(column.name, names.CONCEPT):
        return "remark" if column.is_numeric and name not in names.CONCEPT else "concept"  # `Concept ID`
    return "remark" if names.mentions(column.name, names.REMARK) else ""


def _guess_by_cells(column: Column) -> str:
    """Numbers, dates, a few labels, or sentences are no words of a language."""
    filled = column.filled
    if column.is_numeric:
        return "remark"
    if not filled or 4 * sum(map(is_split, filled)) >= len(filled):
        return ""
    labels = set(map(fold, filled))
    are_known_labels = len(filled) > 1 and labels <= names.LABELS
    if are_known_labels or len(labels) <= min(_MOST_LABELS, len(filled) / _USES_OF_A_LABEL):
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
            is_english = title.startswith("en")  # which glosses from any place
            is_gloss = is_plain and ((is_english and lacks_concepts) if are_data else (is_english or leading))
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
