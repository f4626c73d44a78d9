"""How much a word looks like the known words of its language."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from lingpy_cogtran.cognates import Sounds

ORDER = 4
SMOOTHING = 4.0
EDGE = ""


def _iter_ngrams(word: Sounds) -> Iterator[Sounds]:
    """For each sound and the word's end, the n-grams that end there, shortest first."""
    padded = (EDGE,) * (ORDER - 1) + word + (EDGE,)
    return (padded[end - n : end] for end in range(ORDER, len(padded) + 1) for n in range(1, ORDER + 1))


class Phonotactics:
    """An n-gram model with Dirichlet smoothing."""

    def __init__(self, words: Iterable[Sounds]) -> None:
        self.ngrams = Counter(ngram for word in words for ngram in _iter_ngrams(word))
        self.histories: Counter[Sounds] = Counter()
        for ngram, count in self.ngrams.items():
            self.histories[ngram[:-1]] += count

    def score(self, words: Iterable[Sounds], left_out: Sounds = ()) -> list[float]:
        """For each word, the log ratio of its probability to that of its sounds in any order."""
        own = Phonotactics([left_out] if left_out else [])
        gains: dict[Sounds, float] = {}
        scores = []
        for word in words:
            padded = (EDGE,) * (ORDER - 1) + word + (EDGE,)
            ngrams = [padded[i : i + ORDER] for i in range(len(word) + 1)]
            gains.update((ngram, self._gain(ngram, own)) for ngram in ngrams if ngram not in gains)
            scores.append(sum(map(gains.__getitem__, ngrams)))
        return scores

    def _gain(self, longest: Sounds, own: "Phonotactics") -> float:
        probability = unigram = 0.02
        for n in range(1, ORDER + 1):
            ngram, history = longest[-n:], longest[-n:-1]
            total = self.histories.get(history, 0) - own.histories.get(history, 0)
            if not total:
                break
            count = self.ngrams.get(ngram, 0) - own.ngrams.get(ngram, 0)
            probability = (count + SMOOTHING * probability) / (total + SMOOTHING)
            if n == 1:
                unigram = probability
        return math.log(probability / unigram)
