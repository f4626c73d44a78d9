"""From entries and judgements to a dataset, in an order that owes nothing to the order of the rows."""

import re
from collections import defaultdict
from pathlib import Path

from lingpy_cogtran.cognates import BOUNDARY, CognateSet, Family, Sounds, Word, without_gaps
from lingpy_cogtran.dataset import Dataset, Form, Language, Omission
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.entries import (
    NOTHING,
    Coding,
    Codings,
    Entry,
    Judgement,
    is_proto_name,
    natural_key,
)
from lingpy_cogtran.formats.table import fold
from lingpy_cogtran.limits import MAX_SOUNDS, check_languages, check_word
from lingpy_cogtran.sounds import clean_sounds, find_unreadable, split_morphemes

DETECT = "detect"  # the coding that every dataset has

_PLACEHOLDER = re.compile(r".*[-?]")  # a concept and no number: `go--`, `stick-`, `hand-?`
_NEGATIVE = re.compile(r"(|.*-)-([1-9][0-9]*)")  # `-10`, or after a concept `11--1`


def assemble(
    path: Path,
    entries: list[Entry],
    codings: Codings,
    coding: str | None = None,
    seed: int = 0,
    *,
    name: str | None = None,
    is_cldf: bool = False,
    languages: dict[str, Language] | None = None,
    concepts: dict[str, str] | None = None,
) -> Dataset:
    """`languages` and `concepts` are what the file says of them, beyond their IDs."""
    check_languages(len({entry.language for entry in entries}), str(path))
    entries = sorted(entries, key=lambda entry: natural_key(entry.id))
    chosen = _choose_coding(codings, coding, path)
    notes = []
    if not any(entry.segments for entry in entries) and entries:
        from lingpy_cogtran.detection import tokenise

        entries = [entry._replace(segments=tokenise(entry.form)) for entry in entries]
        notes.append("The forms have no segments, so LingPy's tokeniser split them into sounds.")
    sounds, omissions = read_sounds(entries, str(path))
    if not sounds:
        raise InputError(f"{path} has no form that can be read: give each form a language and its segments.")
    readable = {entry.id: entry for entry in entries if entry.id in sounds}
    if chosen == DETECT:
        from lingpy_cogtran.detection import detect_cognates

        judged = detect_cognates(list(readable.values()), sounds, seed)
    else:
        judged = codings[chosen](sounds)
    sets, loans = build_sets(judged, readable, sounds)
    if others := [other for other in codings if other != chosen]:
        notes.append(f"Other cognate codings, for --coding: {', '.join(others)}.")
    languages, concepts = languages or {}, concepts or {}
    return Dataset(
        path=path,
        is_cldf=is_cldf,
        family=Family(sets, name or path.stem),
        languages={
            id: languages.get(id) or Language(id, id, is_proto_name(id))
            for id in sorted({entry.language for entry in entries}.union(languages) - {""})
        },
        concepts={id: concepts.get(id) or id for id in sorted({entry.concept for entry in entries} - {""})},
        forms=_build_forms(readable, sounds, sets, loans, judged.partial),
        coding=judged.description,
        partial=judged.partial,
        automatic=judged.automatic,
        omissions=tuple(
            sorted({*omissions, *judged.omissions}, key=lambda o: (natural_key(o.form_id), o.reason))
        ),
        notes=(*judged.notes, *notes),
    )


def _choose_coding(codings: Codings, wanted: str | None, path: Path) -> str:
    names = [*codings, DETECT]
    for name in names:
        if wanted is None or fold(name) == fold(wanted):
            return name
    raise InputError(f"{path} has no cognate coding {wanted!r}: choose from {', '.join(names)}.")


def read_sounds(entries: list[Entry], where: str) -> tuple[dict[str, Sounds], list[Omission]]:
    """The sounds of each form that can be read, and why the others cannot."""
    readable, omissions = {}, []
    for entry in entries:
        sounds = clean_sounds(entry.segments)
        if len(sounds) > MAX_SOUNDS:
            check_word(sounds, f"Form {entry.id} in {where}")
        if not entry.language:
            omissions.append(Omission(entry.id, "it has no language"))
        elif not sounds or sounds == ("?",):
            omissions.append(Omission(entry.id, "it has no segments"))
        elif "<" in entry.segments and find_unreadable(sounds):
            omissions.append(Omission(entry.id, "a segment marks a failed transcription, as <?> does"))
        else:
            readable[entry.id] = sounds
    return readable, omissions


def build_sets(
    coding: Coding, entries: dict[str, Entry], sounds: dict[str, Sounds]
) -> tuple[tuple[CognateSet, ...], set[str]]:
    """The cognate sets, and the forms that a negative ID marks as loans. Adds to the coding's notes."""
    members = defaultdict(list)
    for judgement in coding.judgements:
        members[judgement.cogid].append(judgement)
    concepts = {id: {entries[j.form_id].concept for j in group} for id, group in members.items()}
    words: dict[str, set[Word]] = defaultdict(set)
    loans: set[str] = set()
    placeholders = misaligned = 0
    for id, group in members.items():
        loan = bool(_NEGATIVE.fullmatch(id))
        if loan:
            loans.update(judgement.form_id for judgement in group)
        cogid = id if coding.literal_ids else _resolve(id, concepts, coding.counts_from_zero)
        if cogid is None:
            placeholders += len(group)
            continue
        for judgement in group:
            word = _build_word(judgement, entries[judgement.form_id], sounds[judgement.form_id], loan)
            misaligned += bool(judgement.alignment) and word.alignment is None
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
    alignment = clean_sounds(judgement.alignment, keep_gaps=True) if judgement.alignment else ()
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
    )


def _order(words: set[Word]) -> tuple[Word, ...]:
    """By language and sounds. Of a judgement that is given twice, the surer one stays."""
    unique: dict[tuple, Word] = {}
    for w in sorted(words, key=lambda w: (w.doubtful, not w.loan, not w.alignment, w.alignment or ())):
        unique.setdefault((w.language, w.sounds, w.form_id, -1 if w.morpheme is None else w.morpheme), w)
    return tuple(unique[key] for key in sorted(unique))


def _build_forms(
    entries: dict[str, Entry],
    sounds: dict[str, Sounds],
    sets: tuple[CognateSet, ...],
    loans: set[str],
    partial: bool,
) -> dict[str, Form]:
    cogids = {id: [""] * (sounds[id].count(BOUNDARY) + 1) if partial else [] for id in entries}
    for cognates in sets:
        for word in cognates.words:
            ids = cogids[word.form_id]
            if not partial:
                ids.append(cognates.id)
            elif word.morpheme is not None or len(ids) == 1:
                ids[word.morpheme or 0] = ids[word.morpheme or 0] or cognates.id
    return {
        id: Form(id, entry.language, entry.concept, sounds[id], tuple(cogids[id]), entry.loan or id in loans)
        for id, entry in entries.items()
    }
