"""Choose among a language's synonyms by the other languages, where nothing else decides."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from lingpy_cogtran.cognates import CognateSet, Sounds, Word
from lingpy_cogtran.phonology.phonetics import sound_class


def settle_ties(cognates: CognateSet, languages: Collection[str]) -> CognateSet:
    """Of synonyms that are as certain, frequent and short, keep the one that is most like its cognates.

    Only the words of `languages` are compared, so that no proto-form has a say.
    """
    if len(cognates.words) == len(cognates.reflexes):
        return cognates
    first = {language: word for language, word in cognates.reflexes.items() if language in languages}
    counts = Counter((word.language, word.sounds) for word in cognates.words)

    def get_standing(word: Word) -> tuple[int, ...]:
        return word.doubtful, counts[word.language, word.sounds], len(word.sounds)

    def measure_oddness(word: Word) -> tuple[int, Sounds]:
        others = (other.sounds for other in first.values() if other.language != word.language)
        return sum(_measure_distance(word.sounds, other) for other in others), word.sounds

    chosen: dict[str, Word] = {}
    for word in cognates.words:
        rival = chosen.get(word.language) or first.get(word.language)
        if rival and word.sounds != rival.sounds and get_standing(word) == get_standing(rival):
            chosen[word.language] = min(rival, word, key=measure_oddness)
    words = tuple(word for word in cognates.words if chosen.get(word.language, word) == word)
    return replace(cognates, words=words) if chosen else cognates


def _measure_distance(word: Sounds, other: Sounds) -> int:
    """A change within a sound class counts half as much as one between classes."""
    classes = ([*map(sound_class, sounds)] for sounds in (word, other))
    return Levenshtein.distance(word, other) + Levenshtein.distance(*classes)
