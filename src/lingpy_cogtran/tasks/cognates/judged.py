"""Tell a linguist's judgements from the proposals of an earlier run."""

from collections.abc import Iterable

from lingpy_cogtran.cognates import BOUNDARY, Word
from lingpy_cogtran.comparison.detection.coding import list_words
from lingpy_cogtran.dataset import Dataset, Place

Members = list[tuple[str, Word]]  # words, each after the ID of its set


def get_place(word: Word, partial: bool) -> Place:
    """Among partial cognates, a judgement on a whole form counts for its first morpheme."""
    return word.form_id, (word.morpheme or 0) if partial else None


def list_members(dataset: Dataset) -> Members:
    return [(cognates.id, word) for cognates in dataset.family.sets for word in cognates.members]


def find_judgements(dataset: Dataset, words: Iterable[Word]) -> tuple[Members, list[Word]]:
    """What the linguist has put in sets, and which of `words` they have taken out of a proposed set.

    To correct a proposal also confirms the set that the word left and the one that it joined, where these
    were mere proposals. Otherwise the next run would undo the correction, by moving the other words.
    """
    proposed = dataset.proposed
    members = [(cogid, word, get_place(word, dataset.partial)) for cogid, word in list_members(dataset)]
    emptied = proposed.keys() - {place for _, _, place in members}
    removed = [word for word in words if (word.form_id, word.morpheme) in emptied]
    touched = {proposed[word.form_id, word.morpheme] for word in removed}
    for cogid, _, place in members:
        if proposed.get(place, cogid) != cogid:
            touched |= {cogid, proposed[place]}
    confirmed = touched - {cogid for cogid, _, place in members if place not in proposed}
    kept = [
        (cogid, word) for cogid, word, place in members if proposed.get(place) != cogid or cogid in confirmed
    ]
    return kept, removed


def get_hints(dataset: Dataset) -> dict[str, str]:
    """The judged sets of the forms with one morpheme, which hold for words and for morphemes alike."""
    simple = [form for form in dataset.forms.values() if BOUNDARY not in form.sounds]
    kept, removed = find_judgements(dataset, list_words(simple, dataset.partial))
    cogids = {word.form_id: cogid for cogid, word in kept}
    cogids |= {word.form_id: f"form {word.form_id} alone" for word in removed}
    return {form.id: cogids[form.id] for form in simple if form.id in cogids}
