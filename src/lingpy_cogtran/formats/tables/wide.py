"""Read a wide table: a column for each language, and a row for each cognate set or each meaning."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from lingpy_cogtran.cognates import GAP, Sounds
from lingpy_cogtran.dataset import Dataset, Language, Omission
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.assembly import DETECT, assemble
from lingpy_cogtran.formats.cells import is_split
from lingpy_cogtran.formats.entries import Codings, is_proto_name, number_by_content
from lingpy_cogtran.formats.reading import DEFAULT_READING, Reading
from lingpy_cogtran.formats.segments import find_unsegmented
from lingpy_cogtran.formats.sheets import codes, names
from lingpy_cogtran.formats.sheets.columns import Column, describe_columns, read_columns
from lingpy_cogtran.formats.sheets.header import find_table
from lingpy_cogtran.formats.table import Table, find_free_name, fold, read_text
from lingpy_cogtran.formats.tables.wordlist import CONCEPT, FORM, LANGUAGE, SEGMENTS
from lingpy_cogtran.judgements import Coding, Entry, Judgement

ROWS, CODES = "rows", "codes"  # the codings of a wide table, besides detection
_SHAPES = (
    "a wordlist needs the columns DOCULECT and TOKENS, "
    "a wide table COGID or CONCEPT and then one column for each language."
)
# A column with such a name would mean something else in the wordlist that we write.
_RESERVED = re.compile(
    "|".join(map(fold, (*LANGUAGE, *CONCEPT, *SEGMENTS, *FORM)))
    + "|.*ids?|cog.*|loan|borrow.*|doubt|family|alignment|computed|automatic"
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
    table, turned = find_table(read_text(path) if text is None else text, str(path), reading.roles)
    if table is None:
        raise InputError(f"{path} has no header that can be read: {_SHAPES}")
    if {"Answer", "Predicted sounds"} <= set(table.header):
        raise InputError(f"{path} is an elicitation sheet: give its dataset, and the sheet with --answers.")
    columns = codes.lift_code_rows(read_columns(table, reading.roles))
    _check_languages([column for column in columns if column.has_words], reading, path)
    sheet = _Sheet(table, columns)
    notes = ["The table has a row for each language, so its columns were read as rows."] * turned
    notes.append(describe_columns([column for column in columns if column.named or column.role != "code"]))
    codings: Codings = {ROWS: sheet.read_rows}
    if sheet.coded:
        codings = {CODES: sheet.read_codes, **codings}
    elif sheet.has_meanings and coding is None:
        coding = DETECT
        notes.append(
            "The rows have a meaning and no set ID, so their cognates are detected. "
            "If each row is a cognate set, give --coding rows."
        )
    languages = {c.language: Language(c.language, c.language, _is_proto(c)) for c in columns if c.has_words}
    entries = list(sheet.entries.values())
    return assemble(
        path, entries, codings, coding, seed, languages=languages, notes=notes, reading=reading, table=table
    )


def _is_proto(column: Column) -> bool:
    starred = sum(cell.startswith("*") for cell in column.filled)
    return column.role == "proto" or is_proto_name(column.language) or 2 * starred > len(column.filled)


def _check_languages(columns: list[Column], reading: Reading, path: Path) -> None:
    given = set(map(fold, reading.roles))
    guessed = [column.language for column in columns if fold(column.language) not in given]
    if not columns or any(fold(language) in names.WORDS for language in guessed):
        raise InputError(f"{path} has no column of languages: {_SHAPES}")
    words: dict[str, list[str]] = {}
    for column in columns:
        if column.language in words:
            raise InputError(f"{path} has two columns called {column.language}: rename one.")
        words[column.language] = [word for cell in column.words for word in cell]
    # Beside columns of segments, a column of plain words may be a language or a gloss.
    plain = find_unsegmented(words)
    unsure = sorted(language for language in plain.intersection(guessed) if words[language])
    if unsure and len(plain) < len(words) and not reading.profile:
        raise InputError(
            f"{path}: the column {unsure[0]} is not split into sounds, as others are. Say what it holds, "
            f"with --columns '{unsure[0]}=language', '{unsure[0]}=concept' or '{unsure[0]}=remark'."
        )


class _Sheet:
    """The words of a table as entries, with what the rows and the codes say of their cognacy."""

    def __init__(self, table: Table, columns: list[Column]) -> None:
        self.name, self.columns = table.name, columns
        self.size = len(columns[0].cells)
        self.concepts = self._get_concepts()
        self.cogids = self._get_cogids(table)
        self.entries: dict[str, Entry] = {}
        self.rows: list[Judgement] = []
        self.coded: list[codes.Coded] = []
        self.miscoded: list[Omission] = []
        languages = sorted((column for column in columns if column.has_words), key=lambda c: c.language)
        # The rows are alignments only if the table has gaps.
        words = (word for column in languages for cell in column.words for word in cell)
        self.aligned = any(GAP in word and GAP in word.split() and is_split(word) for word in words)
        self.has_meanings = any(self.concepts) and not any(self._get("set")) and not self.aligned
        for column in languages:
            self._add_words(column)

    def read_rows(self, sounds: dict[str, Sounds]) -> Coding:
        judgements = [judgement for judgement in self.rows if judgement.form_id in sounds]
        notes = [f"Rows with no set ID, whose words are in no set: {self.cogids.count(''):,}."]
        return Coding(
            "the rows of the table", judgements, literal_ids=True, notes=notes * ("" in self.cogids)
        )

    def read_codes(self, sounds: dict[str, Sounds]) -> Coding:
        under_words = any(column.name.startswith("the rows") for column in self.columns if not column.named)
        judgements = codes.judge([c for c in self.coded if c.form_id in sounds], counts_from_zero=under_words)
        description = f"the codes {'under' if under_words else 'beside'} the words"
        return Coding(description, judgements, literal_ids=True, omissions=self.miscoded)

    def _get(self, role: str, language: str = "") -> list[str]:
        found = (c.cells for c in self.columns if c.role == role and (not language or c.language == language))
        return next(found, [""] * self.size)

    def _get_concepts(self) -> list[str]:
        """A row with no gloss, set ID or number of its own goes on with the row above, as for a synonym."""
        glosses = [" ".join(cell.split()) for cell in self._get("concept")]
        spellings = {
            gloss.casefold().rstrip("."): gloss
            for gloss in sorted(glosses, key=lambda gloss: (-len(gloss), gloss))
        }  # `Moon.` is `moon`
        concepts = [spellings[gloss.casefold().rstrip(".")] for gloss in glosses]
        numbers, cogids = self._get("number"), self._get("set")
        for row in range(self.size) if any(concepts) else ():
            if concepts[row] or cogids[row]:
                continue
            if row and numbers[row] in ("", numbers[row - 1]):
                concepts[row] = concepts[row - 1]
            elif numbers[row]:
                concepts[row] = f"no. {numbers[row]}"
        return concepts

    def _get_cogids(self, table: Table) -> list[str]:
        """The set of each row, if rows are sets. Rows with one meaning may share a set ID."""
        cogids = self._get("set")
        if any(cogids) and any(self.concepts):
            first_rows: dict[str, int] = {}
            for row, cogid in enumerate(cogids):
                first = first_rows.setdefault(cogid, row)
                if cogid and first != row and self.concepts[row] != self.concepts[first]:
                    table.without([n not in (first, row) for n in range(self.size)]).check_unique([cogid] * 2)
            return cogids
        cogids = cogids if any(cogids) else self._get("number")
        if any(cogids) and not any(self.concepts) and self.size == len(table.rows):
            table.check_unique(cogids)
        if all(cogids) and len(set(cogids)) == self.size:
            return cogids
        rows = [list(row) for row in zip(*(column.cells for column in self.columns), strict=True)]
        return number_by_content(Table(self.name, [column.name for column in self.columns], rows, []))

    def _add_words(self, column: Column) -> None:
        """A word that stands twice under one meaning is one form."""
        language, get_cells = column.language, self._list_cells(column)
        places = defaultdict(list)  # the rows and the codes of each word, under its meaning or set
        for row, (words, cell) in enumerate(zip(column.words, self._get("code", language), strict=True)):
            key = self.concepts[row] if self.has_meanings else self.cogids[row] or self.concepts[row]
            matched = codes.match_codes(cell, len(words))
            for place, word in enumerate(words):
                places[key, word].append((row, matched and matched[place]))
        numbers: dict[str, int] = defaultdict(int)
        for (key, word), found in sorted(places.items()):
            numbers[key] += 1
            id, (first, _) = f"{language}-{key}-{numbers[key]}", found[0]
            if id in self.entries:
                raise InputError(
                    f"{self.name}: two words would have the ID {id}. Rename the column {language}."
                )
            concept, given = self.concepts[first], [code for _, own in found for code in own or ()]
            loan = any(map(codes.is_loan, given))
            self.entries[id] = Entry(id, language, concept, word, loan=loan, cells=get_cells(first))
            self.coded += [codes.Coded(id, concept or key, code) for code in given]
            if any(own is None for _, own in found):
                self.miscoded.append(
                    Omission(id, "its cognate codes cannot be read, or do not fit its words")
                )
            alignment = word if self.aligned else ""
            self.rows += [
                Judgement(id, self.cogids[r], alignment=alignment) for r, _ in found if self.cogids[r]
            ]

    def _list_cells(self, words: Column) -> Callable[[int], dict[str, str]]:
        """What goes with a word into the output: its cell as typed, and the remarks on it and its row."""
        kept = {"VALUE": words}
        for name, column in self._iter_remarks(words.language):
            name = f"SHEET_{name}" if _RESERVED.fullmatch(fold(name)) else name
            kept[find_free_name(name, kept.__contains__)] = column
        return lambda row: {name: column.written[row] for name, column in kept.items()}

    def _iter_remarks(self, language: str) -> Iterator[tuple[str, Column]]:
        for column in self.columns:
            if column.role in ("remark", "number") and column.language in ("", language):
                name = column.name.removeprefix(column.language).strip(" _.:()-") or "SPELLING"
                yield "NUMBER" if name == "#" else name, column
