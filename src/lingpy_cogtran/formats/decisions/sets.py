"""The decisions on cognate sets: which words they have, and the notes on them."""

from dataclasses import replace

from lingpy_cogtran.cognates import Word
from lingpy_cogtran.formats.decisions.draft import Draft, Misfit
from lingpy_cogtran.formats.decisions.file import Change


def move_word(draft: Draft, change: Change) -> None:
    word = draft.find_word(change)
    draft.find_set(change.value, change.other_witnesses)
    transfer(draft, word, change.set, change.value)


def split_word(draft: Draft, change: Change) -> None:
    """The word goes into a set that the dataset does not have."""
    word = draft.find_word(change)
    if not change.value or change.value in draft.sets_as_read:
        raise Misfit(f"the new set needs an ID that is free, and {change.value!r} is not")
    transfer(draft, word, change.set, change.value)


def merge_sets(draft: Draft, change: Change) -> None:
    words = draft.find_set(change.set, change.witnesses).words
    draft.find_set(change.value, change.other_witnesses)
    for word in words:
        transfer(draft, word, change.set, change.value)
    if note := draft.set_notes.pop(change.set, None):
        draft.set_notes[change.value] = "; ".join(filter(None, [draft.set_notes.get(change.value), note]))


def transfer(draft: Draft, word: Word, source: str, destination: str | None) -> None:
    """Take a word out of one set, and put it into another or into none."""
    if source == destination:
        raise Misfit(f"the words are in set {source} already")
    if destination:
        others = draft.sets[destination].words if destination in draft.sets else ()
        draft.put(destination, [*others, replace(word, alignment=None)])
    draft.put(source, (other for other in draft.sets[source].words if other != word))
    form, partial = draft.forms[word.form_id], draft.dataset.partial
    cogids = [
        (destination or "") if cogid == source and (not partial or place == (word.morpheme or 0)) else cogid
        for place, cogid in enumerate(form.cogids)
    ]
    draft.forms[form.id] = replace(form, cogids=tuple(cogids if partial else filter(None, cogids)))
    draft.proposed.pop((form.id, word.morpheme), None)
    draft.decided.add(form.id)


def write_note(draft: Draft, change: Change) -> None:
    """On a word if the row names one, else on the set. An empty note removes the last one."""
    if change.form or change.word:
        notes, id = draft.form_notes, draft.find_word(change).form_id
    else:
        notes, id = draft.set_notes, draft.find_set(change.set, change.witnesses).id
    if change.value:
        notes[id] = change.value
    else:
        notes.pop(id, None)
