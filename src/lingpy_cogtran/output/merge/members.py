"""The sets that each form is in, and its rows in their alignments."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from lingpy_cogtran.cognates import GAP, Sounds, Word, without_gaps
from lingpy_cogtran.dataset import Dataset, EarlierForm
from lingpy_cogtran.output.computed import Results
from lingpy_cogtran.output.merge.alignments import align_sets, find_own_width
from lingpy_cogtran.phonology.sounds import clean_alignment, split_morphemes


class Member(NamedTuple):
    """A form, or a part of it, in a set."""

    cogid: str
    word: Word
    alignment: Sounds
    apart: bool  # its own alignment has gaps, and another length than the rest of the set
    widened: bool  # the linguist's alignment of the set has gained a column
    proposed: str  # the set that detection chose, if it did


Slot = tuple[Sounds, Member | None]  # a morpheme or a whole form, and its set if it has one


def divide(sounds: Sounds, members: list[Member], partial: bool) -> tuple[list[Slot], list[Member]]:
    """The slots of a form's own row, and the judgements that have no room there and need a row each."""
    is_whole = not partial or (members and all(member.word.sounds == sounds for member in members))
    slots: list[Slot] = [(piece, None) for piece in ([sounds] if is_whole else split_morphemes(sounds))]
    others = []
    for member in members:
        place = 0 if is_whole else member.word.morpheme or 0
        if place < len(slots) and slots[place] == (member.word.sounds, None):
            slots[place] = (member.word.sounds, member)
        else:
            others.append(member)
    return slots, others


def find_members(dataset: Dataset) -> dict[str, list[Member]]:
    """Each form's sets, with no alignments."""
    members = defaultdict(list)
    for cognates in dataset.family.sets:
        for word in cognates.members:
            proposed = dataset.proposed.get((word.form_id, word.morpheme), "")
            members[word.form_id].append(Member(cognates.id, word, word.sounds, False, False, proposed))
    return members


def align_members(
    dataset: Dataset, results: Results
) -> tuple[dict[str, list[Member]], dict[tuple[str, str], Member]]:
    """The members of the sets: the given ones by form, and the computed ones by language and set."""
    sets = {cognates.id: list(cognates.members) for cognates in dataset.family.sets if cognates.members}
    concepts = {cognates.id: next(iter(cognates.concepts), "") for cognates in dataset.family.sets}
    earlier = _find_earlier_alignments(dataset)
    for form in results.forms:
        if form.prediction.sounds:
            word = Word(form.language, form.prediction.sounds, concept=concepts.get(form.cogid, ""))
            alignment = earlier.get(EarlierForm(form.language, form.cogid, word.sounds))
            sets.setdefault(form.cogid, []).append(replace(word, alignment=alignment) if alignment else word)
    given, computed = defaultdict(list), {}
    for cogid, alignments in align_sets(sets, results.alignments, dataset.original.adopted).items():
        width = find_own_width(sets[cogid])
        for word, alignment in zip(sets[cogid], alignments, strict=True):
            apart = word.alignment is not None and GAP in word.alignment and len(word.alignment) != width
            proposed = dataset.proposed.get((word.form_id, word.morpheme), "")
            member = Member(cogid, word, alignment, apart, width not in (None, len(alignment)), proposed)
            if word.form_id:
                given[word.form_id].append(member)
            else:
                computed[word.language, cogid] = member
    return given, computed


def _find_earlier_alignments(dataset: Dataset) -> dict[EarlierForm, Sounds]:
    """A computed form that has not changed keeps its row in the alignment."""
    rows = {}
    for id, form in dataset.original.computed.items():
        row = clean_alignment(dataset.original.records[id].cells.get("ALIGNMENT", ""))
        if without_gaps(row) == form.sounds:
            rows[form] = row
    return rows
