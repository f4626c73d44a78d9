"""The decisions on one word: its marks, its sounds and its alignment."""

from dataclasses import replace

from lingpy_cogtran.cognates import BOUNDARY, GAP, Sounds, Word, without_gaps
from lingpy_cogtran.formats.decisions.draft import Draft, Misfit
from lingpy_cogtran.formats.decisions.file import Change
from lingpy_cogtran.formats.words.faults import find_fault
from lingpy_cogtran.limits import MAX_SOUNDS
from lingpy_cogtran.phonology.segmentation import is_syllable
from lingpy_cogtran.phonology.sounds import clean_alignment, clean_sounds, split_morphemes


def read_word(value: str) -> Sounds:
    sounds = clean_sounds(value)
    if not sounds:
        raise Misfit(f"{value!r} has no sounds")
    if len(sounds) > MAX_SOUNDS:
        raise Misfit(f"the word has {len(sounds):,} sounds, and the limit is {MAX_SOUNDS}")
    if len(sounds) == 1 and is_syllable(sounds[0]):
        raise Misfit(f"{value!r} has no spaces between its sounds")
    if fault := next(filter(None, map(find_fault, sounds)), None):
        raise Misfit(f"{value!r} cannot be read: {fault}")
    return sounds


def _read_yes(value: str) -> bool:
    if value.lower() not in ("yes", "no"):
        raise Misfit(f"{value!r} is neither yes nor no")
    return value.lower() == "yes"


def mark_loan(draft: Draft, change: Change) -> None:
    """A form is borrowed as a whole, so the mark holds in all its sets."""
    form_id, loan = draft.find_word(change).form_id, _read_yes(change.value)
    draft.forms[form_id] = replace(draft.forms[form_id], loan=loan)
    for cogid, word in draft.list_words(form_id):
        draft.change_word(cogid, word, replace(word, loan=loan))


def mark_doubt(draft: Draft, change: Change) -> None:
    word = draft.find_word(change)
    draft.change_word(change.set, word, replace(word, doubtful=_read_yes(change.value)))


def correct_sounds(draft: Draft, change: Change) -> None:
    sounds = read_word(change.value)
    try:
        word = draft.find_word(change)
    except Misfit:
        # The dataset may have been corrected in the same way. Later rows still know the old sounds.
        word = draft.find_word(replace(change, word=change.value))
        draft.sounds_as_read[word.form_id, word.morpheme] = clean_sounds(change.word)
    form = draft.forms[word.form_id]
    morphemes = split_morphemes(form.sounds)
    if word.morpheme is not None and morphemes[word.morpheme] == word.sounds:
        morphemes[word.morpheme] = sounds
        whole = tuple(sound for morpheme in morphemes for sound in (BOUNDARY, *morpheme))[1:]
    elif word.sounds == form.sounds:
        whole = sounds
    else:
        raise Misfit("the word is only a stretch of its form, which must be corrected in the dataset")
    if draft.dataset.partial and whole.count(BOUNDARY) != form.sounds.count(BOUNDARY):
        raise Misfit("the form would have another number of morphemes than it has cognate IDs")
    draft.forms[form.id] = replace(form, sounds=whole)
    for cogid, other in draft.list_words(form.id):
        if (other.morpheme, other.sounds) == (word.morpheme, word.sounds):
            respell(draft, cogid, other, sounds)
        elif other.sounds == form.sounds:
            respell(draft, cogid, other, whole)


def respell(draft: Draft, cogid: str, word: Word, sounds: Sounds) -> None:
    """A word with as many sounds as before keeps its place in the alignment."""
    draft.sounds_as_read.setdefault((word.form_id, word.morpheme), word.sounds)
    if len(sounds) != len(word.sounds):
        draft.change_word(cogid, word, replace(word, sounds=sounds, alignment=None, irregular=()))
        return
    new = iter(sounds)
    row = word.alignment and tuple(GAP if site == GAP else next(new) for site in word.alignment)
    draft.change_word(cogid, word, replace(word, sounds=sounds, alignment=row))


def align_word(draft: Draft, change: Change) -> None:
    word, row = draft.find_word(change), clean_alignment(change.value)
    if without_gaps(row) != word.sounds:
        raise Misfit(f"the row {change.value!r} does not spell the word {' '.join(word.sounds)!r}")
    draft.change_word(change.set, word, replace(word, alignment=row))
    draft.hand_aligned[change.set] = (*draft.hand_aligned.get(change.set, ()), (word.form_id, word.morpheme))
