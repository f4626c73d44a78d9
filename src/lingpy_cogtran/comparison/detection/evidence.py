"""What speaks for and against two words being cognate: their sounds, and the family's correspondences."""

from dataclasses import dataclass

import numpy as np

from lingpy_cogtran.comparison.detection.counting import count_all, count_elsewhere, get_starts, number_runs
from lingpy_cogtran.comparison.detection.pairs import BLOCK, Pairs, Sites, align_sites, find_partners
from lingpy_cogtran.comparison.detection.symbols import CLASSES

FOLDS = 10  # of concepts; the family's correspondences for one fold are counted in the others
LIKELY = 0.2  # the least probability of a pair that the family's correspondences are counted in
PRIOR_PAIRS = 8  # the weight of the family's mean in the closeness of two languages
USUAL_SHARE, USUAL_PAIRS = 0.4, 30  # of cognates among all pairs, and its weight in the family's mean


@dataclass(frozen=True)
class Evidence:
    """The input of the network that scores pairs."""

    widths: np.ndarray  # the number of sites of each pair
    classes: np.ndarray  # sites: a number for the two sounds' classes
    sites: np.ndarray  # sites x features
    pairs: np.ndarray  # pairs x features


class Correspondences:
    """What the family shows, given each pair's probability of being cognate."""

    def __init__(self, pairs: Pairs, probabilities: np.ndarray) -> None:
        self.lexicon = lexicon = pairs.lexicon
        language_pairs, cells = pairs.get_language_pairs(), lexicon.language_count**2
        self.compared = np.bincount(language_pairs, minlength=cells).astype(np.float32)
        self.shared = np.bincount(language_pairs, probabilities, minlength=cells).astype(np.float32)
        self.mean = float((self.shared.sum() + USUAL_SHARE * USUAL_PAIRS) / (len(pairs) + USUAL_PAIRS))
        self.in_family = self._count_in_family(pairs, probabilities)

    def get_closeness(self, language_pairs: np.ndarray, own: np.ndarray | None = None) -> np.ndarray:
        """The share of cognates among two languages' pairs, less a pair's `own` probability."""
        shared, compared = self.shared[language_pairs], self.compared[language_pairs]
        if own is not None:
            shared, compared = np.maximum(shared - own, 0), np.maximum(compared - 1, 0)
        return (shared + PRIOR_PAIRS * self.mean) / (compared + PRIOR_PAIRS)

    def _count_in_family(self, pairs: Pairs, probabilities: np.ndarray) -> np.ndarray:
        """Folds x symbols x symbols: how much more often than by chance two sounds meet, in any languages."""
        lexicon = self.lexicon
        counts = np.zeros((FOLDS, lexicon.symbols.count, lexicon.symbols.count), np.float32)
        likely = np.flatnonzero(probabilities > LIKELY)
        stride = 1 + len(likely) // (4 * BLOCK)
        if len(sample := likely[::stride]):
            sites = align_sites(pairs[sample], find_partners(pairs[sample]))
            concepts = lexicon.concepts[pairs.first[sample]]
            weights = stride * probabilities[sample] / lexicon.concept_sizes[concepts]
            np.add.at(
                counts, (sites.spread(concepts % FOLDS), sites.first, sites.second), sites.spread(weights)
            )
        counts += counts.transpose(0, 2, 1)
        counts = np.maximum(counts.sum(axis=0) - counts, 0)
        totals = counts.sum(axis=2)
        expected = totals[:, :, None] * totals[:, None, :] / (totals.sum(axis=1)[:, None, None] + 1)
        return np.log((counts + 0.5) / (expected + 0.5))

    def weigh(self, pairs: Pairs, sites: Sites, probabilities: np.ndarray) -> Evidence:
        """The evidence for a block of pairs, which also holds the correspondences of their languages."""
        lexicon, symbols = self.lexicon, self.lexicon.symbols
        language_pairs = pairs.get_language_pairs()
        concepts, weights = sites.spread(lexicon.concepts[pairs.first]), sites.spread(probabilities)
        tables = sites.spread(number_runs(language_pairs))
        first_classes, second_classes = symbols.classes[sites.first], symbols.classes[sites.second]
        cells = sites.first * symbols.count + sites.second
        likeness = symbols.likeness.reshape(symbols.count**2, -1).take(cells, axis=0)
        site_features = [
            self.in_family.take(concepts % FOLDS * symbols.count**2 + cells),
            *_describe_recurrence(tables, sites.first, sites.second, concepts, weights),
            *_describe_recurrence(tables, first_classes, second_classes, concepts, weights),
            *_describe_neighbours(sites, likeness[:, 0]),
        ]
        pair_features = [
            describe_share(self.get_closeness(language_pairs, probabilities)),
            describe_count(self.compared[language_pairs]),
            describe_share(np.full(len(pairs), self.mean)),
            lexicon.languages[pairs.first] == lexicon.languages[pairs.second],
            lexicon.forms[pairs.first] == lexicon.forms[pairs.second],
        ]
        tokens = _combine(lexicon.token_features, sites.first_tokens, sites.second_tokens)
        words = _combine(lexicon.word_features, pairs.first, pairs.second)
        return Evidence(
            sites.widths,
            np.minimum(first_classes, second_classes) * len(CLASSES)
            + np.maximum(first_classes, second_classes),
            np.hstack([np.array(site_features, np.float32).T, likeness, *tokens]),
            np.hstack([np.array(pair_features, np.float32).T, *words]),
        )


def describe_share(shares: np.ndarray) -> np.ndarray:
    return np.log(shares + 0.02) + 1


def describe_count(counts: np.ndarray) -> np.ndarray:
    return np.log1p(counts) / 2 - 2


def _combine(features: np.ndarray, first: np.ndarray, second: np.ndarray) -> list[np.ndarray]:
    """The features of two things, whichever comes first."""
    one, other = features.take(first, axis=0), features.take(second, axis=0)
    return [np.minimum(one, other), np.maximum(one, other)]


def _describe_recurrence(
    tables: np.ndarray, first: np.ndarray, second: np.ndarray, concepts: np.ndarray, weights: np.ndarray
) -> list[np.ndarray]:
    """How often each site's two sounds meet in the other cognates of its two languages."""
    size = max(first.max(), second.max()) + 1
    found = count_elsewhere((tables * size + first) * size + second, concepts, weights)
    of_first = count_all(tables * size + first, weights) - weights
    of_second = count_all(tables * size + second, weights) - weights
    rarer, commoner = np.minimum(of_first, of_second), np.maximum(of_first, of_second)
    expected = rarer * commoner / (count_all(tables, weights) + 1)
    return [
        np.log((found + 0.3) / (expected + 0.3)) / 2,
        np.log1p(found) / 2,
        np.log1p(rarer) / 2,
        found / (rarer + 1),
        found / (commoner + 1),
    ]


def _describe_neighbours(sites: Sites, scores: np.ndarray) -> list[np.ndarray]:
    """The scores of the sites on either side, and whether a gap lies before or after all matches."""
    starts = get_starts(sites.widths)
    before, after = np.roll(scores, 1), np.roll(scores, -1)
    before[starts] = after[starts + sites.widths - 1] = 1
    matched = sites.matched
    matches, so_far = sites.add_up(matched.astype(int)), np.cumsum(matched)
    so_far -= sites.spread(get_starts(matches))
    return [before, after, ~matched & (so_far == 0), ~matched & (so_far == sites.spread(matches))]
