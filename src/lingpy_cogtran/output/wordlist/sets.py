"""A wordlist's column of cognate IDs: `COGID` for whole words, `COGIDS` for morphemes."""

import re

from lingpy_cogtran.dataset import Dataset
from lingpy_cogtran.formats.table import fold
from lingpy_cogtran.output.computed import Results
from lingpy_cogtran.output.merge.members import Member, Slot
from lingpy_cogtran.output.merge.rows import FormRow
from lingpy_cogtran.output.wordlist.sheet import INTEGER, Line, Sheet, number

_ONE_ID, _IDS = re.compile(r"(-?[0-9]+)?"), re.compile(r"(-?[0-9]+( +|$))*")
_SEPARATOR = re.compile(r"[\s,;]+")


def number_sets(dataset: Dataset) -> dict[str, str]:
    """Each set's number in the wordlist. Those that only unread forms or old proposals name stay free."""
    written = (_SEPARATOR.split(record.judgement) for record in dataset.original.records.values())
    named = {id.lstrip("-") for ids in written for id in ids if INTEGER.fullmatch(id.lstrip("-"))}
    ids = [cognates.id for cognates in dataset.family.sets]
    ids += sorted({*named, *dataset.proposed.values()}.difference(ids))
    return dict(zip(ids, map(str, number(ids)), strict=True))


class SetColumn:
    """Leaves the linguist's cells as they are, as far as LingPy can read them."""

    def __init__(self, sheet: Sheet, dataset: Dataset, results: Results) -> None:
        self.sheet, self.dataset, self.confidence = sheet, dataset, results.confidence
        self.plural = "S" * dataset.partial
        self.name = f"COGID{self.plural}"
        self.was_read = fold(dataset.original.coding) == fold(self.name)
        self.known = {cognates.id for cognates in dataset.family.sets}
        self.numbers = number_sets(dataset)
        self.has_proposals = bool(dataset.proposed) or sheet.had(f"PROPOSED_{self.name}")
        self.omitted = {omission.form_id for omission in dataset.omissions}

    def fill(self, line: Line, row: FormRow, slots: list[Slot]) -> list[str]:
        """Write the form's sets, and give their IDs in the dataset."""
        members = [member for _, member in slots]
        unread = not any(members) and (not row.form or (row.id in self.omitted and not row.decided))
        ids = [member.cogid if member else "0" for member in members]
        if unread:
            ids = _SEPARATOR.split(row.record.judgement) if row.record.judgement else ["0"]
        if not self._may_stay(line, row, ids, members):
            cell = self.sheet.get(line, self.name)
            is_ours = row.marked or cell == self.sheet.get(line, f"PROPOSED_{self.name}")
            is_shown = self.was_read and (row.decided or cell == " ".join(ids))
            if cell not in ("", "0") and not is_ours and not is_shown and not self._is_filled_in(members):
                self.sheet.save(line, self.name)
            numbers = [self.numbers[id] if id in self.known else "0" for id in ids]
            if unread:  # LingPy cannot align a form that has no sounds, or too few morphemes
                numbers = numbers[:1] if row.marked else ["0"]
            self.sheet.set(line, self.name, " ".join(numbers))
        if self.has_proposals:
            self._add_proposals(line, row, members)
        return ids

    def _is_filled_in(self, members: list[Member | None]) -> bool:
        """Whether the cell only gains proposals."""
        return self.was_read and any(member and member.proposed for member in members)

    def _may_stay(self, line: Line, row: FormRow, ids: list[str], members: list[Member | None]) -> bool:
        if not self.was_read or row.decided or row.computed or self._is_filled_in(members):
            return False
        if row.id in self.dataset.original.adopted and "Computed_Notes" in row.changes:
            return False
        is_plain = (_IDS if self.dataset.partial else _ONE_ID).fullmatch(self.sheet.get(line, self.name))
        return bool(is_plain) and all(self.numbers.get(id, id) == id for id in ids)

    def _add_proposals(self, line: Line, row: FormRow, members: list[Member | None]) -> None:
        name, confidence = f"PROPOSED_{self.name}", f"CONFIDENCE{self.plural}"
        places = [
            m.word.morpheme if m else place if self.dataset.partial else None
            for place, m in enumerate(members)
        ]
        proposals = [self.dataset.proposed.get((row.id, place), "") for place in places]
        if any(proposals):
            self.sheet.set(line, name, " ".join(self.numbers.get(id, "0") for id in proposals))
        elif self.sheet.had(name) and any(members):
            self.sheet.set(line, name, "")
        is_open = any(m and m.proposed == m.cogid for m in members)
        if self.sheet.had(name) and self.sheet.had(confidence) and not is_open:
            self.sheet.set(line, confidence, "")
        odds = [m and self.confidence.get((m.word.form_id, m.word.morpheme)) for m in members]
        if any(value is not None for value in odds):
            if self.sheet.get(line, confidence) and not self.sheet.had(name):
                self.sheet.save(line, confidence)
            self.sheet.set(
                line, confidence, " ".join("?" if value is None else f"{value:.4f}" for value in odds)
            )
