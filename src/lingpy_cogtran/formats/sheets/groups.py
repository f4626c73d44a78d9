"""A language may have several columns: `Arun IPA`, `Arun #`, or a `Notes` that follows each language."""

import re
from collections import Counter, defaultdict

from lingpy_cogtran.formats.sheets import names
from lingpy_cogtran.formats.sheets.column import Column
from lingpy_cogtran.formats.table import fold

_SUFFIXED = re.compile(r"(.+?)(?:\s*(#)|[\s_.:(\-]+((?:cognate[\s_])?[^\W_]+)\)?)")
_SUFFIXES = frozenset((*names.WORDS, *names.CODES, *names.REMARK))


def group_columns(columns: list[Column]) -> None:
    """Give such columns their language, and all but that of its words a role."""
    suffixes = _find_languages(columns)
    rivals = defaultdict(list)  # each language's columns of words
    for column in columns:
        suffix = suffixes.get(column, "")
        if suffix and suffix not in names.WORDS:
            column.role = "code" if suffix in names.CODES else "remark"
        else:
            rivals[column.language or column.name].append(column)
    for language, group in rivals.items():
        if any(column.language for column in group):
            group.sort(key=lambda c: (not c.filled, names.WORDS.index(suffixes.get(c, "form"))))
            for column in group[1:]:
                column.role, column.language = "remark", language


def _find_languages(columns: list[Column]) -> dict[Column, str]:
    """Set the language of each column that belongs to one, and give the rest of its heading."""
    bases = Counter(_split_heading(column.name)[0] for column in columns)
    headings = Counter(map(_get_heading, columns))
    language, suffixes = "", {}
    for column in columns:
        heading, (base, suffix) = _get_heading(column), _split_heading(column.name)
        if heading in _SUFFIXES:  # it has no language's name in it
            if language and headings[heading] > 1:
                column.language, suffixes[column] = language, heading
        elif names.is_key(base) or fold(base) in names.REMARK:
            continue
        elif suffix in names.WORDS or (suffix and bases[base] > 1):
            language = base
            column.language, suffixes[column] = language, suffix
        else:
            language = column.name
    return suffixes


def _get_heading(column: Column) -> str:
    """Numbers under `#`, or under the spare half of a merged cell, may be codes."""
    is_unnamed = column.name == "#" or not column.named
    return "code" if is_unnamed and column.is_numeric else fold(column.name)


def _split_heading(name: str) -> tuple[str, str]:
    """`Arun IPA` is `Arun` and `ipa`, but `Old Irish` has no suffix."""
    if match := _SUFFIXED.fullmatch(name):
        base, sign, word = match.groups()
        suffix = "code" if sign else fold(word)
        if suffix in _SUFFIXES or suffix in names.CONCEPT:
            return base, suffix
    return name, ""
