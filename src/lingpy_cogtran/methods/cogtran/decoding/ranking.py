"""Rank the words that the network's slots spell."""

import math
from dataclasses import dataclass

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY, Query, Sounds
from lingpy_cogtran.methods.cogtran.decoding.paths import find_words, guess_unseen, score_words
from lingpy_cogtran.methods.cogtran.evidence.correspondences import Correspondences
from lingpy_cogtran.methods.cogtran.evidence.examples import Witnesses

WORDS = 10  # that are scored exactly, or more if the caller wants more
FEW_WORDS = 15
PHONOTACTICS = {False: 0.06, True: 0.04}  # its weight, untuned and tuned; it grows with the known words


def _is_well_formed(word: Sounds) -> bool:
    padded = (BOUNDARY, *word, BOUNDARY)
    return (BOUNDARY, BOUNDARY) not in zip(padded, padded[1:], strict=False)


@dataclass
class Ranking:
    """The likeliest words for one query."""

    query: Query
    witnesses: Witnesses
    names: Sounds  # of the candidates
    slots: np.ndarray  # the log probabilities of the candidates
    paths: dict[Sounds, np.ndarray]  # each word's best path through the slots
    probabilities: np.ndarray  # of these words, before calibration
    known_words: int  # of the target

    def choose_rivals(self, most: int, min_share: float) -> np.ndarray:
        """The places of the likeliest words that have over this share of the best one's probability."""
        best = (-self.probabilities).argsort(kind="stable")[:most]
        return best[self.probabilities[best] > min_share * self.probabilities.max()]


def rank(
    query: Query,
    witnesses: Witnesses,
    names: Sounds,
    slots: np.ndarray,
    known: Correspondences,
    top: int,
    tuned: bool,
) -> Ranking:
    guessed, spellable = guess_unseen(slots)
    paths = find_words(guessed, max(WORDS, top))
    spellings = {tuple(map(names.__getitem__, spelling)): spelling for spelling in paths}
    words = list(filter(_is_well_formed, spellings)) or list(spellings)
    scores = score_words(guessed, [spellings[word] for word in words])

    # The target's phonotactics moves probability among the words, since slots know nothing of each other.
    own_word = known.get_own_word(known.table.find_set(query.cogid))
    known_words = known.size - bool(own_word)
    weight = PHONOTACTICS[tuned] * math.log1p(known_words / FEW_WORDS)
    probabilities = reweigh(scores, weight * np.array(known.phonotactics.score(words, own_word))) * spellable
    return Ranking(
        query, witnesses, names, slots, {w: paths[spellings[w]] for w in words}, probabilities, known_words
    )


def reweigh(log_probabilities: np.ndarray, bonuses: np.ndarray) -> np.ndarray:
    """The probabilities with the bonuses added to their logarithms, and with the same sum as before."""
    shares = log_probabilities + bonuses
    shares = np.exp(shares - shares.max())
    return shares / shares.sum() * np.exp(log_probabilities).sum()
