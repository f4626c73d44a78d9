"""From judgements to cognate sets: which IDs name a set, and which sounds a judgement is about."""

import re
from collections import defaultdict

from lingpy_cogtran.cognates import BOUNDARY, CognateSet, Sounds, Word, natural_key, without_gaps
from lingpy_cogtran.formats.entries import NOTHING
from lingpy_cogtran.judgements import Coding, Entry, Judgement
from lingpy_cogtran.phonology.sounds import clean_alignment, clean_sounds, find_irregular, split_morphemes

_PLACEHOLDER = re.compile(r".*[-?]")  # a concept and no number: `go--`, `stick-`, `hand-?`
_NEGATIVE = re.compile(r"(|.*-)-([1-9][0-9]*)")  # `-10`, or after a concept `11--1`


def build_sets(
    coding: Coding, entries: dict[str, Entry], sounds: dict[str, Sounds]
) -> tuple[tuple[CognateSet, ...], set[str]]:
    """The cognate sets, and the forms that a negative ID marks as loans. Adds to the coding's notes."""
    members = defaultdict(list)
    for judgement in coding.judgements:
        members[judgement.cogid].append(judgement)
    concepts = {id: {entries[j.form_id].concept for j in group} for id, group in members.items()}
    # `hand-0` means no cognate, unless the numbers of most concepts start at 0.
    zeros = {id for id in members if id.endswith("-0")}
    if 2 * len(zeros) > len(set().union(*concepts.values())):
        zeros = set()
    words: dict[str, set[Word]] = defaultdict(set)
    loans: set[str] = set()
    placeholders = misaligned = 0
    for id, group in members.items():
        loan = bool(_NEGATIVE.fullmatch(id))
        if loan:
            loans.update(judgement.form_id for judgement in group)
        cogid = id if coding.literal_ids else _resolve(id, concepts, coding.counts_from_zero)
        if cogid is None or (id in zeros and not coding.literal_ids):
            placeholders += len(group)
            continue
        for judgement in group:
            word = _build_word(judgement, entries[judgement.form_id], sounds[judgement.form_id], loan)
            is_given = not entries[judgement.form_id].origin
            misaligned += bool(judgement.alignment) and is_given and word.alignment is None
            words[cogid].add(word)
    if placeholders:
        coding.notes.append(f"Judgements that name no set (0, empty or a placeholder): {placeholders:,}.")
    if misaligned:
        coding.notes.append(
            f"Alignments that are ignored, as they disagree with the segments: {misaligned:,}."
        )
    return tuple(CognateSet(id, _order(words[id])) for id in sorted(words, key=natural_key)), loans


def _resolve(id: str, concepts: dict[str, set[str]], counts_from_zero: bool) -> str | None:
    """The set that an ID stands for, if any, given the concepts under each ID."""
    if id.lower() in NOTHING or _PLACEHOLDER.fullmatch(id):
        return None
    if id == "0":
        return id if counts_from_zero and len(concepts[id]) == 1 else None
    if negative := _NEGATIVE.fullmatch(id):
        concept, number = negative.groups()
        if number == "1" and (concept or len(concepts[id]) > 1):  # Starling's mark for any loan
            return None
        if concepts[id] & concepts.get(concept + number, set()):  # LingPy's mark for a loan within a set
            return concept + number
    return id


def _build_word(judgement: Judgement, entry: Entry, sounds: Sounds, loan: bool) -> Word:
    alignment = clean_alignment(judgement.alignment) if judgement.alignment else ()
    irregular = _find_irregular(judgement, entry, sounds)
    if judgement.morpheme is not None:
        if without_gaps(alignment) == sounds and not judgement.sounds:  # it covers the whole form
            alignment = split_morphemes(alignment)[judgement.morpheme]
        sounds = judgement.sounds or split_morphemes(sounds)[judgement.morpheme]
    return Word(
        entry.language,
        sounds,
        entry.id,
        entry.concept,
        judgement.morpheme,
        alignment if alignment and without_gaps(alignment) == sounds else None,
        loan or entry.loan,
        judgement.doubtful or entry.doubtful,
        irregular=irregular,
    )


def _find_irregular(judgement: Judgement, entry: Entry, form: Sounds) -> tuple[int, ...]:
    """The places in the judged sounds that the segments or the alignment mark as no evidence."""
    if "!" not in entry.segments and "!" not in judgement.alignment:
        return ()
    morphemes = split_morphemes(form)
    word = judgement.sounds or (form if judgement.morpheme is None else morphemes[judgement.morpheme])
    places = [place for place, sound in enumerate(word) if sound != BOUNDARY]
    before = sum(map(len, morphemes[: judgement.morpheme or 0]))
    marked = set()
    for written in (entry.segments, judgement.alignment):
        sounds = clean_sounds(written)
        start = 0 if sounds == word else before
        plain = [sound for sound in sounds if sound != BOUNDARY][start : start + len(places)]
        if plain == [word[place] for place in places]:
            marked |= {places[n - start] for n in find_irregular(written) if 0 <= n - start < len(places)}
    return tuple(sorted(marked))


def _order(words: set[Word]) -> tuple[Word, ...]:
    """By language and sounds. Of a judgement that is given twice, the surer one stays."""
    unique: dict[tuple, Word] = {}
    for w in sorted(words, key=lambda w: (w.doubtful, not w.loan, not w.alignment, w.alignment or ())):
        unique.setdefault((w.language, w.sounds, w.form_id, -1 if w.morpheme is None else w.morpheme), w)
    return tuple(unique[key] for key in sorted(unique))
