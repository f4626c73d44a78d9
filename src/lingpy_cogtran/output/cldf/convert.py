"""CLDF tables for a dataset that was read from a wordlist or a wide table."""

from pathlib import Path

from lingpy_cogtran.cognates import Sounds, Word
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.rounds.earlier import SETTINGS
from lingpy_cogtran.formats.table import fold
from lingpy_cogtran.output.cldf.tables import CldfTables, Row
from lingpy_cogtran.output.merge.rows import FormRow, spell_segments
from lingpy_cogtran.output.merge.twins import find_twins
from lingpy_cogtran.phonology.sounds import read_token, split_morphemes

# The wordlist's columns whose content goes into CLDF's own columns and tables.
_TRANSLATED = ("ID", "FORM", "ALIGNMENT", "COMPUTED", "AUTOMATIC", "IS_PROTO", "DOCULECT_NAME", SETTINGS)
_OF_COMPUTED_FORMS = ("PROBABILITY", "QUINTILES", "FUZZY")


def convert(folder: Path, dataset: Dataset, rows: list[FormRow]) -> tuple[CldfTables, dict[str, Row]]:
    """The tables with no judgements yet, and the input's rows in the FormTable by their IDs."""
    tables = CldfTables.create(folder, dataset.family.name)
    for language in dataset.languages.values():
        marks = {"Is_Proto": language.proto, "Family": language.family}
        tables.add("LanguageTable", id=language.id, name=language.name, **marks)
    for id, name in dataset.concepts.items():
        tables.add("ParameterTable", id=id, name=name)
    rows = [row for row in rows if row.id in dataset.original.records]
    headers = _add_own_columns(tables, dataset, rows)
    has_loans = "loan" in map(fold, headers)
    return tables, {row.id: _add_form(tables, row, headers, has_loans) for row in rows}


def _add_own_columns(tables: CldfTables, dataset: Dataset, rows: list[FormRow]) -> dict[str, str]:
    """The header in the FormTable of each column that is copied."""
    names = dict.fromkeys(name for row in rows for name in row.record.cells)
    columns = {fold(name): name for name in names}
    coding = dataset.original.coding
    translated = set(map(fold, (*_TRANSLATED, coding, f"PROPOSED_{coding}")))
    for ours, twins in find_twins(dataset, list(names)).items():
        translated.add(fold(ours if fold(ours) in columns or not twins else twins[0]))
    given = [row for row in rows if not row.marked and row.id not in dataset.original.adopted]
    for name in set(map(fold, _OF_COMPUTED_FORMS)) & columns.keys():
        if not any(row.record.cells.get(columns[name]) for row in given):
            translated.add(name)
    # A linguist's SOURCE is free text, where CLDF's must be a key of the bibliography.
    tables.schema.remove_columns(
        "FormTable", *(name for name in ("Comment", "Source") if fold(name) in columns)
    )
    return {name: tables.add_own_column("FormTable", name) for name in names if fold(name) not in translated}


def _add_form(tables: CldfTables, row: FormRow, headers: dict[str, str], has_loans: bool) -> Row:
    record, sounds = row.record, row.form.sounds if row.form else ()
    tokens = tuple(spell_segments(row).split())
    fits = not row.form or tokens == sounds or list(map(read_token, tokens)) == [(sound,) for sound in sounds]
    cells = tables.add(
        "FormTable",
        id=row.id,
        languageReference=record.language,
        parameterReference=record.concept,
        form=row.get_cell("Form") or record.form or "".join(sounds or tokens),
        segments=tokens if fits else sounds,  # slices count them, so each must be one sound
    )
    cells.update((headers[name], cell) for name, cell in record.cells.items() if name in headers)
    unread: dict[str, object] = {
        "Source_Segments": None if fits else " ".join(tokens),
        "Source_Cognacy": None if row.members or row.marked else record.judgement,
        "Source_Alignment": None if _is_kept(row) else row.get_cell("Alignment"),
    }
    added = {name: cell for name, cell in unread.items() if cell}
    return tables.update("FormTable", cells, **added, **({} if has_loans else {"Loan": record.loan}))


def _is_kept(row: FormRow) -> bool:
    """Whether the CognateTable will have all that the row's alignment says."""
    if row.marked or "Segments" in row.changes or row.get_cell("Alignment") == row.record.segments:
        return True
    return bool(row.members) and all(member.word.alignment for member in row.members)


def get_slice(word: Word, form: Sounds) -> str | None:
    """The word's segments in its form, as CLDF numbers them. None for the whole form."""
    if word.morpheme is None:
        return None
    start = sum(len(before) + 1 for before in split_morphemes(form)[: word.morpheme])
    while start < len(form) and form[start : start + len(word.sounds)] != word.sounds:
        start += 1
    return f"{start + 1}:{start + len(word.sounds)}"
