"""From entries and judgements to a dataset, in an order that owes nothing to the order of the rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lingpy_cogtran.cognates import BOUNDARY, CognateSet, Family, Sounds, natural_key
from lingpy_cogtran.dataset import Dataset, Form, Language, Omission, Original
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.entries import Codings, is_proto_name
from lingpy_cogtran.formats.judgements.sets import build_sets
from lingpy_cogtran.formats.reading import DEFAULT_READING, Reading
from lingpy_cogtran.formats.rounds.original import describe_original, keep_original, recall_settings
from lingpy_cogtran.formats.table import Table, fold
from lingpy_cogtran.formats.words.segments import add_segments, read_sounds
from lingpy_cogtran.judgements import Coding, Entry, Origin
from lingpy_cogtran.limits import check_languages
lazy from lingpy_cogtran.comparison.detection import detect_cognates

DETECT = "detect"  # the coding that every dataset has
UNJUDGED_SHARE = 0.2  # of the forms may be in no set before a note says so


def assemble(
    path: Path,
    entries: list[Entry],
    codings: Codings,
    coding: str | None = None,
    *,
    name: str | None = None,
    is_cldf: bool = False,
    languages: dict[str, Language] | None = None,
    concepts: dict[str, str] | None = None,
    notes: Sequence[str] = (),
    reading: Reading = DEFAULT_READING,
    table: Table | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Dataset:
    """`languages` and `concepts` are what the file says of them, beyond their IDs.

    `table` has the file's titles and comments, and `settings` are those of the run that wrote it.
    """
    check_languages(len({entry.language for entry in entries}), str(path))
    earlier_coding = (settings or {}).get("coding")
    chosen = _choose_coding(codings, coding or (earlier_coding if earlier_coding in codings else None), path)
    given = sorted((e for e in entries if e.origin != Origin.COMPUTED), key=lambda e: natural_key(e.id))
    given, tokenised, graphemes = add_segments(given, reading)
    sounds, omissions = read_sounds(given, str(path))
    if not sounds:
        raise InputError(f"{path} has no form that can be read: {_explain_failure(omissions)}.")
    readable = {entry.id: entry for entry in given if entry.id in sounds}
    judged = _detect(readable, sounds, reading) if chosen == DETECT else codings[chosen](sounds)
    sets, loans = build_sets(judged, readable, sounds)
    original = keep_original(entries, given, chosen, judged, table)
    notes = [*judged.notes, *notes, *describe_original(original, table), *tokenised]
    notes += _describe_unjudged(readable, judged) if chosen != DETECT and reading.detect else []
    if others := [other for other in codings if other != chosen]:
        notes.append(f"Other cognate codings, for --coding: {', '.join(others)}.")
    all_languages = _list_languages(given, languages or {}, original)
    all_concepts = sorted({entry.concept for entry in given} - {""})
    omissions += judged.omissions + _find_strays(original, sets, sounds)
    return Dataset(
        path=path,
        is_cldf=is_cldf,
        family=Family(sets, name or path.stem),
        languages=all_languages,
        concepts={id: (concepts or {}).get(id) or id for id in all_concepts},
        forms=_build_forms(readable, sounds, sets, loans, judged.partial),
        coding=judged.description,
        partial=judged.partial,
        automatic=judged.automatic or _has_proposals(sets, judged),
        omissions=tuple(sorted(set(omissions), key=lambda o: (natural_key(o.form_id), o.reason))),
        notes=tuple(notes),
        codings=tuple(codings),
        graphemes=graphemes,
        original=original,
        proposed=judged.proposed,
        settings=recall_settings(settings or {}, original, all_languages),
    )


def _choose_coding(codings: Codings, wanted: str | None, path: Path) -> str:
    names = [*codings, DETECT]
    for name in names:
        if wanted is None or fold(name) == fold(wanted):
            return name
    raise InputError(f"{path} has no cognate coding {wanted!r}: choose from {', '.join(names)}.")


def _explain_failure(omissions: list[Omission]) -> str:
    for reason, count in Counter(omission.reason for omission in omissions).most_common(1):
        return f"{count:,} are left out, each as {reason}"
    return "give each form a language and its segments"


def _detect(entries: dict[str, Entry], sounds: dict[str, Sounds], reading: Reading) -> Coding:
    if not reading.detect:
        return Coding("no judgements")
    coding = detect_cognates(list(entries.values()), sounds)
    coding.proposed = {(j.form_id, j.morpheme): j.cogid for j in coding.judgements}
    handled = {j.form_id for j in coding.judgements} | {omission.form_id for omission in coding.omissions}
    coding.omissions += [
        Omission(id, "it has no concept, so its cognates cannot be detected")
        for id, entry in entries.items()
        if not entry.concept and id not in handled
    ]
    return coding


def _has_proposals(sets: tuple[CognateSet, ...], coding: Coding) -> bool:
    """Whether some word is still in the set that detection chose for it."""
    words = ((s.id, word) for s in sets for word in s.words) if coding.proposed else ()
    return any(coding.proposed.get((word.form_id, word.morpheme)) == cogid for cogid, word in words)


def _describe_unjudged(entries: dict[str, Entry], coding: Coding) -> list[str]:
    judged = {j.form_id for j in coding.judgements if j.cogid not in ("", "0")}
    count = len(entries.keys() - judged - {omission.form_id for omission in coding.omissions})
    if count <= UNJUDGED_SHARE * len(entries):
        return []
    return [f"Forms in no cognate set: {count:,}. `cldfbench cogtran.cognates` proposes sets for them."]


def _find_strays(
    original: Original, sets: tuple[CognateSet, ...], sounds: dict[str, Sounds]
) -> list[Omission]:
    strays = set(original.adopted).intersection(sounds)
    if strays:
        strays -= {word.form_id for cognates in sets for word in cognates.words}
    return [Omission(id, "it was adopted, and is in no set of the coding in use") for id in strays]


def _list_languages(
    entries: list[Entry], known: dict[str, Language], original: Original
) -> dict[str, Language]:
    """A language whose forms a run computed is a proto-language, whatever its name."""
    reconstructed = {original.records[id].language for id in (*original.computed, *original.adopted)}
    languages = {}
    for id in sorted({entry.language for entry in entries}.union(known) - {""}):
        language = known.get(id) or Language(id, id, is_proto_name(id))
        languages[id] = replace(language, proto=True) if id in reconstructed else language
    return languages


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
