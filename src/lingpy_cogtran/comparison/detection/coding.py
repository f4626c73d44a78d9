"""Detected sets as the coding of a dataset that has no judgements."""

from collections.abc import Collection, Iterable, Sequence

from lingpy_cogtran.cognates import BOUNDARY, Sounds, Word
from lingpy_cogtran.comparison.detection.detector import detect
from lingpy_cogtran.dataset import Form
from lingpy_cogtran.judgements import Coding, Entry, Judgement
from lingpy_cogtran.phonology.sounds import split_morphemes

DESCRIPTION = "detection"
PARTIAL_SHARE = 0.05  # of the words have a boundary, or more, for partial cognates to be sought


def detect_cognates(entries: Sequence[Entry], sounds: dict[str, Sounds]) -> Coding:
    """Cluster the words of each concept, or their morphemes where the words have boundaries."""
    forms = [Form(entry.id, entry.language, entry.concept, sounds[entry.id]) for entry in entries]
    partial = has_morphemes(forms)
    detection = detect(word for word in list_words(forms, partial) if word.concept)
    coding = Coding(DESCRIPTION, partial=partial, automatic=True)
    cogids: dict[int, str] = {}
    for word, label in zip(detection.words, detection.labels.tolist(), strict=True):
        cogid = cogids.setdefault(label, f"auto-{len(cogids) + 1}")
        coding.judgements.append(Judgement(word.form_id, cogid, word.morpheme))
    coding.notes.append("Warning: no linguist has judged these cognate sets, and some will be wrong.")
    return coding


def has_morphemes(forms: Collection[Form]) -> bool:
    return sum(BOUNDARY in form.sounds for form in forms) >= PARTIAL_SHARE * len(forms)


def list_words(forms: Iterable[Form], partial: bool) -> list[Word]:
    """What is put in sets: whole forms or, if `partial`, their morphemes."""
    return [
        Word(form.language, sounds, form.id, form.concept, place if partial else None, loan=form.loan)
        for form in forms
        for place, sounds in enumerate(split_morphemes(form.sounds) if partial else [form.sounds])
    ]
