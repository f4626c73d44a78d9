"""From entries and judgements to a dataset, in an order that owes nothing to the order of the rows."""

from collections.abc import Sequence
from pathlib import Path

from lingpy_cogtran.cognates import BOUNDARY, CognateSet, Family, Sounds, natural_key
from lingpy_cogtran.dataset import Dataset, Form, Language
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.formats.entries import Codings, is_proto_name
from lingpy_cogtran.formats.judgements.sets import build_sets
from lingpy_cogtran.formats.reading import DEFAULT_READING, Reading
from lingpy_cogtran.formats.segments import add_segments, read_sounds
from lingpy_cogtran.formats.table import fold
from lingpy_cogtran.judgements import Entry
from lingpy_cogtran.limits import check_languages

DETECT = "detect"  # the coding that every dataset has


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
    notes: Sequence[str] = (),
    reading: Reading = DEFAULT_READING,
) -> Dataset:
    """`languages` and `concepts` are what the file says of them, beyond their IDs."""
    check_languages(len({entry.language for entry in entries}), str(path))
    entries = sorted(entries, key=lambda entry: natural_key(entry.id))
    chosen = _choose_coding(codings, coding, path)
    entries, tokenised, graphemes = add_segments(entries, reading)
    notes = [*notes, *tokenised]
    sounds, omissions = read_sounds(entries, str(path))
    if not sounds:
        raise InputError(f"{path} has no form that can be read: give each form a language and its segments.")
    readable = {entry.id: entry for entry in entries if entry.id in sounds}
    if chosen == DETECT:
        from lingpy_cogtran.comparison.detection import detect_cognates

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
        codings=tuple(codings),
        graphemes=graphemes,
    )


def _choose_coding(codings: Codings, wanted: str | None, path: Path) -> str:
    names = [*codings, DETECT]
    for name in names:
        if wanted is None or fold(name) == fold(wanted):
            return name
    raise InputError(f"{path} has no cognate coding {wanted!r}: choose from {', '.join(names)}.")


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
