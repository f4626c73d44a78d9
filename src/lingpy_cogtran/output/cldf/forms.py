"""Bring the FormTable into line with the forms, and add the languages and concepts that it needs."""

import re
from collections.abc import Iterable

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.cldf.trees import SAME_AS
from lingpy_cogtran.formats.judgements.flags import DOUBT, LOAN
from lingpy_cogtran.formats.table import find_free_name, fold
from lingpy_cogtran.output.cldf.ids import Ids
from lingpy_cogtran.output.cldf.judgements import MARK
from lingpy_cogtran.output.cldf.tables import CldfTables, Row
from lingpy_cogtran.output.computed import Results, spell_fuzzy
from lingpy_cogtran.output.merge.members import divide, find_members
from lingpy_cogtran.output.merge.rows import FormRow, add_note

FORMS = "FormTable"
_QUOTED = re.compile(r"[\s'(),:;\[\]]+")  # what Newick allows only in quotation marks
PROPERTIES = {"Form": "form", "Segments": "segments", "Value": "value"}
IF_PRESENT = ("Value", "IPA", "Note")  # the columns that are not added for a change


class Forms:
    def __init__(self, tables: CldfTables, dataset: Dataset, results: Results) -> None:
        self.tables, self.dataset = tables, dataset
        self.ids, self.concepts = Ids(tables, FORMS), Ids(tables, "ParameterTable")
        self.languages = Ids(tables, "LanguageTable")
        self.ids.rows.update(dict.fromkeys(dataset.forms.keys() - self.ids.rows.keys(), {}))

    def add_language(self, id: str) -> str:
        """A language that has only computed forms is marked like them."""
        language = self.dataset.languages.get(id)
        if self.languages.column and id not in self.languages.rows:
            marks = {"Is_Proto": language.proto} if language else {MARK: True}
            self.languages.ensure(id, name=language.name if language else id, **marks)
        return self.languages.spell(id)

    def add_label(self, id: str) -> str:
        """A language's label in a tree. `cldf validate` wants an ID, and fails on one in quotation marks."""
        self.add_language(id)
        if not self.languages.column or not _QUOTED.search(id):
            return id

        def is_taken(label: str) -> bool:
            row = self.languages.rows.get(label)
            return row is not None and self.tables.get("LanguageTable", row, SAME_AS) != id

        label = find_free_name(_QUOTED.sub("_", id), is_taken)
        return self.languages.ensure(label, name=id, **{MARK: True, SAME_AS: id})

    def start(self, row: FormRow) -> Row:
        concept = row.record.concept
        return self.tables.update(
            FORMS,
            {},
            id=row.id or self.ids.make(),
            languageReference=self.add_language(row.record.language),
            parameterReference=self.concepts.ensure(
                concept, name=self.dataset.concepts.get(concept, concept)
            ),
        )

    def revise(self, cells: Row, row: FormRow) -> None:
        tables = self.tables
        values: dict[str, object] = {}
        if row.marked and not self.dataset.is_cldf:
            self.add_language(row.record.language)
            self.concepts.ensure(row.record.concept, name=row.record.concept)
        for name, text in row.changes.items():
            column = PROPERTIES.get(name, name)
            if name in (*LOAN, *DOUBT):
                if name in LOAN or text == "0":  # a doubt is added in the CognateTable
                    values[column] = text == "1"
            elif name == "Segments":
                if self.dataset.is_cldf or row.computed or row.id not in self.dataset.original.records:
                    values[column] = tuple(text.split())
            elif name not in IF_PRESENT or tables.find_column(FORMS, column):
                values[column] = text
        if row.computed:
            prediction = row.computed.prediction
            values["Computed_Probability"] = prediction.probability
            values["Computed_Distribution"] = spell_fuzzy(prediction)
            values["Computed_Witnesses"] = row.computed.witnesses
        if row.notes:
            column = "Note" if tables.find_column(FORMS, "Note") else "comment"
            values[column] = add_note(tables.get(FORMS, cells, column), row.notes)
        if row.decided and row.form and row.record.loan and not row.form.loan:
            self._drop_borrowings(row.id)
        tables.update(FORMS, cells, **{MARK: row.marked}, **values)

    def _drop_borrowings(self, form_id: str) -> None:
        if "BorrowingTable" in self.tables.schema:
            for cells in self.tables.get_rows("BorrowingTable"):
                if self.tables.get("BorrowingTable", cells, "targetFormReference") == form_id:
                    self.tables.update("BorrowingTable", cells, targetFormReference=None)

    def revise_column(self, cells: Row, row: FormRow) -> None:
        """Write a decision into the column of the FormTable that has the judgements."""
        name = self.dataset.original.coding
        column = self.tables.find_column(FORMS, "cognatesetReference" if name == "Cognateset_ID" else name)
        column = column or self.tables.find_column(FORMS, name)
        if column is None or row.form is None:
            return
        slots, others = divide(row.form.sounds, row.members, self.dataset.partial)
        members = [member for _, member in slots] + others * (not self.dataset.partial)
        ids = [member.cogid if member else "0" for member in members]
        cells[column.header] = (column.separator or (" " if self.dataset.partial else "; ")).join(ids)
        if "Doubt" in row.changes:
            self.tables.update(FORMS, cells, Doubt=row.changes["Doubt"] == "1")
        if any(member and member.word.alignment for member in members) or row.get_cell("Alignment"):
            rows = (" ".join((member and member.word.alignment) or piece) for piece, member in slots)
            self.tables.update(FORMS, cells, alignment=tuple(f" {BOUNDARY} ".join(rows).split()))


def add_second_coding(tables: CldfTables, dataset: Dataset, rows: Iterable[tuple[FormRow, Row]]) -> None:
    """The CognateTable holds one level of cognates, so the other stands in a column."""
    name = "COGIDS" if dataset.partial else "COGID"
    column = tables.find_column(FORMS, name) if fold(dataset.original.coding) == fold(name) else None
    name = column.header if column else tables.add_own_column(FORMS, name)
    proposals, members = tables.get_column(FORMS, f"PROPOSED_{name}").header, find_members(dataset)
    for row, cells in rows:
        if row.form and row.id in members:
            slots = [member for _, member in divide(row.form.sounds, members[row.id], dataset.partial)[0]]
            cells[proposals] = " ".join((member and member.proposed) or "0" for member in slots)
            if not column or set(cells[proposals].split()) != {"0"}:
                cells[name] = " ".join(member.cogid if member else "0" for member in slots)
