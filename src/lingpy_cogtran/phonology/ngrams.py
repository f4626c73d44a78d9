"""How much a word looks like the known words of its language."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from lingpy_cogtran.cognates import Sounds

SMOOTHING = 4.0  # how many sightings of a history it takes to trust what follows it
ANY_SOUND = 0.02  # the probability of a sound before any word is known
EDGE = ""


class Phonotactics:
    """An n-gram model with Dirichlet smoothing. `left_out` is a known word, whose counts are taken back."""

    def __init__(self, words: Iterable[Sounds], order: int = 4) -> None:
        self.order = order
        self.ngrams: dict[Sounds, int] = {}
        self.histories: dict[Sounds, int] = {}
        self._estimates: dict[Sounds, tuple[float, float]] = {}  # those made with no word left out
        for longest, count in Counter(chain.from_iterable(map(self._list_ngrams, words))).items():
            for start in range(order):
                ngram, history = longest[start:], longest[start:-1]
                self.ngrams[ngram] = self.ngrams.get(ngram, 0) + count
                self.histories[history] = self.histories.get(history, 0) + count

    def _list_ngrams(self, word: Sounds) -> list[Sounds]:
        """For each sound and the word's end, the longest n-gram that ends there."""
        padded = (EDGE,) * (self.order - 1) + word + (EDGE,)
        return [padded[i : i + self.order] for i in range(len(word) + 1)]

    def estimate(self, words: Iterable[Sounds], left_out: Sounds = ()) -> list[list[tuple[float, float]]]:
        """For each sound and the end of each word, its log probability: alone, and in its context."""
        own = Phonotactics([left_out], self.order) if left_out else None
        ngrams = list(map(self._list_ngrams, words))
        estimates = {} if own else self._estimates
        for ngram in set().union(*ngrams).difference(estimates):
            estimates[ngram] = self._estimate(ngram, own)
        return [list(map(estimates.__getitem__, row)) for row in ngrams]

    def score(self, words: Iterable[Sounds], left_out: Sounds = ()) -> list[float]:
        """For each word, the log ratio of its probability to that of its sounds in any order."""
        return [sum([after - alone for alone, after in row]) for row in self.estimate(words, left_out)]

    def _estimate(self, longest: Sounds, own: Phonotactics | None) -> tuple[float, float]:
        probability = alone = ANY_SOUND
        for n in range(1, self.order + 1):
            ngram, history = longest[-n:], longest[-n:-1]
            total, count = self.histories.get(history, 0), self.ngrams.get(ngram, 0)
            if own:
                total, count = total - own.histories.get(history, 0), count - own.ngrams.get(ngram, 0)
            if not total:
                break
            probability = (count + SMOOTHING * probability) / (total + SMOOTHING)
            if n == 1:
                alone = probability
        return math.log(alone), math.log(probability)
