"""From what the page asks for to rows of decisions.tsv, which also say what the dataset had at the time."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from lingpy_cogtran.cognates import Sounds, Word
from lingpy_cogtran.formats.decisions.apply import Applied
from lingpy_cogtran.formats.decisions.draft import Draft, Misfit
from lingpy_cogtran.formats.decisions.file import REDO, UNDO, Change
from lingpy_cogtran.formats.table import find_free_name
from lingpy_cogtran.formats.text import tidy
from lingpy_cogtran.phonology.segmentation import UNREADABLE, Habits, cut
from lingpy_cogtran.phonology.sounds import clean_sounds


def split_typed(text: str, known: Collection[str]) -> Sounds:
    """Spaces say where the sounds end. Without any, the word is split as IPA and into known sounds."""
    word = tidy(text)
    if len(word.split()) > 1:
        return clean_sounds(word)
    pieces = cut(word, Habits(known))
    return clean_sounds(piece.spelling if piece.sounds == UNREADABLE else piece.sounds for piece in pieces)


def complete(asked: Sequence[Change], applied: Applied, node: str) -> list[Change]:
    """`node` is the proto-language."""
    time = datetime.now().isoformat(" ", "seconds")
    return [replace(_complete(change, applied, node), time=time) for change in asked]


def _complete(change: Change, applied: Applied, node: str) -> Change:
    draft = applied.draft
    if change.action in (UNDO, REDO):
        if change.value not in (str(decision.number) for decision in applied.decisions.made):
            raise Misfit(f"there is no decision {change.value!r}")
        return change
    if change.action == "rename":
        forms = (w for s in draft.sets.values() for w in s.words if w.language == node)
        witnesses = draft.name_witnesses(word for word in forms if change.word in word.sounds)
        return replace(change, language=node, witnesses=witnesses)

    if change.form:
        word = draft.find_word(change)
        change = replace(change, language=word.language, word=draft.spell_as_read(word))
    else:
        change = replace(change, witnesses=_name_witnesses(draft, change.set, node))
    if change.action == "proto-form":
        return replace(change, language=node, word=draft.spell_given(change.set, node))
    if change.action in ("move", "merge"):
        return replace(change, other_witnesses=_name_witnesses(draft, change.value, node))
    if change.action == "split":
        return replace(change, value=_name_new_set(applied, change.set))
    return change


def _name_witnesses(draft: Draft, cogid: str, node: str) -> str:
    words = draft.find_set(cogid).words
    daughters: list[Word] = [word for word in words if word.language != node]
    return draft.name_witnesses(daughters or words)


def _name_new_set(applied: Applied, cogid: str) -> str:
    """Such as `12_2`. The ID of a split that was undone stays taken, as it may be redone."""
    taken = {change.value for decision in applied.decisions.made for change in decision.changes}
    taken |= {cogid, *applied.draft.sets_as_read}
    return find_free_name(cogid, taken.__contains__)
