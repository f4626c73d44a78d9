"""Bring the CognateTable into line with the sets in use. A linguist's rows change only by a decision."""

from collections import defaultdict

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.cldf.values import parts_morphemes
from lingpy_cogtran.formats.judgements.cognate_table import EXPERT, OURS, PREFIX, get_row_ids
from lingpy_cogtran.formats.judgements.flags import read_flag
from lingpy_cogtran.formats.text import tidy
from lingpy_cogtran.output.cldf.convert import get_slice
from lingpy_cogtran.output.cldf.ids import Ids
from lingpy_cogtran.output.cldf.tables import CldfTables, Row
from lingpy_cogtran.output.computed import Results
from lingpy_cogtran.output.merge.members import Member
from lingpy_cogtran.output.merge.rows import FormRow, add_note

TABLE = "CognateTable"
MARK = "Computed"


class Judgements:
    """Where the table does not hold the sets in use, it gets a marked copy of them."""

    def __init__(self, tables: CldfTables, dataset: Dataset, results: Results) -> None:
        if TABLE not in tables.schema:
            tables.add_table(TABLE)
        self.tables, self.dataset, self.confidence = tables, dataset, results.confidence
        original = dataset.original
        was_partial = any(morpheme is not None for morpheme in original.links.values())
        self.listed = original.kind is not None and was_partial == dataset.partial
        self.copied = dataset.is_cldf and not self.listed
        self.ids, self.sets = Ids(tables, TABLE), Ids(tables, "CognatesetTable")
        self.by_form: dict[str, list[tuple[Row, int | None]]] = defaultdict(list)  # with their morphemes
        self.dropped: set[int] = set()  # the rows to remove, by their identity
        self.prefix = PREFIX * bool(self.listed and original.kind and original.kind[0] == OURS)
        self.spellings = {tidy(cell): cell for cell in map(self._get_set, tables.get_rows(TABLE))}
        self.labels = self._choose_labels()
        if dataset.is_cldf and tables.get_rows(TABLE):
            self._sort_rows()

    def _choose_labels(self) -> dict[str, object]:
        """The cells that put a new row into the coding in use."""
        method, label = (self.listed and self.dataset.original.kind) or (EXPERT, "")
        labels = {"Cognate_Coding": label, MARK: self.copied}
        if method not in (EXPERT, OURS):
            labels["Cognate_Detection_Method"] = method
        return {name: value for name, value in labels.items() if value}

    def _get_set(self, row: Row) -> str:
        return row.get(self.tables.get_column(TABLE, "cognatesetReference").header, "")

    def _sort_rows(self) -> None:
        original = self.dataset.original
        table, rows = original.cldf.get(TABLE), self.tables.get_rows(TABLE)
        marks = [bool(read_flag(cell)) for cell in table.get(MARK)]
        cogids = table.get("Cognateset_ID")
        copied_sets = {cogid for cogid, mark in zip(cogids, marks, strict=True) if mark}
        for row, row_id, form_id, cogid, mark in zip(
            rows, get_row_ids(table), table.get("Form_ID"), cogids, marks, strict=True
        ):
            if form_id in original.computed or form_id in original.adopted:
                self.by_form[form_id].append((row, original.links.get(row_id)))
            elif self.listed and row_id in original.links:
                self.by_form[form_id].append((row, original.links[row_id]))
            elif self.copied and (mark or cogid in copied_sets) and (mark or not self.dataset.proposed):
                self.by_form[form_id].append((row, self._get_morpheme(row)))
            elif self.copied and cogid:  # the table has sets of its own
                self.prefix = PREFIX
            if self.copied and cogid.startswith(PREFIX):
                self.prefix = PREFIX

    def _get_morpheme(self, row: Row) -> int | None:
        number = self.tables.get(TABLE, row, "Computed_Morpheme")
        return int(number) - 1 if number.isdecimal() else None

    @property
    def coding(self) -> str | None:
        """The name by which the next run finds these sets."""
        if self.listed or (self.copied and not self.dataset.proposed):
            return self.dataset.original.coding
        return OURS if self.prefix else EXPERT

    def revise(self, row: FormRow, form_id: str) -> None:
        """`form_id` is the form's ID as the FormTable spells it."""
        existing = self.by_form.pop(row.id, [])
        if not row.form and not row.computed:
            if not self.dataset.is_cldf:
                self._keep_unread(row, form_id)
            return
        is_ours = bool(row.computed) or row.id in self.dataset.original.adopted
        has_proposals = any(member.proposed for member in row.members)
        was_proposed = any(self.tables.get(TABLE, cells, "Proposed_Cognateset") for cells, _ in existing)
        is_settled = not (row.decided or "Segments" in row.changes or has_proposals or was_proposed)
        if (self.listed and is_settled) or (is_ours and not row.members and not row.decided):
            return
        for member in row.members:
            cells = (existing and self._take(existing, member)) or self._add(member, row, form_id)
            self._fill(cells, member, row, is_ours)
        for cells, _ in existing:
            if self._is_marked(cells):
                self.dropped.add(id(cells))
            elif row.decided:
                self.tables.update(TABLE, cells, cognatesetReference=None)

    def _is_marked(self, cells: Row) -> bool:
        return bool(read_flag(self.tables.get(TABLE, cells, MARK)))

    def _take(self, existing: list[tuple[Row, int | None]], member: Member) -> Row | None:
        """The row that was about this part of the form, and best in this set, if there is one."""
        places = [n for n, (_, place) in enumerate(existing) if (place or 0) == (member.word.morpheme or 0)]
        same = [n for n in places if tidy(self._get_set(existing[n][0])) == self.prefix + member.cogid]
        return existing.pop((same or places)[0])[0] if places else None

    def _add(self, member: Member, row: FormRow, form_id: str) -> Row:
        values: dict[str, object] = {"formReference": form_id, **self.labels}
        if self.ids.column:
            is_given = not self.dataset.is_cldf and not row.marked
            values["id"] = str(len(self.tables.get_rows(TABLE)) + 1) if is_given else self.ids.make()
        if row.form and member.word.morpheme is not None:
            if self.dataset.is_cldf:  # its table may number the parts in any way
                values["Computed_Morpheme"] = member.word.morpheme + 1
            else:
                values["segmentSlice"] = get_slice(member.word, row.form.sounds)
        return self.tables.add(TABLE, **values)

    def _fill(self, cells: Row, member: Member, row: FormRow, is_ours: bool) -> None:
        tables, word, dataset = self.tables, member.word, self.dataset
        is_detected = dataset.automatic and not dataset.proposed and not dataset.is_cldf
        proposed = member.proposed or member.cogid * (is_detected and not is_ours)
        was_automatic = bool(read_flag(tables.get(TABLE, cells, "Automatic")))
        values: dict[str, object] = {"cognatesetReference": self._spell_set(member.cogid)}
        if is_ours:
            values |= {
                MARK: row.marked,
                "Automatic": dataset.automatic and (bool(dataset.proposed) or is_detected),
            }
        elif proposed or was_automatic:
            is_open = proposed == member.cogid
            values |= {MARK: is_open or self.copied, "Automatic": is_open}
            values["Proposed_Cognateset"] = self.prefix + proposed if proposed else None
        if (odds := self.confidence.get((word.form_id, word.morpheme))) is not None:
            values["Confidence"] = odds
        elif was_automatic and proposed != member.cogid:
            values["Confidence"] = None
        if not self.listed:
            values["alignment"] = word.alignment if member.apart and not self.copied else member.alignment
        elif is_ours or proposed:  # beside the linguist's alignment of the set, a wider row would mislead
            values["alignment"] = None if member.widened else member.alignment
        elif row.decided:
            values["alignment"] = word.alignment
        if not dataset.is_cldf or word.doubtful != bool(read_flag(tables.get(TABLE, cells, "Doubt"))):
            values["Doubt"] = word.doubtful
        if row.form and "Segments" in row.changes and self._counts_segments(cells):
            values["segmentSlice"] = get_slice(word, row.form.sounds)
        if is_ours and "Form" in row.changes and tables.find_column(TABLE, "Form"):
            values["Form"] = row.changes["Form"]
        tables.update(TABLE, cells, **values)

    def _counts_segments(self, cells: Row) -> bool:
        is_range = ":" in self.tables.get(TABLE, cells, "segmentSlice")
        return is_range and not parts_morphemes(self.tables.find_column("FormTable", "segments"))

    def _spell_set(self, cogid: str) -> str:
        id = self.prefix + cogid
        if self.sets.exists:
            self.sets.ensure(id, **({MARK: True} if self.copied else {}))
        return self.spellings.get(id, id)

    def _keep_unread(self, row: FormRow, form_id: str) -> None:
        """The judgement on a form that was left out holds again once its segments are mended."""
        judgement = row.record.judgement
        if judgement and judgement != "0" and not set(judgement) & set(" ,;?"):
            cells = self.tables.add(
                TABLE, id=self.ids.make(), formReference=form_id, cognatesetReference=judgement
            )
            self.tables.update(TABLE, cells, **{MARK: row.marked})

    def finish(self) -> None:
        """Remove the rows of the computed forms that are gone, and add the notes on sets."""
        gone = (rows for form_id, rows in self.by_form.items() if form_id in self.dataset.original.computed)
        self.dropped.update(id(cells) for rows in gone for cells, _ in rows)
        rows = self.tables.get_rows(TABLE)
        rows[:] = [cells for cells in rows if id(cells) not in self.dropped]
        for cogid, note in self.dataset.set_notes.items():
            if cells := self.sets.rows.get(self.prefix + cogid):
                comment = add_note(self.tables.get("CognatesetTable", cells, "comment"), [note])
                self.tables.update("CognatesetTable", cells, comment=comment)
