"""How suspect a word is: the odds that it is a stray word or a slip, against its being a regular reflex."""

import math
from collections import Counter
from collections.abc import Iterable

from lingpy_cogtran.aligned import Columns
from lingpy_cogtran.cognates import GAP, Prediction, Sounds
from lingpy_cogtran.quiet import lingpy

EDGE = ""
SMOOTHING = 5.0  # how many sightings of a sound it takes to trust what follows it
LEAST_LIKELY = -60.0  # stands in for a likelihood of zero


class Phonotactics:
    """How likely a word is in a language, whatever its cognates: a model of which sound follows which."""

    def __init__(self, words: Iterable[Sounds]) -> None:
        self.pairs = Counter(pair for word in words for pair in _get_pairs(word))
        self.sounds = Counter(sound for sound, _ in self.pairs.elements())
        self.total = self.sounds.total()

    def get_log_likelihood(self, word: Sounds) -> float:
        """Of one of the words that were counted, as if it had not been."""
        pairs = _get_pairs(word)
        own_pairs, own = Counter(pairs), Counter(sound for sound, _ in pairs)
        total = 0.0
        for before, sound in pairs:
            share = (self.sounds[sound] - own[sound] + 1) / (self.total - len(pairs) + len(self.sounds))
            seen = self.pairs[before, sound] - own_pairs[before, sound]
            total += math.log((seen + SMOOTHING * share) / (self.sounds[before] - own[before] + SMOOTHING))
        return total


def _get_pairs(word: Sounds) -> list[tuple[str, str]]:
    return list(zip((EDGE, *word), (*word, EDGE), strict=True))


def score_word(word: Sounds, prediction: Prediction, phonotactics: Phonotactics) -> float:
    """The log10 odds, or for a method with no likelihoods the edit distance per sound of the longer word."""
    if not prediction.log_likelihoods:
        return lingpy.edit_dist(word, prediction.sounds) / max(len(word), len(prediction.sounds))
    regular = max(prediction.log_likelihoods[prediction.query.hypotheses.index(word)], LEAST_LIKELY)
    near = [c.probability or 0 for c in prediction.candidates if lingpy.edit_dist(word, c.sounds) == 1]
    slip = sum(near) / (len(word) * len(phonotactics.sounds))
    stray = math.exp(phonotactics.get_log_likelihood(word))
    return (math.log(stray + slip) - regular) / math.log(10)


def describe_breaks(columns: Columns) -> str:
    """Where a word differs from the expected one, by the place of the sound: `1: p for b; after 3: no n`."""
    breaks, place = [], 0
    for expected, found in columns:
        place += found != GAP
        if found == GAP:
            breaks.append(f"after {place}: no {expected}" if place else f"at the start: no {expected}")
        elif found != expected:
            breaks.append(
                f"{place}: extra {found}" if expected == GAP else f"{place}: {found} for {expected}"
            )
    return "; ".join(breaks)
