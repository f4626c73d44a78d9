"""What the other words of a concept say about a pair: two unlike words may be linked by a third."""

import numpy as np
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform
from scipy.special import expit

from lingpy_cogtran.comparison.detection.counting import number_runs
from lingpy_cogtran.comparison.detection.evidence import Correspondences, describe_count, describe_share

SHARPNESS = 4  # the power that makes a word's nearest neighbours count most


def describe_context(correspondences: Correspondences, words: slice, logits: np.ndarray) -> np.ndarray:
    """Pairs x features, for the words of one concept, given the log odds of each pair alone."""
    lexicon = correspondences.lexicon
    languages, forms = lexicon.languages[words], lexicon.forms[words]
    size = len(languages)
    upper = np.triu(np.ones((size, size), bool), 1)
    alone = expit(logits)
    others = squareform(alone)  # words x words
    links = others + np.eye(size, dtype=np.float32)
    language_pairs = np.minimum.outer(languages, languages) * lexicon.language_count
    language_pairs += np.maximum.outer(languages, languages)
    closeness = correspondences.get_closeness(language_pairs)
    same_language = languages[:, None] == languages

    def both_ways(matrix: np.ndarray) -> list[np.ndarray]:
        matrix = np.broadcast_to(matrix, upper.shape)
        one, other = matrix[upper], matrix.T[upper]
        return [np.minimum(one, other), np.maximum(one, other)]

    neighbours = _normalise(links**SHARPNESS)  # words that are like this one
    kin = _normalise(closeness**SHARPNESS * ~same_language)  # words of languages that are close to its own
    by_neighbours, by_kin = neighbours @ links, kin @ links
    directions = links / np.linalg.norm(links, axis=1, keepdims=True)
    language_runs = number_runs(languages)
    best_in_language = np.maximum.reduceat(others, np.flatnonzero(np.diff(language_runs, prepend=-1)), axis=1)
    features = [
        logits / 4,
        alone,
        (by_neighbours @ neighbours.T)[upper],  # the two words' neighbours are cognate
        (neighbours @ closeness @ neighbours.T)[upper],  # and are of close languages
        (directions @ directions.T)[upper],  # the two words have the same cognates
        *(1 - cophenet(linkage(1 - alone, method)) for method in ("single", "average")),
        *both_ways(by_neighbours),
        *both_ways(by_kin),
        *both_ways(by_kin.diagonal()),  # a word has cognates in the closest languages
        *both_ways(best_in_language[:, language_runs] - others),  # a synonym fits better
        *both_ways(others.mean(axis=1)),
        *both_ways(closeness.mean(axis=1)),
        *both_ways(neighbours @ (same_language @ (links**SHARPNESS)).clip(max=1)),  # its languages have both
        *both_ways(others.max(axis=1)),
        *both_ways(np.log(links.sum(axis=1)) / 2),
        *both_ways(np.log(lexicon.lengths[words]) - 1.5),
        describe_share(closeness[upper]),
        describe_count(correspondences.compared[language_pairs[upper]]),
        same_language[upper],
        (forms[:, None] == forms)[upper],
        *(np.full(len(alone), value) for value in (alone.mean(), correspondences.mean)),
    ]
    return np.array(features, np.float32).T


def _normalise(weights: np.ndarray) -> np.ndarray:
    return weights / (weights.sum(axis=1, keepdims=True) + 1e-12)
