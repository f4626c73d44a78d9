"""Read a wide table: one row a cognate set, one column a language."""

import re
from pathlib import Path

from lingpy_cogtran.dataset import Dataset, Language
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.assembly import assemble
from lingpy_cogtran.formats.entries import Coding, Entry, Judgement, is_proto_name
from lingpy_cogtran.formats.table import Table, fold, parse_table, read_text
from lingpy_cogtran.formats.wordlist import CONCEPT
from lingpy_cogtran.limits import check_languages

_ID = ("COGID", "COGIDS", "COGNATESET_ID", "COGNATE_SET", "SET", "SET_ID", "ID", "NO", "NR", "NUMBER")
_CONCEPT = (*CONCEPT, "CHARACTER")
_REMARKS = ("NOTE", "NOTES", "COMMENT", "COMMENTS", "REMARK", "REMARKS", "SOURCE", "SOURCES", "PAGE")
_NO_LANGUAGE = frozenset(map(fold, (*_ID, *_CONCEPT, *_REMARKS)))
_NO_WORD = {"", "?", "-", "–", "—", "Ø", "∅", "NA", "N/A", "n/a", "#N/A"}
_SYNONYMS = re.compile(r"[,;\n]|\s[/~]\s")


def read_wide(path: str | Path, coding: str | None = None, seed: int = 0) -> Dataset:
    path = Path(path)
    table = _parse(read_text(path), path)
    names = [name for name in table.header if name and fold(name) not in _NO_LANGUAGE]
    check_languages(len(names), str(path))
    concepts = table.get(*_CONCEPT)
    ids = _read_ids(table, concepts)
    entries, judgements = [], []
    for language in names:
        place = table.header.index(language)
        for cogid, concept, row in zip(ids, concepts, table.rows, strict=True):
            words = sorted({word.strip() for word in _SYNONYMS.split(row[place])} - _NO_WORD)
            for number, word in enumerate(words, 1):
                entries.append(Entry(f"{language}-{cogid}-{number}", language, concept, word, word))
                judgements.append(
                    Judgement(entries[-1].id, cogid, alignment=word if "-" in word.split() else "")
                )
    if _is_unsegmented([entry.form for entry in entries]):
        entries = [entry._replace(segments="") for entry in entries]
        judgements = [judgement._replace(alignment="") for judgement in judgements]

    def read_rows(sounds: dict) -> Coding:
        return Coding(
            "the rows of the table", [j for j in judgements if j.form_id in sounds], literal_ids=True
        )

    languages = {name: Language(name, name, is_proto_name(name)) for name in names}
    return assemble(path, entries, {"rows": read_rows}, coding, seed, languages=languages)


def _parse(text: str, path: Path) -> Table:
    """The header is the first row that names a column of IDs or concepts."""
    known = set(map(fold, (*_ID, *_CONCEPT)))
    table = parse_table(
        text, str(path), lambda row: sum(map(bool, row)) > 1 and not known.isdisjoint(map(fold, row))
    )
    if table is None:
        raise InputError(
            f"{path} has no header that can be read: a wordlist needs the columns DOCULECT and TOKENS, "
            "a wide table COGID or CONCEPT and then one column for each language."
        )
    for place, name in enumerate(table.header):
        if name and table.header.index(name) != place:
            raise InputError(f"{path} has two columns called {name}: rename one.")
        if not name and any(row[place] and not row[place].isdecimal() for row in table.rows):
            raise InputError(f"{path}: column {place + 1} has no name. Name its language, or call it NOTE.")
    return table


def _read_ids(table: Table, concepts: list[str]) -> list[str]:
    """Without a column of IDs, the sets are numbered by their content, whatever the order of the rows."""
    if table.find(*_ID):
        table.check_unique(table.get(*_ID))
        return table.get(*_ID)
    order = sorted(
        range(len(concepts)), key=lambda row: (concepts[row], [c.split() for c in table.rows[row]])
    )
    numbers = {row: str(number) for number, row in enumerate(order, 1)}
    return [numbers[row] for row in range(len(concepts))]


def _is_unsegmented(words: list[str]) -> bool:
    """Most words of more than two letters have no space."""
    long = [word for word in words if len(word) > 2]
    return 2 * sum(len(word.split()) == 1 for word in long) > len(long)
