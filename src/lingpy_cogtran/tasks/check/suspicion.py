"""How suspect a word is: the odds that it is a stray word or a slip, against its being a regular reflex."""

import math
from itertools import combinations, groupby

import numpy as np
from rapidfuzz.distance import Levenshtein

from lingpy_cogtran.cognates import BOUNDARY, WILDCARD, Sounds, without_gaps
from lingpy_cogtran.phonology.alignment import Columns
from lingpy_cogtran.phonology.ngrams import Phonotactics
from lingpy_cogtran.predictions import Prediction

ORDER = 2  # of the n-grams that tell how likely a stray word is
STRAY = 0.05  # the share of errors that are stray words; the others are slips of one sound
EXTENDED = 0.1  # the chance that a regular reflex has morphemes that its cognates lack
MORPHEMES = 8  # a word with more is taken whole
HIGHEST = 99.0  # the score of a word that cannot be a reflex at all


def get_cores(word: Sounds) -> list[Sounds]:
    """The word, and each of its morphemes or runs of morphemes, which alone may be what is cognate."""
    cuts = [-1, *(place for place, sound in enumerate(word) if sound == BOUNDARY), len(word)]
    return (
        [word[start + 1 : end] for start, end in combinations(cuts, 2)]
        if len(cuts) <= MORPHEMES + 1
        else [word]
    )


def _list_slips(word: Sounds) -> list[Sounds]:
    """The word with each sound in turn left open."""
    return [(*word[:place], WILDCARD, *word[place + 1 :]) for place in range(len(word))]


def list_hypotheses(word: Sounds) -> list[Sounds]:
    """What `score_word` needs the likelihood of."""
    return get_cores(word) + _list_slips(word)


def score_word(word: Sounds, prediction: Prediction, phonotactics: Phonotactics) -> float:
    """The log10 odds, or for a method with no likelihoods the edit distance per sound of the longer word."""
    if not prediction.log_likelihoods:
        return Levenshtein.normalized_distance(word, prediction.sounds)
    as_reflex = dict(zip(prediction.query.hypotheses, prediction.log_likelihoods, strict=True))
    cores = get_cores(word)
    estimates = dict(zip(cores, phonotactics.estimate(cores, word), strict=True))
    as_stray = {core: sum(after for _, after in estimates[core]) for core in cores}
    # Morphemes beyond the core are as likely as the language makes them.
    regular = max(
        as_reflex[core] + (core != word) * (as_stray[word] - as_stray[core] + math.log(EXTENDED))
        for core in cores
    )
    # A slip may hit any place, and puts a sound there as often as the language has it.
    slips = [
        as_reflex[slip] + frequency + math.log((1 - STRAY) / len(word))
        for slip, (frequency, _) in zip(_list_slips(word), estimates[word], strict=False)
    ]
    error = float(np.logaddexp.reduce([as_stray[word] + math.log(STRAY), *slips]))
    return min((error - regular) / math.log(10), HIGHEST)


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
