"""Cognate codes beside or under the words, as Starling and lexicostatistical lists have them."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from lingpy_cogtran.formats.sheets.column import Column
from lingpy_cogtran.formats.words.cells import is_no_word
from lingpy_cogtran.judgements import Judgement

_CODES = re.compile(r"(?:[-−(]?(?:\d++|[A-Z]\b)[)?]*[,;/\s]*)+")  # numbers or capital letters
_CODE = re.compile(r"(?P<bracket>\()?(?P<code>-?\w+(?:[-.]\w+)*?)(?:\.0+)?(?(bracket)\))(?P<doubt>\?)?")


class Coded(NamedTuple):
    form_id: str
    concept: str
    code: str


def lift_code_rows(columns: list[Column]) -> list[Column]:
    """Where rows of codes stand under the rows of words, move them to columns of their own."""
    languages = [column for column in columns if column.has_words]
    rows = list(zip(*(column.cells for column in languages), strict=True))
    is_coded = list(map(_has_codes, rows))
    under = {n for n in range(1, len(rows)) if is_coded[n] and not is_coded[n - 1]}
    if 4 * len(under) < len(rows):
        return columns
    kept = [n for n in range(len(rows)) if n not in under]
    codes = []
    for column in languages:
        cells = [column.cells[n + 1] if n + 1 in under else "" for n in kept]
        codes.append(Column(column.name, cells, cells, "code", column.language))
    rest = [
        replace(c, cells=[c.cells[n] for n in kept], written=[c.written[n] for n in kept]) for c in columns
    ]
    return rest + codes


def _has_codes(row: tuple[str, ...]) -> bool:
    filled = [cell for cell in row if cell == "0" or not is_no_word(cell)]
    return len(filled) > 1 and all(map(_CODES.fullmatch, filled))


def match_codes(cell: str, count: int) -> list[list[str]] | None:
    """The codes of each of a cell's words: one for all, or one each. None if they do not fit.

    A doubtful code, `1?` or `(1)`, ends in a question mark.
    """
    codes = []
    for text in re.findall(r"[^,;/\s]+", "" if cell != "0" and is_no_word(cell) else cell.replace("−", "-")):
        if not (match := _CODE.fullmatch(text)):
            return None
        codes.append(match["code"] + "?" * bool(match["bracket"] or match["doubt"]))
    if count == 1 or len(codes) < 2:
        return [codes] * count
    return [[code] for code in codes] if len(codes) == count else None


def is_loan(code: str) -> bool:
    return code.startswith("-")


def judge(coded: list[Coded], counts_from_zero: bool) -> list[Judgement]:
    """A loan is in no set, nor is Starling's 0. Codes start again for each meaning, or else run through."""
    judged = [c for c in coded if not is_loan(c.code) and (counts_from_zero or c.code.rstrip("?") != "0")]
    concepts = defaultdict(set)
    for _, concept, code in judged:
        concepts[code.rstrip("?")].add(concept)
    total = len({concept for _, concept, _ in judged})
    restart = len(concepts) < total or any(2 * len(group) > total for group in concepts.values())
    return [
        Judgement(id, f"{concept}-" * restart + code.rstrip("?"), doubtful=code.endswith("?"))
        for id, concept, code in judged
    ]
