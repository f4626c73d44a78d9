"""Write every row and column of the input, and the computed forms aligned in their sets."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from lingpy_cogtran.cognates import BOUNDARY, GAP, without_gaps
from lingpy_cogtran.dataset import Dataset, Language
from lingpy_cogtran.formats.judgements.flags import read_flag, read_loan
from lingpy_cogtran.formats.newick import spell_newick
from lingpy_cogtran.formats.rounds.earlier import SETTINGS, SUFFIX
from lingpy_cogtran.output.computed import Results, spell_fuzzy, spell_quintiles
from lingpy_cogtran.output.merge.alignments import respell
from lingpy_cogtran.output.merge.members import Member, Slot, divide, find_members
from lingpy_cogtran.output.merge.rows import FormRow, add_note, merge_rows, spell_segments
from lingpy_cogtran.output.merge.twins import find_twins
from lingpy_cogtran.output.tsv import format_cell
from lingpy_cogtran.output.wordlist.sets import SetColumn
from lingpy_cogtran.output.wordlist.sheet import Line, Sheet, number
from lingpy_cogtran.phonology.sounds import clean_sounds

COLUMNS = (
    "ID DOCULECT CONCEPT IPA FORM TOKENS {sets} ALIGNMENT COMPUTED PROBABILITY QUINTILES FUZZY LOAN DOUBT "
    "AUTOMATIC SOURCE_FORM SOURCE_SET NOTE IS_PROTO"
)
_LINGPY_COMMENT = re.compile(r"#.*|@[^:\t]+:.*|(?s:<.*\n</\w+>)")  # or its metadata, or a block
FROM_CLDF = {"Language_ID": "DOCULECT", "Segments": "TOKENS"}


def write_wordlist(path: Path, dataset: Dataset, results: Results, rows: list[FormRow] | None = None) -> None:
    """`rows` are those of `merge_rows`, if they have been made already."""
    wordlist = _Wordlist(dataset, results, merge_rows(dataset, results) if rows is None else rows)
    wordlist.sheet.write(path, list(wordlist.iter_lines()))


class _Wordlist:
    def __init__(self, dataset: Dataset, results: Results, rows: list[FormRow]) -> None:
        self.dataset, self.results, self.rows = dataset, results, rows
        columns = list(dict.fromkeys(name for row in rows for name in row.record.cells))
        renamed = {name: FROM_CLDF.get(name, name.upper()) for name in columns} if dataset.is_cldf else {}
        self.twins = find_twins(dataset, columns)
        self.sheet = sheet = Sheet(columns, renamed, self.twins)
        self.sets = SetColumn(sheet, dataset, results)
        self.second_sets = results.second_coding and SetColumn(sheet, results.second_coding, results)
        self.second_members = find_members(results.second_coding) if results.second_coding else {}
        for name in COLUMNS.format(sets="COGID COGIDS" if self.second_sets else self.sets.name).split():
            sheet.get_name(name)
        self.reconstructed = {form.language for form in results.forms}
        self.has_names = any(language.name != id for id, language in dataset.languages.items())
        self.has_families = any(language.family for language in dataset.languages.values())

    def iter_lines(self) -> Iterator[Line | str]:
        """The titles go last, so that the first line is the header."""
        original, sheet = self.dataset.original, self.sheet
        lines = [(row, line) for row in self.rows for line in self._iter_lines_of(row)]
        comments = dict(original.comments)
        for (row, line), id in zip(lines, number([row.id for row, _ in lines]), strict=True):
            yield from map(_as_comment, comments.pop(row.id, []) if row.id else [])
            if row.id and (str(id) != row.id or not sheet.had("SOURCE_FORM")):
                if sheet.get(line, "SOURCE_FORM") and sheet.get(line, "ID") == row.id:
                    sheet.save(line, "ID")
                else:
                    sheet.set(line, "SOURCE_FORM", sheet.get(line, "SOURCE_FORM") or row.id)
            sheet.set(line, "ID", str(id))
            sheet.set(line, SETTINGS, self._spell_settings() if line is lines[0][1] else "")
            yield line
        yield from map(_as_comment, chain(*comments.values(), original.titles))

    def _spell_settings(self) -> str:
        settings = {**self.results.get_settings(self.dataset), "coding": self.sheet.get_name(self.sets.name)}
        if tree := self.results.tree or self.dataset.tree:
            settings["tree"] = spell_newick(tree)
        return json.dumps(settings, ensure_ascii=False)

    def _iter_lines_of(self, row: FormRow) -> Iterator[Line]:
        """The form's own line, and one more for each judgement that has no room in it."""
        sheet, line = self.sheet, self.sheet.start_line(row.record.cells)
        sounds = row.form.sounds if row.form else row.members[0].word.sounds if row.members else ()
        self._fill_names(line, row)
        self._fill_form(line, row, "".join(sounds))
        slots, others = divide(sounds, row.members, self.dataset.partial)
        if self.second_sets:
            members = self.second_members.get(row.id, [])
            self.second_sets.fill(line, row, divide(sounds, members, self.second_sets.dataset.partial)[0])
        elif row.computed and self.dataset.partial and sheet.had("COGID"):
            sheet.offer(line, "COGID", "0")
        self._fill_sets(line, row, slots)
        if row.form or row.computed:
            self._fill_alignment(line, row, slots)
        if others and not row.record.doubtful:  # the doubt is about one of its sets
            sheet.set(line, "DOUBT", _flag(any(member and member.word.doubtful for _, member in slots)))
        yield line
        for member in others:
            yield self._repeat(line, row, member)

    def _set(self, line: Line, name: str, value: str) -> None:
        for column in (name, *self.twins[name]):
            self.sheet.set(line, column, value)

    def _fill_names(self, line: Line, row: FormRow) -> None:
        sheet, record = self.sheet, row.record
        doculect = record.language + SUFFIX * row.marked
        concept = self.dataset.concepts.get(record.concept, record.concept)
        if row.marked or not record.cells or row.id in self.dataset.original.adopted:
            self._set(line, "DOCULECT", doculect)
        if not record.cells:
            self._set(line, "CONCEPT", concept)
            if self.dataset.is_cldf:
                sheet.set(line, "PARAMETER_ID", record.concept)
        sheet.offer(line, "DOCULECT", doculect)
        sheet.offer(line, "CONCEPT", concept)
        language = self.dataset.languages.get(record.language) or Language(record.language, record.language)
        is_proto = language.proto or language.id in self.reconstructed
        if is_proto and not read_flag(sheet.get(line, "IS_PROTO")):
            sheet.set(line, "IS_PROTO", "1")
        sheet.offer(line, "IS_PROTO", "0")
        if self.has_names:
            sheet.offer(line, "DOCULECT_NAME", language.name)
        if self.has_families:
            sheet.offer(line, "FAMILY", language.family)

    def _fill_form(self, line: Line, row: FormRow, spelling: str) -> None:
        sheet, typed = self.sheet, self.sheet.get(line, "TOKENS")
        is_split_anew = (
            row.form
            and typed != row.record.segments
            and clean_sounds(typed) != clean_sounds(row.record.segments)
        )
        if "Segments" in row.changes:
            self._set(line, "TOKENS", spell_segments(row))
        elif is_split_anew or not sheet.had("TOKENS"):
            if typed:
                sheet.save(line, "TOKENS")
            sheet.set(line, "TOKENS", spell_segments(row))
        for name, value in row.changes.items():
            if name != "Segments" and (name != "Value" or sheet.had(name)):
                sheet.set(line, name.upper(), value)
        sheet.offer(line, "IPA", spelling)  # LingPy looks for the one, LingRex for the other
        sheet.offer(line, "FORM", row.record.form or spelling)
        if row.form and row.form.loan and self.dataset.is_cldf and not read_loan(sheet.get(line, "LOAN")):
            sheet.set(line, "LOAN", "1")  # the mark may have stood in another table
        sheet.offer(line, "LOAN", _flag(row.form.loan if row.form else row.record.loan))
        sheet.offer(line, "DOUBT", _flag(any(member.word.doubtful for member in row.members)))
        sheet.set(line, "COMPUTED", _flag(row.marked))
        if row.notes:
            sheet.set(line, "NOTE", add_note(sheet.get(line, "NOTE"), row.notes))
        if row.computed:
            prediction = row.computed.prediction
            sheet.set(line, "PROBABILITY", format_cell(prediction.probability))
            sheet.set(line, "QUINTILES", spell_quintiles(prediction))
            sheet.set(line, "FUZZY", spell_fuzzy(prediction))

    def _fill_sets(self, line: Line, row: FormRow, slots: list[Slot]) -> None:
        sheet, members = self.sheet, [member for _, member in slots if member]
        ids = self.sets.fill(line, row, slots)
        sheet.offer(line, "SOURCE_SET", " ".join(ids))
        if self.dataset.proposed and not row.marked:
            sheet.set(line, "AUTOMATIC", _flag(any(member.proposed == member.cogid for member in members)))
        elif row.computed or not self.sets.was_read:
            sheet.set(line, "AUTOMATIC", _flag(self.dataset.automatic))
        sheet.offer(line, "AUTOMATIC", _flag(self.dataset.automatic))

    def _fill_alignment(self, line: Line, row: FormRow, slots: list[Slot]) -> None:
        """In an earlier output, a word that was corrected or moved is aligned anew."""
        sheet, members = self.sheet, [member for _, member in slots if member]
        typed, tokens = sheet.get(line, "ALIGNMENT"), sheet.get(line, "TOKENS")
        agrees = bool(typed) and (
            without_gaps(typed.split()) == tuple(tokens.split())
            or clean_sounds(typed) == clean_sounds(tokens)
        )
        is_ours = not typed or row.decided or "Segments" in row.changes
        is_outdated = sheet.had("COMPUTED") and (not agrees or any(member.apart for member in members))
        if not (is_ours or is_outdated or _needs_gaps(members)):
            return
        if not is_ours and (is_outdated or (GAP in typed.split() and not sheet.had("COMPUTED"))):
            sheet.save(line, "ALIGNMENT")
        rows = (" ".join(member.alignment if member else piece) for piece, member in slots)
        sites = tuple(f" {BOUNDARY} ".join(rows).split())
        sheet.set(line, "ALIGNMENT", respell(sites, typed if agrees else tokens))

    def _repeat(self, line: Line, row: FormRow, member: Member) -> Line:
        copy, sheet = dict(line), self.sheet
        if row.form and member.word.sounds != row.form.sounds:
            self._set(copy, "TOKENS", " ".join(member.word.sounds))
        sheet.set(copy, self.sets.name, self.sets.numbers[member.cogid])
        sheet.set(copy, "DOUBT", _flag(member.word.doubtful))
        sheet.set(copy, "SOURCE_SET", member.cogid)
        sheet.set(copy, "ALIGNMENT", " ".join(member.alignment))
        return copy


def _flag(value: bool) -> str:
    return "1" if value else "0"


def _needs_gaps(members: list[Member]) -> bool:
    """A linguist's alignment that disagrees with its segments or its set is left as it is."""
    if any(member.proposed == member.cogid and member.word.alignment is None for member in members):
        return True  # detection has just put the word there
    if any(member.word.alignment is None or member.apart for member in members):
        return False
    return any(member.alignment != member.word.alignment for member in members)


def _as_comment(text: str) -> str:
    return text if _LINGPY_COMMENT.fullmatch(text) else "# " + " ".join(text.splitlines())
