"""Score the speakers' answers, and add their words to the dataset."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import count

from lingpy_cogtran.cognates import BOUNDARY, Word
from lingpy_cogtran.dataset import Dataset, Form
from lingpy_cogtran.quiet import lingpy
from lingpy_cogtran.tasks.predict.compounds import UNKNOWN
from lingpy_cogtran.tasks.predict.fieldwork.answers import Reply
from lingpy_cogtran.tasks.predict.fieldwork.parts import Part, find_parts, join
from lingpy_cogtran.tasks.predict.fieldwork.spelling import unspace

EXACT, ALTERNATIVE, COGNATE, OTHER = "exact", "alternative", "cognate", "other word"
NO_WORD, UNREAD, UNASKED = "no word", "not read", "not predicted"


@dataclass(frozen=True)
class Outcome:
    reply: Reply
    verdict: str
    distance: int | None = None  # from the prediction, in sounds
    form: Form | None = None  # the word that was added


def add_replies(dataset: Dataset, replies: list[Reply]) -> tuple[Dataset, list[Outcome]]:
    additions, outcomes = _Additions(dataset), []
    for reply in replies:
        if not reply.sounds:
            outcomes.append(Outcome(reply, NO_WORD if reply.is_denial else UNREAD))
            continue
        parts = find_parts(reply, dataset.partial)
        outcome = _score(reply, [part for part in parts if part.was_predicted])
        # Where only a likeness speaks for the set, the linguist has yet to judge.
        doubtful = outcome.verdict == COGNATE and not reply.is_cognate
        outcomes.append(replace(outcome, form=additions.add(reply, parts, doubtful)))
    return additions.finish(), outcomes


def _score(reply: Reply, predicted: list[Part]) -> Outcome:
    if not predicted:
        return Outcome(reply, OTHER if reply.candidates else UNASKED)
    answer, (best, *others) = join(reply.sounds), map(join, reply.candidates)
    if UNKNOWN[0] in best:  # only the morphemes that were predicted can be right or wrong
        best = tuple(sound for sound in best if sound != UNKNOWN[0])
        answer = tuple(sound for part in predicted for sound in part.sounds)
    verdict = EXACT if answer == best else ALTERNATIVE if answer in others else COGNATE
    return Outcome(reply, verdict, lingpy.edit_dist(list(answer), list(best)))


class _Additions:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.forms, self.concepts = dict(dataset.forms), dict(dataset.concepts)
        self.spellings, self.notes = dict(dataset.spellings), dict(dataset.form_notes)
        self.words: dict[str, list[Word]] = defaultdict(list)  # by set
        self.concept_ids = {name.casefold(): id for id, name in reversed(dataset.concepts.items())}
        self.known = {(form.language, form.concept, join(form.sounds)) for form in dataset.forms.values()}
        taken = {*dataset.forms, *dataset.original.records}
        self.ids = (id for number in count(1) if (id := f"elicited-{number}") not in taken)

    def add(self, reply: Reply, parts: list[Part], doubtful: bool) -> Form | None:
        """None if the language has this word for the concept already."""
        concept = self.concept_ids.setdefault(reply.concept.casefold(), reply.concept)
        if (key := (reply.language, concept, join(reply.sounds))) in self.known:
            return None
        self.known.add(key)
        if concept:
            self.concepts.setdefault(concept, reply.concept)
        id, partial = next(self.ids), self.dataset.partial
        for place, part in enumerate(parts):
            word = Word(
                reply.language, part.sounds, id, concept, place if partial else None, doubtful=doubtful
            )
            self.words[part.cogid].append(word)
        sounds = tuple(sound for part in parts for sound in (BOUNDARY, *part.sounds))[1:]
        cogids = tuple(part.cogid for part in parts if partial or part.cogid)
        self.forms[id] = Form(id, reply.language, concept, sounds, cogids)
        self.spellings[id] = unspace(sounds) if reply.is_confirmation else reply.text
        self.notes[id] = f"elicited; {reply.note}" if reply.note else "elicited"
        return self.forms[id]

    def finish(self) -> Dataset:
        family = self.dataset.family
        sets = tuple(replace(s, words=(*s.words, *self.words.get(s.id, ()))) for s in family.sets)
        return replace(
            self.dataset,
            family=replace(family, sets=sets),
            forms=self.forms,
            concepts=self.concepts,
            spellings=self.spellings,
            form_notes=self.notes,
        )
