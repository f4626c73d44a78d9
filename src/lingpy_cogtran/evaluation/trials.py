"""Put questions with known answers to a method, and keep what it said."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from joblib import Parallel, delayed, parallel_config
from rapidfuzz.distance import Levenshtein

from lingpy_cogtran.cognates import Family, Query, Sounds
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.methods.base import create_method
from lingpy_cogtran.options import Options
from lingpy_cogtran.predictions import Prediction

TOP = 5


@dataclass(frozen=True, slots=True)
class Answer:
    """A method's guesses at one word, beside the right one."""

    cogid: str
    language: str
    gold: Sounds
    guesses: tuple[Sounds, ...]  # the best first
    probability: float | None = None  # of the best
    witnesses: int = 0

    @classmethod
    def from_prediction(cls, cogid: str, prediction: Prediction, synonyms: Sequence[Sounds]) -> Answer:
        """Of the dataset's synonyms, the one nearest to the best guess is the right answer."""
        query, guesses = prediction.query, tuple(c.sounds for c in prediction.candidates)
        gold = min(synonyms, key=lambda word: (Levenshtein.distance(word, guesses[0]), word not in guesses))
        return cls(cogid, query.target, gold, guesses, prediction.probability, len(query.words))

    @property
    def sounds(self) -> Sounds:
        return self.guesses[0]

    @property
    def exact(self) -> bool:
        return self.sounds == self.gold

    @property
    def in_top(self) -> bool:
        return self.gold in self.guesses[:TOP]

    @property
    def distance(self) -> int:
        return Levenshtein.distance(self.sounds, self.gold)


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    query: Query
    gold: Sounds = ()  # never shown to the method
    synonyms: tuple[Sounds, ...] = ()  # as right as `gold`


@dataclass(frozen=True)
class Trial:
    """What a method may learn from, and what it is then asked."""

    family: Family
    targets: Sequence[str]
    questions: Sequence[Question]

    @classmethod
    def by_hiding(cls, family: Family, hidden: Iterable[tuple[str, str]], aligned: bool = False) -> Trial:
        """Ask for the words at these (cognate set, language) cells. Their sisters stay in the family."""
        cells: dict[str, list[str]] = {}
        for cogid, language in hidden:
            cells.setdefault(cogid, []).append(language)
        sets, questions = [], []
        for cognates in family.sets:
            languages = cells.get(cognates.id, [])
            sets.append(cognates.without(languages) if languages else cognates)
            for language in languages:
                query, gold = cognates.query(language, aligned), cognates.reflexes[language].sounds
                synonyms = {word.sounds for word in cognates.members if word.language == language} - {gold}
                questions.append(Question(cognates.id, query, gold, tuple(sorted(synonyms))))
        return cls(replace(family, sets=tuple(sets)), sorted({q.query.target for q in questions}), questions)


@dataclass(frozen=True)
class Outcome:
    answers: list[Answer]
    caveats: list[str]
    seconds: float  # to fit and to predict


def run_trial(trial: Trial, options: Options) -> Outcome:
    method = create_method(options)
    queries = [question.query for question in trial.questions]
    start = time.perf_counter()
    method.fit(trial.family, trial.targets)
    predictions = method.predict(queries, top=TOP)
    seconds = time.perf_counter() - start
    answers = [
        Answer.from_prediction(question.id, prediction, [question.gold, *question.synonyms])
        for question, prediction in zip(trial.questions, predictions, strict=True)
    ]
    return Outcome(answers, method.get_caveats(), seconds)


def iter_parallel[T](
    function: Callable[..., T], calls: Iterable[Sequence[Any]], jobs: int, ordered: bool = True
) -> Iterator[T]:
    """Make the calls in `jobs` processes of one thread each, or with one job in this process."""
    if not jobs:
        raise InputError("No work gets done with --jobs 0: give 1 or more, or -1 for all cores.")
    with parallel_config(backend="loky", inner_max_num_threads=1):
        parallel = Parallel(jobs, batch_size=1, return_as="generator" if ordered else "generator_unordered")
        yield from parallel(delayed(function)(*arguments) for arguments in calls)
