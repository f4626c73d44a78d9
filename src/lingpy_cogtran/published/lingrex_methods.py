"""LingRex's classifiers of alignment sites, called through its `PatternReconstructor`.

List, J.-M., R. Forkel and N. Hill (2022): A new framework for fast automated phonological reconstruction
using trimmed alignments and sound correspondence patterns. https://aclanthology.org/2022.lchange-1.9
"""

import warnings
from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any

from lingpy_cogtran.cognates import (
    BOUNDARY,
    Candidate,
    CognateSet,
    Family,
    Prediction,
    Query,
    Site,
    Sounds,
    without_gaps,
)
from lingpy_cogtran.published.crossfit import CrossFitted, Predictor
from lingpy_cogtran.quiet import lingpy, silenced
from lingpy_cogtran.sounds import clean_sounds

# isort: split
from lingrex.reconstruct import CorPaRClassifier, PatternReconstructor, transform_alignment
from sklearn.dummy import DummyClassifier
from sklearn.svm import SVC

MISSING = "Ø"
# LingPy refuses a word with no sound that it knows. It classes a sound by its first letter.
KNOWN_PREFIX = "ə\ue000"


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
        if sets := _get_examples(family, target):
            with silenced():
                reconstructor = PatternReconstructor(_to_wordlist(sets), target, ref="cogid", fuzzy=False)
                transform = partial(transform_alignment, **self.context)
                reconstructor.fit(self.get_classifier(), onehot=self.onehot, func=transform)
            reconstructor.func = lambda matrix, *_, **__: matrix  # `_answer` aligns, to keep the sites
        return lambda queries, top, explain: [self._answer(reconstructor, query) for query in queries]

    def get_caveats(self) -> list[str]:
        name, caveats = self.options.method, []
        if unseen := [target for target in self.targets if not _get_examples(self.family, target)]:
            caveats.append(
                f"{name} had no word of {', '.join(unseen)} to learn from, "
                "so its answer is the majority sound of each column."
            )
        if self.options.aligned:
            caveats.append(f"{name} aligns the words itself, and does not use the given alignments.")
        return caveats

    def _answer(self, reconstructor: PatternReconstructor | None, query: Query) -> Prediction:
        languages = sorted(query.words)
        words = [_encode(without_gaps(query.words[language])) for language in languages]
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
        spelled = _spell(labels)
        if not any(spelled):
            columns = [list(pattern.values()) for pattern in patterns]
            spelled = _spell([Counter(column).most_common(1)[0][0] for column in columns])
            spelled = spelled if any(spelled) else _spell([column[0] for column in columns])
        sites = tuple(
            Site({language: sound.removeprefix(KNOWN_PREFIX) for language, sound in pattern.items()}, sounds)
            for pattern, sounds in zip(patterns, spelled, strict=True)
        )
        return Prediction(query, (Candidate(tuple(s for site in sites for s in site.sounds)),), sites)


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


def _get_examples(family: Family, target: str) -> list[CognateSet]:
    return [s for s in family.sets if target in s.reflexes and len(s.reflexes) > 1]


def _to_wordlist(sets: Sequence[CognateSet]) -> dict[int, list[Any]]:
    rows: list[list[Any]] = [["doculect", "concept", "form", "tokens", "cogid"]]
    for cogid, cognates in enumerate(sets, 1):
        for language, word in cognates.reflexes.items():
            rows.append([language, str(cogid), "".join(word.sounds), _encode(word.sounds), cogid])
    return dict(enumerate(rows))


def _spell(labels: Sequence[str]) -> list[Sounds]:
    """The sounds of each site's label, less any boundary that would be doubled or at the word's edge."""
    sites = [label.replace(KNOWN_PREFIX, "").split(".") for label in labels]
    tidy = iter(clean_sounds([sound for site in sites for sound in site], keep_gaps=True))
    return [without_gaps(islice(tidy, len(site))) for site in sites]


def _encode(sounds: Sounds) -> list[str]:
    try:
        for model in ("sca", "art"):
            lingpy.tokens2class([sound for sound in sounds if sound != BOUNDARY], model)
    except ValueError:
        return [KNOWN_PREFIX + sound for sound in sounds]
    return [KNOWN_PREFIX + sound if sound == "X" else sound for sound in sounds]  # LingPy's inner gap
