"""From the probabilities of pairs to cognate sets, and how sure each word's place is."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import squareform
from scipy.special import log_expit

from lingpy_cogtran.comparison.detection.counting import count_all
from lingpy_cogtran.comparison.detection.scoring import UNJUDGED, Scorer

THRESHOLD = 0.45  # two groups join if their words are cognate with this mean probability
FAR = 1e9  # the distance between words that the linguist has put in different sets
THOROUGH = 0.9  # the share of a concept's or a language's words that is judged, if all were looked at
CAUTION = 10  # the number of judged words that weigh as much as the pretrained habit
MAX_SHIFT = 2  # in log odds


def cluster(scorer: Scorer, threshold: float = THRESHOLD) -> np.ndarray:
    """The number of each word's set, by average linkage. A linguist's set keeps its number and its words."""
    judged = scorer.judged
    first_free = judged.max() + 1
    labels = first_free + np.arange(len(judged))
    for words, pairs in scorer.lexicon.iter_concepts():
        first, second = judged[scorer.pairs.first[pairs]], judged[scorer.pairs.second[pairs]]
        distances = 2.0 - scorer.beliefs[pairs].astype(float)  # from 1 to 2: a judged set, at 0, forms first
        known = (first != UNJUDGED) & (second != UNJUDGED)
        distances[known] = np.where(first == second, 0, FAR)[known]
        groups = fcluster(linkage(distances, "average"), 2 - threshold, "distance")
        labels[words] = first_free + words.start + groups - 1
    # A group that holds judged words takes the number of their set.
    names = np.arange(labels.max() + 1)
    names[labels[judged != UNJUDGED]] = judged[judged != UNJUDGED]
    return names[labels]


def measure_confidence(scorer: Scorer, labels: np.ndarray) -> np.ndarray:
    """For each word, the expected overlap (F-score) of its set with its true cognates in the concept."""
    confidence = np.ones(len(labels))
    for words, pairs in scorer.lexicon.iter_concepts():
        cognate = squareform(scorer.beliefs[pairs])
        np.fill_diagonal(cognate, 1)
        together = labels[words, None] == labels[words]
        confidence[words] = 2 * (cognate * together).sum(axis=1) / (cognate + together).sum(axis=1)
    return confidence


def measure_habit(scorer: Scorer) -> float:
    """What to add to the log odds so that they fit the linguist's judgements: above 0 for one who lumps.

    Only concepts and languages that were judged throughout count. Elsewhere the plain cases were picked.
    """
    lexicon, pairs = scorer.lexicon, scorer.pairs
    is_judged = scorer.judged != UNJUDGED
    in_concept, in_language = (
        is_judged & (count_all(groups, is_judged) >= THOROUGH * np.bincount(groups)[groups])
        for groups in (lexicon.concepts, lexicon.languages)
    )
    chosen = (in_concept[pairs.first] & in_concept[pairs.second]) | (
        in_language[pairs.first] & in_language[pairs.second]
    )
    if not chosen.any():
        return 0.0
    logits, signs = scorer.logits[chosen], 2 * scorer.beliefs[chosen] - 1
    weights = 1 / lexicon.concept_sizes[lexicon.concepts[pairs.first[chosen]]]

    def cost(shift: float) -> float:
        return CAUTION * shift**2 / 2 - weights @ log_expit(signs * (logits + shift))

    return float(minimize_scalar(cost, bounds=(-MAX_SHIFT, MAX_SHIFT), options={"xatol": 0.02}).x)
