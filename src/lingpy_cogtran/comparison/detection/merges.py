"""Pairs of cognate sets that may be one: within a concept, and across concepts."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import ceil

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial.distance import squareform
from scipy.special import expit
from sklearn import config_context
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

from lingpy_cogtran.cognates import BOUNDARY, Word
from lingpy_cogtran.comparison.detection.detector import Detection
from lingpy_cogtran.comparison.detection.networks import MERGES, ROUNDS, score_merges
from lingpy_cogtran.comparison.detection.pairs import Pairs, align_sites, find_partners
from lingpy_cogtran.comparison.detection.scoring import score_evidence
from lingpy_cogtran.phonology.phonetics import sound_class

LISTED = 0.35  # the least probability of a merge that is listed
NEIGHBOURS = 5  # the sets most like it, with which each set is compared across concepts
WITNESSES = 3  # words of a set that are compared with those of another
NEGLIGIBLE = 0.05  # the probability below which a pair adds nothing to the correspondences

Candidate = tuple[float, int, int]  # a probability and two sets, as numbered in `Detection.labels`


def find_merges(detection: Detection) -> list[Candidate]:
    """The likeliest first. One that follows from likelier ones is left out, and so is a set of loans."""
    merges = list(_iter_within_concepts(detection))
    candidates, features = describe_across_concepts(detection)
    if candidates:
        probabilities = expit(score_merges(detection.weights[MERGES], features)).tolist()
        merges += [(p, *pair) for p, pair in zip(probabilities, candidates, strict=True) if p >= LISTED]
    inherited = set(detection.labels[[not word.loan for word in detection.words]].tolist())
    merges = [(p, first, second) for p, first, second in merges if {first, second} <= inherited]
    joined = DisjointSet(detection.labels.tolist())
    return [
        (p, first, second) for p, first, second in sorted(merges, reverse=True) if joined.merge(first, second)
    ]


def _iter_within_concepts(detection: Detection) -> Iterator[Candidate]:
    for words, pairs in detection.scorer.lexicon.iter_concepts():
        labels = np.unique(detection.labels[words])
        members = detection.labels[words] == labels[:, None]  # sets x words
        shares = members / members.sum(axis=1, keepdims=True)
        means = shares @ squareform(expit(detection.scorer.logits[pairs])) @ shares.T
        for first, second in np.argwhere(np.triu(means, 1) >= LISTED):
            yield (float(means[first, second]), int(labels[first]), int(labels[second]))


def describe_across_concepts(detection: Detection) -> tuple[list[tuple[int, int]], np.ndarray]:
    """Pairs of like sets that share no concept, and their features."""
    words = detection.words
    places: dict[int, list[int]] = {}
    for place, label in enumerate(detection.labels.tolist()):
        places.setdefault(label, []).append(place)
    members = {label: [words[place] for place in group] for label, group in places.items()}
    likeness = _find_like_sets(members)
    if not likeness:
        return [], np.empty(0)
    # Evenly spaced, since the words are in the order of their languages.
    witnesses = {label: group[:: ceil(len(group) / WITNESSES)] for label, group in places.items()}
    compared = [list(product(witnesses[first], witnesses[second])) for first, second in likeness]
    logits = _score_words(detection, np.concatenate(compared))
    groups = np.split(logits, np.cumsum([len(pairs) for pairs in compared])[:-1])
    features = [
        [cosine * 4, group.mean() / 4, expit(group).mean(), *_compare_sets(members[first], members[second])]
        for ((first, second), cosine), group in zip(likeness.items(), groups, strict=True)
    ]
    return list(likeness), np.array(features, np.float32)


def _find_like_sets(members: dict[int, list[Word]]) -> dict[tuple[int, int], float]:
    """Each set's nearest neighbours with other concepts, and the cosine of their sequences of sounds."""
    labels = list(members)
    concepts = {label: {word.concept for word in words} for label, words in members.items()}
    vectors = TfidfVectorizer(analyzer=_iter_bigrams, dtype=np.float32).fit_transform(members.values())
    search = NearestNeighbors(n_neighbors=min(NEIGHBOURS + 1, len(labels)), metric="cosine").fit(vectors)
    with config_context(working_memory=32):  # MiB
        distances, nearest = search.kneighbors(vectors)
    likeness = {}
    for label, row, places in zip(labels, distances.tolist(), nearest.tolist(), strict=True):
        for distance, other in zip(row, [labels[place] for place in places], strict=True):
            if distance < 1 and concepts[label].isdisjoint(concepts[other]):
                likeness[min(label, other), max(label, other)] = 1 - distance
    return likeness


def _iter_bigrams(words: Sequence[Word]) -> Iterator[str]:
    for word in words:
        sounds = (BOUNDARY, *word.sounds, BOUNDARY)
        for first, second in pairwise(sounds):
            yield f"{first} {second}"
            yield f"{sound_class(first)}{sound_class(second)}"


def _score_words(detection: Detection, asked: np.ndarray) -> np.ndarray:
    """The log odds of any pairs of words. They are mixed with their languages' cognates, as evidence."""
    scorer = detection.scorer
    lexicon, languages = scorer.lexicon, scorer.lexicon.languages
    asked = np.take_along_axis(asked, languages[asked].argsort(axis=1, kind="stable"), axis=1)
    questions = Pairs(lexicon, *asked.T)
    useful = scorer.beliefs > NEGLIGIBLE
    useful &= np.isin(scorer.pairs.get_language_pairs(), questions.get_language_pairs())
    known = scorer.pairs[useful]
    pairs = Pairs(lexicon, np.append(questions.first, known.first), np.append(questions.second, known.second))
    beliefs = np.append(np.zeros(len(questions), np.float32), scorer.beliefs[useful])
    logits = np.zeros(len(pairs), np.float32)
    for block in pairs.iter_blocks():
        sites = align_sites(pairs[block], find_partners(pairs[block]))
        evidence = scorer.correspondences.weigh(pairs[block], sites, beliefs[block])
        logits[block] = score_evidence(detection.weights[ROUNDS[-1]], evidence)
    return logits[: len(questions)]


def find_homophony(first: Sequence[Word], second: Sequence[Word]) -> tuple[list[str], list[str]]:
    """Of the languages with words in both sets, those where the word is the same, and the others."""
    both = {word.language for word in first} & {word.language for word in second}
    shared = {(w.language, w.sounds) for w in first} & {(w.language, w.sounds) for w in second}
    same = {language for language, _ in shared}
    return sorted(same), sorted(both - same)


def _compare_sets(first: Sequence[Word], second: Sequence[Word]) -> list[float]:
    same, different = map(len, find_homophony(first, second))
    length = min(sum(len(word.sounds) for word in words) / len(words) for words in (first, second))
    counts = [same, different, length, min(len(first), len(second))]
    return [*np.log1p(counts), (same - different) / (same + different + 1)]
