"""Read a wide table: one row a cognate set, one column a language."""

import re
from dataclasses import replace
from pathlib import Path

from lingpy_cogtran.cognates import GAP, Sounds
from lingpy_cogtran.dataset import Dataset, Language
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.assembly import assemble
from lingpy_cogtran.formats.entries import is_proto_name, number_by_content
from lingpy_cogtran.formats.reading import DEFAULT_READING, Reading
from lingpy_cogtran.formats.segments import find_unsegmented
from lingpy_cogtran.formats.table import Table, fold, parse_table, read_text
from lingpy_cogtran.formats.tables.wordlist import CONCEPT, FORM, SEGMENTS
from lingpy_cogtran.judgements import Coding, Entry, Judgement
from lingpy_cogtran.limits import check_languages

_ID = ("COGID", "COGIDS", "COGNATESET_ID", "COGNATE_SET", "SET", "SET_ID", "ID", "NO", "NR", "NUMBER")
_CONCEPT = (*CONCEPT, "CHARACTER")
_REMARKS = ("NOTE", "NOTES", "COMMENT", "COMMENTS", "REMARK", "REMARKS", "SOURCE", "SOURCES", "PAGE")
NO_LANGUAGE = frozenset(map(fold, (*_ID, *_CONCEPT, *_REMARKS)))
_NO_WORD = {"", "?", "-", "–", "—", "Ø", "∅", "NA", "N/A", "n/a", "#N/A"}
_SYNONYMS = re.compile(r"[,;\n]|\s[/~]\s")
_SHAPES = (
    "a wordlist needs the columns DOCULECT and TOKENS, "
    "a wide table COGID or CONCEPT and then one column for each language."
)


def read_wide(
    path: str | Path,
    coding: str | None = None,
    seed: int = 0,
    reading: Reading = DEFAULT_READING,
    text: str | None = None,
) -> Dataset:
    """`text` is the file's, if it has been read already."""
    path = Path(path)
    table = _parse(read_text(path) if text is None else text, path)
    columns = _read_languages(table)
    concepts = table.get_names(*_CONCEPT)
    ids = table.get(*_ID) if table.find(*_ID) else number_by_content(table)
    table.check_unique(ids)
    entries: dict[str, Entry] = {}
    judgements = []
    for language, cells in sorted(columns.items()):
        for cogid, concept, words in zip(ids, concepts, cells, strict=True):
            for number, word in enumerate(words, 1):
                id = f"{language}-{cogid}-{number}"
                if id in entries:
                    raise InputError(
                        f"{path}: two words would have the ID {id}. Rename the column {language}."
                    )
                entries[id] = Entry(id, language, concept, word)
                judgements.append(Judgement(id, cogid, alignment=word))
    # The rows are alignments only if the table has gaps.
    if not any(GAP in entry.segments.split() for entry in entries.values()):
        judgements = [judgement._replace(alignment="") for judgement in judgements]
    others = [name for name in table.header if name and name not in columns]
    notes = [f"Columns that are not read as languages: {', '.join(others)}."] if others else []

    def read_rows(sounds: dict[str, Sounds]) -> Coding:
        readable = [judgement for judgement in judgements if judgement.form_id in sounds]
        return Coding("the rows of the table", readable, literal_ids=True, notes=notes)

    languages = {name: Language(name, name, is_proto_name(name)) for name in columns}
    return assemble(
        path, list(entries.values()), {"rows": read_rows}, coding, seed, languages=languages, reading=reading
    )


def _parse(text: str, path: Path) -> Table:
    """The header is the first row that names a column of IDs or concepts, or else is made of names."""
    known = set(map(fold, (*_ID, *_CONCEPT)))
    table = parse_table(
        text, str(path), lambda row: sum(map(bool, row)) > 1 and not known.isdisjoint(map(fold, row))
    ) or parse_table(text, str(path), _holds_names)
    if table is None:
        raise InputError(f"{path} has no header that can be read: {_SHAPES}")
    if table.find(*SEGMENTS, *FORM):
        raise InputError(f"{path} has no column of languages: {_SHAPES}")
    if not table.header[0] and not table.find(*_ID) and all(row[0] for row in table.rows):
        numbered = all(row[0].isdecimal() for row in table.rows)
        if numbered or not table.find(*_CONCEPT):
            table = replace(table, header=["COGID" if numbered else "CONCEPT", *table.header[1:]])
    return table


def _holds_names(row: list[str]) -> bool:
    """The cells after the first are names: `Latin`, `Old Irish` or `A`, but not `k a t` or `C a t`."""
    names = [name for name in row[1:] if name]
    return bool(names) and all(name[0].isupper() and name[1:2] != " " for name in names)


def _read_languages(table: Table) -> dict[str, list[list[str]]]:
    """The words in each cell, for each column that is a language."""
    check_languages(sum(fold(name) not in NO_LANGUAGE for name in table.header if name), table.name)
    columns = {}
    for place, name in enumerate(table.header):
        cells = [row[place] for row in table.rows]
        numbers = any(cells) and all(re.fullmatch(r"[-0-9.,]*", cell) for cell in cells)
        if fold(name) in NO_LANGUAGE or numbers or not (name or any(cells)):
            continue
        if not name:
            raise InputError(
                f"{table.name}: column {place + 1} has no name. Name its language, or call it NOTE."
            )
        if name in columns:
            raise InputError(f"{table.name} has two columns called {name}: rename one.")
        columns[name] = [
            sorted({" ".join(w.split()) for w in _SYNONYMS.split(cell)} - _NO_WORD) for cell in cells
        ]
    _check_segmented_alike(
        {name: [w for cell in cells for w in cell] for name, cells in columns.items()}, table
    )
    return columns


def _check_segmented_alike(words: dict[str, list[str]], table: Table) -> None:
    """Beside columns of segments, a column of plain words may be a language or a gloss."""
    plain = sorted(find_unsegmented(words))
    if 0 < len(plain) < len(words):
        raise InputError(
            f"{table.name}: the column {plain[0]} is not split into sounds, as others are. "
            "Put spaces between its sounds or, if it is no language, call it COGID, CONCEPT or NOTE."
        )
