"""Sort the words of each concept into cognate sets, around those that a linguist has made."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from lingpy_cogtran.cognates import Word
from lingpy_cogtran.comparison.detection.clustering import cluster, measure_confidence, measure_habit
from lingpy_cogtran.comparison.detection.lexicon import Lexicon, sort_key
from lingpy_cogtran.comparison.detection.networks import ROUNDS, WEIGHTS, Weights, load_weights
from lingpy_cogtran.comparison.detection.scoring import UNJUDGED, Scorer
from lingpy_cogtran.errors import InputError
from lingpy_cogtran.limits import check_detection


@dataclass(frozen=True)
class Detection:
    scorer: Scorer
    weights: Mapping[str, Weights]
    labels: np.ndarray  # for each of `words`, the number of its set

    @property
    def words(self) -> list[Word]:
        return list(self.scorer.lexicon.words)

    @cached_property
    def confidence(self) -> np.ndarray:
        return measure_confidence(self.scorer, self.labels)


def detect(
    words: Iterable[Word], judged: Mapping[Word, str] | None = None, path: Path = WEIGHTS
) -> Detection:
    """Cluster whole words or morphemes. `judged` names the sets of some of them. `path` has the weights."""
    words, judged, weights = sorted(words, key=sort_key), judged or {}, load_weights(path)
    if not words:
        raise InputError(
            "The forms have neither cognate IDs nor concepts to detect them by: add one of these."
        )
    check_detection(Counter(word.concept for word in words))
    numbers = {cogid: number for number, cogid in enumerate(sorted(set(judged.values())))}
    given = np.array([numbers[judged[word]] if word in judged else UNJUDGED for word in words], np.int32)
    scorer = Scorer(Lexicon(words), given)
    for name in ROUNDS:
        logits = scorer.score_alone(weights[name])
        scorer.learn(scorer.score_together(weights[name], logits))
    if shift := measure_habit(scorer):
        scorer.learn(scorer.logits + shift)
    return Detection(scorer, weights, cluster(scorer))
