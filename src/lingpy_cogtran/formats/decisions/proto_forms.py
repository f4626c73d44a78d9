"""The decisions on the proto-language: its forms, and the names of its sounds."""

import re
from dataclasses import replace

from lingpy_cogtran.cognates import BOUNDARY, Word
from lingpy_cogtran.dataset import Form, Language
from lingpy_cogtran.formats.decisions.draft import SEPARATOR, Draft, Misfit
from lingpy_cogtran.formats.decisions.file import Change
from lingpy_cogtran.formats.decisions.sets import transfer
from lingpy_cogtran.formats.decisions.words import read_word, respell
from lingpy_cogtran.formats.table import find_free_name
from lingpy_cogtran.formats.words.faults import find_fault
from lingpy_cogtran.phonology.sounds import clean_sounds

REPLACED = "replaced by a decision"  # the note on a given proto-form that has left its set


def set_proto_form(draft: Draft, change: Change) -> None:
    """The set then has this proto-form alone. One that the dataset gave stays there, in no set."""
    cognates, language = draft.find_set(change.set, change.witnesses), change.language
    sounds, given = read_word(change.value), draft.spell_given(change.set, language)
    if not language or (change.word and language not in draft.languages):
        raise Misfit(f"there is no proto-language {language!r}")
    if change.witnesses and given not in ("", change.word) and " ".join(sounds) not in given.split(SEPARATOR):
        raise Misfit(f"the dataset has since been given another proto-form for the set ({given})")

    old = [word for word in cognates.words if word.language == language]
    if not any(word.sounds == sounds for word in old):
        id = find_free_name(re.sub(r"[^\w-]", "_", f"{language}-{change.set}"), draft.forms.__contains__)
        concept = next(iter(cognates.concepts), "")
        cogids = (change.set, *[""] * sounds.count(BOUNDARY)) if draft.dataset.partial else (change.set,)
        draft.forms[id] = Form(id, language, concept, sounds, cogids)
        draft.decided.add(id)
        draft.put(change.set, [*cognates.words, Word(language, sounds, id, concept)])
    for word in old:
        if word.sounds != sounds:
            _retire(draft, word, change.set)
    _mark_proto(draft, language)


def _retire(draft: Draft, word: Word, cogid: str) -> None:
    transfer(draft, word, cogid, None)
    if word.form_id in draft.dataset.forms:
        draft.form_notes.setdefault(word.form_id, REPLACED)
    else:
        del draft.forms[word.form_id]


def _mark_proto(draft: Draft, language: str) -> None:
    """So that no later command takes these forms for a daughter's."""
    draft.languages[language] = replace(
        draft.languages.get(language, Language(language, language)), proto=True
    )


def rename_sound(draft: Draft, change: Change) -> None:
    """In the language's forms now, and through `Dataset.renamed` in those that will be computed."""
    language, old, new = change.language, _read_sound(change.word), _read_sound(change.value)
    words = [(s.id, word) for s in draft.sets.values() for word in s.words if word.language == language]
    if not language:
        raise Misfit("it names no proto-language")
    if not draft.has_witnesses((word for _, word in words), change.witnesses):
        raise Misfit(f"the dataset no longer has the proto-forms that it had ({change.witnesses})")
    given = (word for _, word in words if word.form_id in draft.dataset.forms)
    if change.time and not change.witnesses and any(old in word.sounds for word in given):
        raise Misfit(f"the dataset has since been given proto-forms with {old}, which may be another sound")

    def rename(sounds: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(new if sound == old else sound for sound in sounds)

    for cogid, word in words:
        if old in word.sounds:
            respell(draft, cogid, word, rename(word.sounds))
    for form in list(draft.forms.values()):
        if form.language == language and old in form.sounds:
            draft.forms[form.id] = replace(form, sounds=rename(form.sounds))
            draft.decided.add(form.id)
    names = {old: old} | dict(draft.renamed.get(language, {}))
    renamed = dict(zip(names, rename(tuple(names.values())), strict=True))
    draft.renamed[language] = {first: last for first, last in renamed.items() if first != last}


def _read_sound(value: str) -> str:
    sounds = clean_sounds(value)
    if len(sounds) != 1 or find_fault(sounds[0]):
        raise Misfit(f"{value!r} is not one sound")
    return sounds[0]
