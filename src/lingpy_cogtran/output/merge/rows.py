"""The forms to write: each row of the input with what has changed in it, and then the new ones."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from lingpy_cogtran.cognates import GAP
from lingpy_cogtran.dataset import Dataset, Form, Record
from lingpy_cogtran.formats.judgements.flags import DOUBT, LOAN, read_flag
from lingpy_cogtran.formats.rounds.earlier import ADOPTED, SPELLINGS
from lingpy_cogtran.formats.table import fold
from lingpy_cogtran.formats.tables.wordlist import CONCEPT, LANGUAGE, SEGMENTS
from lingpy_cogtran.output.computed import ComputedForm, Results
from lingpy_cogtran.output.merge.members import Member, align_members
from lingpy_cogtran.phonology.sounds import clean_sounds, read_token

STALE = "from an earlier run, and kept for its notes"
# The columns that a run fills in the row of a computed form. What stands in any other is the linguist's.
_OUR_COLUMNS = re.compile(
    "|".join(map(fold, (*LANGUAGE, *CONCEPT, *SEGMENTS, *SPELLINGS)))
    + "|id|cogids?|alignment|computed.*|probability|quintiles|fuzzy|automatic|source(form|set)|isproto"
    + "|doculectname|family|cogtransettings"
)
# What version 0.1 wrote into NOTE.
_OUR_NOTE = re.compile(
    r"computed(; (weak: one witness|doubtful cognacy: [^;]*|automatic cognate set"
    r"|no proto-form was learned from \(name an ancestor with --proto\)))*"
)


@dataclass(slots=True)
class FormRow:
    id: str  # empty for a form that is computed for the first time
    record: Record
    form: Form | None = None  # None if it was not read
    members: list[Member] = field(default_factory=list)
    computed: ComputedForm | None = None
    marked: bool = False  # as computed, in this run or an earlier one
    decided: bool = False  # a linguist has changed or added it since the file was read
    changes: dict[str, str] = field(default_factory=dict)  # new cells, by the columns' usual names
    notes: list[str] = field(default_factory=list)  # to add to those that it has

    def get_cell(self, name: str) -> str:
        cells = self.record.cells
        return cells.get(_find_column(tuple(cells), name), "").strip()


@lru_cache(maxsize=256)
def _find_column(columns: tuple[str, ...], name: str) -> str:
    return next((column for column in columns if fold(column) == fold(name)), "")


def merge_rows(dataset: Dataset, results: Results) -> list[FormRow]:
    members, computed = align_members(dataset, results)
    rows = list(_iter_given(dataset))
    for row in rows:
        row.members = members.get(row.id, [])
        if row.form:
            _revise(row, row.form, dataset)
    rows = list(_iter_with_computed(rows, computed, dataset, results))
    _add_notes(rows, dataset)
    return rows


def add_note(cell: str, notes: list[str]) -> str:
    return "; ".join(filter(None, [cell, *(note for note in notes if note not in cell)]))


def _iter_given(dataset: Dataset) -> Iterator[FormRow]:
    original = dataset.original
    for id, record in original.records.items():
        marked, decided = id in original.computed, id in dataset.decided
        yield FormRow(id, record, dataset.forms.get(id), marked=marked, decided=decided)
    for id, form in dataset.forms.items():
        if id not in original.records:
            yield FormRow(id, _new_record(form.language, form.concept), form, decided=True)


def _new_record(language: str, concept: str) -> Record:
    return Record(language, concept, "", "", {})


def _revise(row: FormRow, form: Form, dataset: Dataset) -> None:
    """Set the cells that no longer say what the form is."""
    record, spelling = row.record, "".join(form.sounds)
    if not record.segments:
        row.changes |= dict.fromkeys(SPELLINGS, spelling) | {"Form": dataset.spellings.get(row.id, spelling)}
    if row.decided and clean_sounds(record.segments) != form.sounds:
        row.changes["Segments"] = " ".join(form.sounds)
    if computed := dataset.original.adopted.get(row.id):
        row.changes |= {name: spelling for name in SPELLINGS if row.get_cell(name) == computed}
    if row.id in dataset.original.adopted and row.get_cell("Computed_Notes") != ADOPTED:
        row.changes |= {"Computed_Notes": ADOPTED, "Segments": row.changes.get("Segments", record.segments)}
    doubtful = any(member.word.doubtful for member in row.members)
    if (form.loan, doubtful) == (record.loan, record.doubtful):
        return
    for names, flag, was in ((LOAN, form.loan, record.loan), (DOUBT, doubtful, record.doubtful)):
        if flag and not was:
            row.changes[names[0]] = "1"
        elif was and not flag and row.decided:
            row.changes |= {name: "0" for name in names if row.get_cell(name)}


def _iter_with_computed(
    rows: list[FormRow], members: dict[tuple[str, str], Member], dataset: Dataset, results: Results
) -> Iterator[FormRow]:
    """A computed form takes the row of the earlier one, and so keeps its ID and the linguist's notes."""
    waiting = {(f.language, f.cogid): f for f in results.forms if (f.language, f.cogid) in members}
    for row in rows:
        earlier = dataset.original.computed.get(row.id)
        if earlier and _OUR_NOTE.fullmatch(row.get_cell("Note")):
            row.changes["Note"] = ""
        if earlier and (key := (earlier.language, earlier.cogid)) in waiting:
            yield _fill(row, waiting.pop(key), members[key])
        elif not earlier or not results.forms:
            yield row
        elif _has_notes(row.record.cells):
            row.changes["Computed_Notes"] = STALE
            yield row
    for key, form in waiting.items():
        yield _fill(FormRow("", _new_record(form.language, members[key].word.concept)), form, members[key])


def _fill(row: FormRow, form: ComputedForm, member: Member) -> FormRow:
    sounds = form.prediction.sounds
    row.computed, row.marked, row.members = form, True, [member]
    row.changes |= dict.fromkeys(SPELLINGS, "".join(sounds))
    row.changes |= dict.fromkeys(["Segments", "Computed_Segments"], " ".join(sounds))
    row.changes["Computed_Notes"] = "; ".join(form.marks)
    return row


def _has_notes(cells: Mapping[str, str]) -> bool:
    texts = (cell.strip() for column, cell in cells.items() if not _OUR_COLUMNS.fullmatch(fold(column)))
    return any(read_flag(text) is not False and not _OUR_NOTE.fullmatch(text) for text in texts)


def _add_notes(rows: list[FormRow], dataset: Dataset) -> None:
    """A note on a set goes with its given proto-form, or else its computed one, or else its first word."""

    def rank(row: FormRow) -> int:
        language = dataset.languages.get(row.record.language)
        return 1 if row.marked else 0 if language and language.proto else 2

    waiting = dict(dataset.set_notes)
    for row in sorted(rows, key=rank) if waiting or dataset.form_notes else ():
        notes = [dataset.form_notes.get(row.id), *(waiting.pop(m.cogid, None) for m in row.members)]
        row.notes = [note for note in notes if note]


def spell_segments(row: FormRow) -> str:
    """The segments in the linguist's own spelling, without the gaps and brackets of an alignment."""
    tokens = row.changes.get("Segments", row.record.segments).split()
    if not row.form or tuple(tokens) != row.form.sounds:
        tokens = [token for token in tokens if token != GAP and read_token(token)]
    return " ".join(tokens)
