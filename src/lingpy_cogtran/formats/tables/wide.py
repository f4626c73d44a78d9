"""Read a wide table: a column for each language, and a row for each cognate set or each meaning."""

from functools import partial
from pathlib import Path

from lingpy_cogtran.dataset import Dataset, Language
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.assembly import DETECT, assemble
from lingpy_cogtran.formats.entries import Codings, is_proto_name
from lingpy_cogtran.formats.reading import DEFAULT_READING, Reading
from lingpy_cogtran.formats.sheets import codes, names
from lingpy_cogtran.formats.sheets.column import Column
from lingpy_cogtran.formats.sheets.header import find_table
from lingpy_cogtran.formats.sheets.roles import describe_columns, read_columns
from lingpy_cogtran.formats.sheets.words import Sheet
from lingpy_cogtran.formats.table import fold, read_text
from lingpy_cogtran.formats.words.segments import find_unsegmented

ROWS, CODES = "rows", "codes"  # the codings of a wide table, besides detection
_SHAPES = (
    "a wordlist needs the columns DOCULECT and TOKENS, "
    "a wide table COGID or CONCEPT and then one column for each language."
)


def read_wide(
    path: str | Path,
    coding: str | None = None,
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
    found = read_columns(table, reading.roles)
    columns = codes.lift_code_rows(found)
    _check_languages([column for column in columns if column.has_words], reading, path)
    sheet = Sheet(table, columns)
    notes = ["The table has a row for each language, so its columns were read as rows."] * turned
    notes.append(describe_columns(found))
    codings: Codings = {ROWS: sheet.read_rows}
    if sheet.has_codes:
        codings = {CODES: partial(sheet.read_codes, under_words=columns is not found), **codings}
    elif sheet.has_meanings and coding is None:
        coding = DETECT
        notes.append(
            "The rows have a meaning and no set ID, so their cognates are detected. "
            "If each row is a cognate set, give --coding rows."
        )
    languages = {c.language: Language(c.language, c.language, _is_proto(c)) for c in columns if c.has_words}
    entries = list(sheet.entries.values())
    return assemble(
        path, entries, codings, coding, languages=languages, notes=notes, reading=reading, table=table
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
