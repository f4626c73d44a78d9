"""How much a word looks like the known words of its language."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from lingpy_cogtran.cognates import Sounds

ORDER = 4
SMOOTHING = 4.0
EDGE = ""


def _list_ngrams(word: Sounds) -> list[Sounds]:
    """For each sound and the word's end, the longest n-gram that ends there."""
    padded = (EDGE,) * (ORDER - 1) + word + (EDGE,)
    return [padded[i : i + ORDER] for i in range(len(word) + 1)]


class Phonotactics:
    """An n-gram model with Dirichlet smoothing."""

    def __init__(self, words: Iterable[Sounds]) -> None:
        self.ngrams: dict[Sounds, int] = {}
        self.histories: dict[Sounds, int] = {}
        for longest, count in Counter(chain.from_iterable(map(_list_ngrams, words))).items():
            for start in range(ORDER):
                ngram, history = longest[start:], longest[start:-1]
                self.ngrams[ngram] = self.ngrams.get(ngram, 0) + count
                self.histories[history] = self.histories.get(history, 0) + count

    def score(self, words: Iterable[Sounds], left_out: Sounds = ()) -> list[float]:
        """For each word, the log ratio of its probability to that of its sounds in any order."""
        own = Phonotactics([left_out]) if left_out else None
        ngrams = list(map(_list_ngrams, words))
        gains = {ngram: self._gain(ngram, own) for ngram in set().union(*ngrams)}
        return [sum(map(gains.__getitem__, row)) for row in ngrams]

    def _gain(self, longest: Sounds, own: "Phonotactics | None") -> float:
        probability = unigram = 0.02
        for n in range(1, ORDER + 1):
            ngram, history = longest[-n:], longest[-n:-1]
            total, count = self.histories.get(history, 0), self.ngrams.get(ngram, 0)
            if own:
                total, count = total - own.histories.get(history, 0), count - own.ngrams.get(ngram, 0)
            if not total:
                break
            probability = (count + SMOOTHING * probability) / (total + SMOOTHING)
            if n == 1:
                unigram = probability
        return math.log(probability / unigram)
