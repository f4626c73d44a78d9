"""LingRex's classifiers of alignment sites, called through its `PatternReconstructor`.

List, J.-M., R. Forkel and N. Hill (2022): A new framework for fast automated phonological reconstruction
using trimmed alignments and sound correspondence patterns. https://aclanthology.org/2022.lchange-1.9
"""

import warnings
from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any

from lingpy_cogtran.cognates import CognateSet, Family, Query, without_gaps
from lingpy_cogtran.methods.published.crossfit import CrossFitted, Predictor, get_lessons
from lingpy_cogtran.methods.published.trimming import KNOWN_PREFIX, for_lingpy, from_labels
from lingpy_cogtran.predictions import Prediction
from lingpy_cogtran.quiet import silenced

# isort: split
from lingrex.reconstruct import CorPaRClassifier, PatternReconstructor, transform_alignment
from sklearn.dummy import DummyClassifier
from sklearn.svm import SVC

MISSING = "Ø"


class LingRexMethod(CrossFitted):
    """One classifier per target. It gives one answer, with no probability."""

    one_model_per_target = True
    onehot = False
    context: dict[str, bool] = {}  # the features that LingRex adds to a site

    @abstractmethod
    def get_classifier(self) -> Any: ...

    def train(self, family: Family, targets: Sequence[str]) -> Predictor:
        (target,) = targets
        reconstructor = None
        if sets := get_lessons(family, target):
            with silenced():
                reconstructor = PatternReconstructor(_to_wordlist(sets), target, ref="cogid", fuzzy=False)
                transform = partial(transform_alignment, **self.context)
                reconstructor.fit(self.get_classifier(), onehot=self.onehot, func=transform)
            reconstructor.func = lambda matrix, *_, **__: matrix  # `_answer` aligns, to keep the sites
        return lambda queries, top, explain: [self._answer(reconstructor, query) for query in queries]

    def _answer(self, reconstructor: PatternReconstructor | None, query: Query) -> Prediction:
        languages = sorted(query.words)
        words = [for_lingpy(without_gaps(query.words[language])) for language in languages]
        with silenced():
            matrix = transform_alignment(words, languages, languages, training=False, **self.context)
        patterns = [dict(zip(languages, row, strict=False)) for row in matrix]
        labels: list[str] = []
        if reconstructor is not None:
            rows = [
                [pattern.get(language, MISSING) for language in reconstructor.languages]
                + row[len(languages) :]
                for pattern, row in zip(patterns, matrix, strict=True)
            ]
            labels = reconstructor.predict(rows, languages, desegment=False)
        plain = [
            {language: sound.removeprefix(KNOWN_PREFIX) for language, sound in p.items()} for p in patterns
        ]
        return from_labels(query, plain, [label.replace(KNOWN_PREFIX, "") for label in labels])


class SVM(LingRexMethod):
    """SVM+PosStr: a linear support vector machine that also sees a site's position and prosody."""

    onehot = True
    context = {"position": True, "prosody": True}

    def get_classifier(self) -> Any:
        return _LinearSVC()


class CorPaR(LingRexMethod):
    """Correspondence pattern recognition. It writes `?` for a site that fits no known pattern."""

    def get_classifier(self) -> Any:
        return CorPaRClassifier()


class _LinearSVC:
    """scikit-learn's, which alone would refuse a target with a single sound."""

    def fit(self, rows: list[list[int]], labels: list[int]) -> None:
        classifier = SVC(kernel="linear") if len(set(labels)) > 1 else DummyClassifier()
        with warnings.catch_warnings():  # a few words with many sounds are no regression problem
            warnings.filterwarnings("ignore", "The number of unique classes")
            self.predict = classifier.fit(rows, labels).predict


def _to_wordlist(sets: Sequence[CognateSet]) -> dict[int, list[Any]]:
    rows: list[list[Any]] = [["doculect", "concept", "form", "tokens", "cogid"]]
    for cogid, cognates in enumerate(sets, 1):
        for language, word in cognates.reflexes.items():
            rows.append([language, str(cogid), "".join(word.sounds), for_lingpy(word.sounds), cogid])
    return dict(enumerate(rows))
