"""How suspect a word is: the odds that it is a stray word or a slip, against its being a regular reflex."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import combinations, groupby

from lingpy_cogtran.cognates import BOUNDARY, Sounds, without_gaps
from lingpy_cogtran.phonology.alignment import Columns
from lingpy_cogtran.predictions import Prediction
from lingpy_cogtran.quiet import lingpy

EDGE = ""
SMOOTHING = 5.0  # how many sightings of a sound it takes to trust what follows it
EXTENDED = 0.1  # the chance that a regular reflex has morphemes that its cognates lack
MORPHEMES = 8  # a word with more is taken whole
HIGHEST = 99.0  # the score of a word that cannot be a reflex at all


class Phonotactics:
    """How likely a word is in a language, whatever its cognates: a model of which sound follows which."""

    def __init__(self, words: Iterable[Sounds]) -> None:
        self.pairs = Counter(pair for word in words for pair in _get_pairs(word))
        self.sounds = Counter(sound for sound, _ in self.pairs.elements())
        self.total = self.sounds.total()

    def get_log_likelihood(self, word: Sounds, left_out: Sounds) -> float:
        """`left_out` is one of the words that were counted, and is taken back."""
        pairs = _get_pairs(left_out)
        own_pairs, own = Counter(pairs), Counter(sound for sound, _ in pairs)
        total = 0.0
        for before, sound in _get_pairs(word):
            share = (self.sounds[sound] - own[sound] + 1) / (self.total - len(pairs) + len(self.sounds))
            seen = self.pairs[before, sound] - own_pairs[before, sound]
            total += math.log((seen + SMOOTHING * share) / (self.sounds[before] - own[before] + SMOOTHING))
        return total


def _get_pairs(word: Sounds) -> list[tuple[str, str]]:
    return list(zip((EDGE, *word), (*word, EDGE), strict=True))


def get_cores(word: Sounds) -> list[Sounds]:
    """The word, and each of its morphemes or runs of morphemes, which alone may be what is cognate."""
    cuts = [-1, *(place for place, sound in enumerate(word) if sound == BOUNDARY), len(word)]
    return (
        [word[start + 1 : end] for start, end in combinations(cuts, 2)]
        if len(cuts) <= MORPHEMES + 1
        else [word]
    )


def score_word(word: Sounds, prediction: Prediction, phonotactics: Phonotactics) -> float:
    """The log10 odds, or for a method with no likelihoods the edit distance per sound of the longer word.

    The query's hypotheses must include the word's cores.
    """
    if not prediction.log_likelihoods:
        return lingpy.edit_dist(word, prediction.sounds) / max(len(word), len(prediction.sounds))
    likelihoods = dict(zip(prediction.query.hypotheses, prediction.log_likelihoods, strict=True))
    stray = phonotactics.get_log_likelihood(word, word)
    # Morphemes beyond the core are as likely as the language makes them.
    regular = max(
        likelihoods[core]
        + (core != word) * (stray - phonotactics.get_log_likelihood(core, word) + math.log(EXTENDED))
        for core in get_cores(word)
    )
    near = [c.probability or 0 for c in prediction.candidates if lingpy.edit_dist(word, c.sounds) == 1]
    slip = sum(near) / (len(word) * len(phonotactics.sounds))
    either = math.log(math.exp(stray) + slip) if slip else stray
    return min((either - regular) / math.log(10), HIGHEST)


def describe_breaks(columns: Columns) -> str:
    """Where a word differs from the expected one, by its sounds' places: `at 1: p for b; after 3: no n`."""
    breaks, place = [], 0
    for same, run in groupby(columns, key=lambda column: column[0] == column[1]):
        expected, found = (without_gaps(side) for side in zip(*run, strict=True))
        if not found:
            breaks.append((f"after {place}" if place else "at the start") + f": no {' '.join(expected)}")
        elif not same:
            text = f"{' '.join(found)} for {' '.join(expected)}" if expected else f"extra {' '.join(found)}"
            breaks.append(f"at {place + 1}: {text}")
        place += len(found)
    return "; ".join(breaks)
