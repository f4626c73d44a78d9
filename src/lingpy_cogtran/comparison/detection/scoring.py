"""The probability that two words of a concept are cognate, improved in rounds.

A first guess goes by the likeness of the sounds. Each round counts the correspondences in the pairs that
seem cognate so far, scores every pair with them, and scores it again beside the concept's other words.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from lingpy_cogtran.comparison.detection.context import describe_context
from lingpy_cogtran.comparison.detection.evidence import Correspondences, Evidence
from lingpy_cogtran.comparison.detection.lexicon import Lexicon
from lingpy_cogtran.comparison.detection.networks import Weights, score_in_context, score_pairs
from lingpy_cogtran.comparison.detection.pairs import BLOCK, Pairs, Sites, align_sites, find_partners

UNJUDGED = -1
EVEN_LIKENESS, LIKENESS_SLOPE = 0.58, 14  # of the logistic curve that makes the first guess


class Scorer:
    """`judged` has for each word the number of the set that a linguist gave it, or UNJUDGED."""

    def __init__(self, lexicon: Lexicon, judged: np.ndarray) -> None:
        self.lexicon, self.judged = lexicon, judged
        self.pairs = pairs = Pairs.from_concepts(lexicon)
        self.blocks = [(block, find_partners(pairs[block])) for block in pairs.iter_blocks()]
        logits = np.zeros(len(pairs), np.float32)
        for block, partners in self.blocks:
            logits[block] = _guess(pairs[block], align_sites(pairs[block], partners))
        self.learn(logits)

    def learn(self, logits: np.ndarray) -> None:
        """Take these log odds for the pairs. The correspondences follow them, and the linguist above them."""
        self.logits, self.beliefs = logits, expit(logits)
        first, second = self.judged[self.pairs.first], self.judged[self.pairs.second]
        np.copyto(self.beliefs, first == second, where=(first != UNJUDGED) & (second != UNJUDGED))
        self.correspondences = Correspondences(self.pairs, self.beliefs)

    def iter_evidence(self) -> Iterator[tuple[np.ndarray, Evidence]]:
        for block, partners in self.blocks:
            pairs = self.pairs[block]
            yield block, self.correspondences.weigh(pairs, align_sites(pairs, partners), self.beliefs[block])

    def score_alone(self, weights: Weights) -> np.ndarray:
        logits = np.zeros(len(self.pairs), np.float32)
        for block, evidence in self.iter_evidence():
            logits[block] = score_evidence(weights, evidence)
        return logits

    def iter_contexts(self, logits: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        for words, pairs in self.lexicon.iter_concepts():
            yield pairs, describe_context(self.correspondences, words, logits[pairs])

    def score_together(self, weights: Weights, logits: np.ndarray) -> np.ndarray:
        """The log odds of the pairs in their concepts, given those of the pairs alone."""
        logits = logits.copy()
        for pairs, context in self.iter_contexts(logits):
            parts = np.array_split(context, 1 + len(context) // BLOCK)
            logits[pairs] += np.concatenate([score_in_context(weights, part) for part in parts])
        return logits


def score_evidence(weights: Weights, evidence: Evidence) -> np.ndarray:
    count = len(evidence.sites)
    ends = np.concatenate([[0], np.cumsum(evidence.widths)])
    pool = csr_array((np.ones(count, np.float32), np.arange(count), ends))
    widths = evidence.widths.astype(np.float32)
    return score_pairs(weights, evidence.classes, evidence.sites, evidence.pairs, widths, pool)


def _guess(pairs: Pairs, sites: Sites) -> np.ndarray:
    """Log odds from the score of an alignment, as a share of what the words score against themselves."""
    lexicon = pairs.lexicon
    scores = np.where(sites.matched, lexicon.symbols.scores[sites.first, sites.second], 0)
    likeness = 2 * sites.add_up(scores) / (lexicon.own_scores[pairs.first] + lexicon.own_scores[pairs.second])
    return (likeness - EVEN_LIKENESS) * LIKENESS_SLOPE
