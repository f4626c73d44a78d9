"""Score the speakers' answers, and add their words to the dataset."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, count, islice

from lingpy_cogtran.cognates import BOUNDARY, Sounds, Word
from lingpy_cogtran.dataset import Dataset, Form
from lingpy_cogtran.phonology.phonetics import is_tone
from lingpy_cogtran.phonology.sounds import split_morphemes
from lingpy_cogtran.quiet import lingpy
from lingpy_cogtran.tasks.predict.answers import Reply
from lingpy_cogtran.tasks.predict.compounds import UNKNOWN
from lingpy_cogtran.tasks.predict.lexicon import RELATED, measure_distance
from lingpy_cogtran.tasks.predict.spelling import unspace

EXACT, ALTERNATIVE, COGNATE, OTHER = "exact", "alternative", "cognate", "other word"
NO_WORD, UNREAD, UNASKED = "no word", "not read", "not predicted"
_MOST_DIVISIONS = 2000  # that are tried, to find the morphemes of an answer


@dataclass(frozen=True)
class Outcome:
    reply: Reply
    verdict: str
    distance: int | None = None  # from the prediction, in sounds
    form: Form | None = None  # the word that was added


def add_replies(dataset: Dataset, replies: list[Reply]) -> tuple[Dataset, list[Outcome]]:
    """A word that the language has already for that concept is scored, but is not added again."""
    forms, concepts = dict(dataset.forms), dict(dataset.concepts)
    spellings, notes = dict(dataset.spellings), dict(dataset.form_notes)
    concept_ids = {name.casefold(): id for id, name in reversed(concepts.items())}
    known = {(form.language, form.concept, _join(form.sounds)) for form in forms.values()}
    new_words, outcomes = defaultdict(list), []
    ids = (
        id for n in count(1) if (id := f"elicited-{n}") not in forms and id not in dataset.original.records
    )
    for reply in replies:
        if not reply.sounds:
            outcomes.append(Outcome(reply, NO_WORD if reply.is_denial else UNREAD))
            continue
        parts = _find_parts(reply, dataset.partial)
        outcome = _score(reply, any(is_cognate for _, _, is_cognate in parts))
        concept = concept_ids.setdefault(reply.concept.casefold(), reply.concept)
        if (key := (reply.language, concept, _join(reply.sounds))) not in known:
            known.add(key)
            id = next(ids)
            sounds = tuple(f" {BOUNDARY} ".join(" ".join(part) for part, _, _ in parts).split())
            cogids = tuple(cogid for _, cogid, _ in parts)
            forms[id] = Form(
                id, reply.language, concept, sounds, cogids if dataset.partial or any(cogids) else ()
            )
            # Where only the likeness speaks for the set, the linguist has yet to judge.
            doubtful = outcome.verdict == COGNATE and not reply.is_cognate
            for place, (part, cogid, _) in enumerate(parts):
                morpheme = place if dataset.partial else None
                new_words[cogid].append(Word(reply.language, part, id, concept, morpheme, doubtful=doubtful))
            if concept:
                concepts.setdefault(concept, reply.concept)
            spellings[id] = unspace(sounds) if reply.is_confirmation else reply.text
            notes[id] = "; ".join(filter(None, ["elicited", reply.note]))
            outcome = replace(outcome, form=forms[id])
        outcomes.append(outcome)
    sets = tuple(replace(s, words=(*s.words, *new_words.get(s.id, ()))) for s in dataset.family.sets)
    family = replace(dataset.family, sets=sets)
    added = replace(
        dataset, family=family, forms=forms, concepts=concepts, spellings=spellings, form_notes=notes
    )
    return added, outcomes


def _score(reply: Reply, is_cognate: bool) -> Outcome:
    if not reply.candidates:
        return Outcome(reply, UNASKED)
    if not is_cognate:
        return Outcome(reply, OTHER)
    answer, (best, *others) = _join(reply.sounds), map(_join, reply.candidates)
    if UNKNOWN[0] in best:  # only the morphemes that were predicted can be right or wrong
        best = tuple(sound for sound in best if sound != UNKNOWN[0])
        answer = tuple(sound for part, _, related in _find_parts(reply, True) if related for sound in part)
    verdict = EXACT if answer == best else ALTERNATIVE if answer in others else COGNATE
    return Outcome(reply, verdict, lingpy.edit_dist(list(answer), list(best)))


def _join(sounds: Sounds) -> Sounds:
    return tuple(sound for sound in sounds if sound != BOUNDARY)


def _find_parts(reply: Reply, partial: bool) -> list[tuple[Sounds, str, bool]]:
    """The answer's morphemes or the whole word, each with its set and whether it is the predicted one."""
    if not reply.candidates or reply.is_cognate is False:
        return [(part, "", False) for part in (split_morphemes(reply.sounds) if partial else [reply.sounds])]
    best = reply.sounds if reply.sounds in reply.candidates else reply.candidates[0]
    expected = split_morphemes(best) if partial else [best]
    parts = _divide(reply.sounds, expected) if partial else [reply.sounds]
    pairs = sorted(
        (measure_distance(_join(part), _join(morpheme)), place, slot)
        for place, part in enumerate(parts)
        for slot, morpheme in enumerate(expected)
        if morpheme != UNKNOWN
    )
    slots: dict[int, int] = {}
    for distance, place, slot in pairs:
        insisted = reply.is_cognate and (not slots or (place == slot and len(parts) == len(expected)))
        if place not in slots and slot not in slots.values() and (distance <= RELATED or insisted):
            slots[place] = slot
    cogids = dict(enumerate(reply.cogids))
    return [(part, cogids.get(slots.get(place, -1), ""), place in slots) for place, part in enumerate(parts)]


def _divide(sounds: Sounds, expected: list[Sounds]) -> list[Sounds]:
    """At boundaries and after tones. A word with neither is divided like the prediction, if it is like it."""
    marked = [s for sound in sounds for s in ([sound, BOUNDARY] if is_tone(sound) else [sound])]
    parts = [part for part in split_morphemes(tuple(marked)) if part]
    if len(parts) > 1 or len(expected) == 1:
        return parts

    def get_distance(division: list[Sounds]) -> float:
        return max(
            measure_distance(*pair) for pair in zip(division, expected, strict=True) if pair[1] != UNKNOWN
        )

    best = min(
        islice(_iter_divisions(sounds, len(expected)), _MOST_DIVISIONS), key=get_distance, default=None
    )
    return best if best and get_distance(best) <= RELATED else parts


def _iter_divisions(sounds: Sounds, parts: int) -> Iterator[list[Sounds]]:
    for cuts in combinations(range(1, len(sounds)), parts - 1):
        yield [sounds[start:end] for start, end in zip((0, *cuts), (*cuts, len(sounds)), strict=True)]
