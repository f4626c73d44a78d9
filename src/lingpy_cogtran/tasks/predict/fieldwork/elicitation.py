"""What to ask speakers: for each language, a list by concept."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from math import prod
from typing import NamedTuple

from lingpy_cogtran.cognates import CognateSet, natural_key
from lingpy_cogtran.tasks.guess import spell
from lingpy_cogtran.tasks.job import Job
from lingpy_cogtran.tasks.predict.fieldwork.spelling import Speller, make_spellers, unspace
from lingpy_cogtran.tasks.predict.missing_word import GAP, REPLACED, MissingWord

PER_CONCEPT = 3  # predictions, from the sets with most witnesses
SISTERS = 4  # whose words are shown
ALTERNATIVES = 2  # that are shown
SEPARATOR = " | "


class Question(NamedTuple):
    """A row of the sheet. The last four fields are for reading it back."""

    concept: str
    prediction: str
    spelling: str
    probability: float | None
    alternatives: str
    sisters: str
    has_already: str
    language: str
    sets: str  # one for each morpheme of the prediction
    sounds: str  # the prediction, and then the next best
    witnesses: str  # the forms by which the sets are known again


def list_questions(job: Job, words: Iterable[MissingWord]) -> dict[str, list[Question]]:
    """The real gaps, and then the words that two sisters suggest, which may live on with another meaning."""
    wanted: dict[tuple[str, str], dict[object, list[MissingWord]]] = defaultdict(dict)
    for word in sorted(words, key=lambda word: (-word.witnesses, -(word.probability or 0))):
        if word.status == GAP or (word.status == REPLACED and word.witnesses > 1 and not word.match):
            concept = next(iter(word.cognates.concepts), "")
            whole = word.compound.parts if word.compound else word.cogid  # a compound is asked for once
            wanted[word.language, concept].setdefault(whole, []).append(word)
    spellers, sheets = make_spellers(job.dataset), defaultdict(list)
    for (language, concept), choices in wanted.items():
        for morphemes in islice(choices.values(), PER_CONCEPT if concept else None):
            sheets[language].append(_ask(job, morphemes, spellers[language]))
    for questions in sheets.values():
        questions.sort(
            key=lambda question: (bool(question.has_already), natural_key(question.concept.casefold()))
        )
    return dict(sorted(sheets.items()))


def _ask(job: Job, morphemes: list[MissingWord], speller: Speller) -> Question:
    """Of a compound's predicted morphemes, the least certain gives the alternatives."""
    word = min(morphemes, key=lambda morpheme: morpheme.probability or 0)
    concept = next(iter(word.cognates.concepts), "")
    cogids = [cogid for cogid, _ in word.compound.parts] if word.compound else [word.cogid]
    candidates = [c.sounds for c in word.prediction.candidates]
    if word.compound:
        candidates = [word.compound.replace(word.cogid, sounds) for sounds in candidates]
    sisters = sorted(word.basis, key=lambda sister: sister.concept != concept)[:SISTERS]
    return Question(
        concept=job.dataset.concepts.get(concept, concept),
        prediction=unspace(candidates[0]),
        spelling=speller.write(candidates[0]),
        probability=word.probability and prod(morpheme.probability or 0 for morpheme in morphemes),
        alternatives=", ".join(speller.write(c) or unspace(c) for c in candidates[1 : 1 + ALTERNATIVES]),
        sisters=", ".join(
            f"{job.name_language(sister.language)} {unspace(job.dataset.forms[sister.form_id].sounds)}"
            for sister in sisters
        ),
        has_already=", ".join(speller.write(other) or unspace(other) for other in word.other_words),
        language=word.language,
        sets=SEPARATOR.join(cogid or "?" for cogid in cogids),
        sounds=SEPARATOR.join(map(spell, candidates)),
        witnesses=SEPARATOR.join(name_witness(job.sets.get(cogid)) for cogid in cogids),
    )


def name_witness(cognates: CognateSet | None) -> str:
    """One word of the set, since sets may be numbered anew before the sheet comes back."""
    word = next(iter(cognates.reflexes.values()), None) if cognates else None
    return f"{word.language}: {spell(word.sounds)}" if word else "?"
