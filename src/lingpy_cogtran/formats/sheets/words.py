"""The words of a wide table as entries, with what the rows and the codes say of their cognacy."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from lingpy_cogtran.cognates import GAP, Sounds
from lingpy_cogtran.dataset import Omission
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.sheets import codes, names
from lingpy_cogtran.formats.sheets.column import Column, get_cells
from lingpy_cogtran.formats.sheets.keys import read_cogids, read_concepts
from lingpy_cogtran.formats.table import Table, find_free_name, fold
from lingpy_cogtran.formats.words.cells import is_split
from lingpy_cogtran.judgements import Coding, Entry, Judgement

# A column with such a name would mean something else in the wordlist that we write.
_RESERVED = re.compile(
    "|".join((*names.LANGUAGE, *names.CONCEPT, *names.WORDS))
    + "|.*ids?|cog.*|loan|borrow.*|doubt|family|alignment|computed|automatic"
)


class _Occurrence(NamedTuple):
    row: int
    codes: list[str] | None  # None if they cannot be read


class Sheet:
    def __init__(self, table: Table, columns: list[Column]) -> None:
        self.name, self.columns = table.name, columns
        self.concepts = read_concepts(columns)
        self.cogids = read_cogids(table, columns, self.concepts)
        languages = sorted((column for column in columns if column.has_words), key=lambda c: c.language)
        words = (word for column in languages for cell in column.words for word in cell)
        # The rows are alignments only if the table has gaps.
        self.aligned = any(GAP in word and GAP in word.split() and is_split(word) for word in words)
        self.has_meanings = any(self.concepts) and not any(get_cells(columns, "set")) and not self.aligned
        self.entries: dict[str, Entry] = {}
        self.occurrences: dict[str, list[_Occurrence]] = {}  # by entry
        for column in languages:
            self._add_words(column)

    @property
    def has_codes(self) -> bool:
        return any(place.codes for found in self.occurrences.values() for place in found)

    def read_rows(self, sounds: dict[str, Sounds]) -> Coding:
        coding = Coding("the rows of the table", literal_ids=True)
        for id in sounds:
            alignment = self.entries[id].segments if self.aligned else ""
            cogids = filter(None, (self.cogids[row] for row, _ in self.occurrences[id]))
            coding.judgements += [Judgement(id, cogid, alignment=alignment) for cogid in cogids]
        if unnamed := self.cogids.count(""):
            coding.notes.append(f"Rows with no set ID, whose words are in no set: {unnamed:,}.")
        return coding

    def read_codes(self, sounds: dict[str, Sounds], under_words: bool) -> Coding:
        coding = Coding(f"the codes {'under' if under_words else 'beside'} the words", literal_ids=True)
        coded = []
        for id in sounds:
            for row, found in self.occurrences[id]:
                if found is None:
                    coding.omissions.append(Omission(id, "its cognate codes cannot be read, or do not fit"))
                coded += [
                    codes.Coded(id, self.concepts[row] or self.cogids[row], code) for code in found or ()
                ]
        coding.judgements = codes.judge(coded, counts_from_zero=under_words)
        return coding

    def _add_words(self, column: Column) -> None:
        """A word that stands twice under one meaning, or in one set, is one form."""
        language, kept = column.language, self._choose_kept_columns(column)
        places = defaultdict(list)
        code_cells = get_cells(self.columns, "code", language)
        for row, words in enumerate(column.words):
            key = self.concepts[row] if self.has_meanings else self.cogids[row] or self.concepts[row]
            matched = codes.match_codes(code_cells[row], len(words))
            for place, word in enumerate(words):
                places[key, word].append(_Occurrence(row, matched[place] if matched else None))
        numbers: Counter[str] = Counter()
        for (key, word), found in sorted(places.items()):
            numbers[key] += 1
            id = f"{language}-{key}-{numbers[key]}"
            if id in self.entries:
                raise InputError(
                    f"{self.name}: two words would have the ID {id}. Rename the column {language}."
                )
            rows = [row for row, _ in found]
            loan = any(codes.is_loan(code) for _, own in found for code in own or ())
            cells = {name: _join_cells(source, rows) for name, source in kept.items()}
            concept = self.concepts[rows[0]]
            problem = "its row has no gloss" if self.has_meanings and not concept else ""
            self.entries[id] = Entry(id, language, concept, word, loan=loan, problem=problem, cells=cells)
            self.occurrences[id] = found

    def _choose_kept_columns(self, words: Column) -> dict[str, Column]:
        """What goes with a word into the output: its cell as typed, and the remarks on it and its row."""
        kept = {"VALUE": words}
        for column in self.columns:
            if column.role in ("remark", "number") and column.language in ("", words.language):
                name = "NUMBER" if column.name == "#" else column.name
                if column.language:  # `Arun notes` is the column `notes` in a wordlist
                    name = name.removeprefix(column.language).strip(" _.:()-")
                if not name or _RESERVED.fullmatch(fold(name)):
                    name = f"SHEET_{name or 'FORM'}"
                kept[find_free_name(name, kept.__contains__)] = column
        return kept


def _join_cells(column: Column, rows: list[int]) -> str:
    if len(rows) == 1:
        return column.written[rows[0]]
    return "; ".join(sorted({column.written[row] for row in rows} - {""}))
