"""The words to compare as arrays, with what each sound's place in its word says about it."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY, Sounds, Word
from lingpy_cogtran.comparison.detection.counting import count_all, count_elsewhere, get_starts, join_ranges
from lingpy_cogtran.comparison.detection.symbols import Symbols
from lingpy_cogtran.phonology.phonetics import is_tone, is_vowel

LONGEST = 24  # sounds of a word that are compared


def sort_key(word: Word) -> tuple:
    return word.concept, word.language, word.sounds, word.form_id, word.morpheme or 0


class Lexicon:
    """Words in the order of `sort_key`. Their sounds lie end to end, and each of these is a token."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.languages = _number([word.language for word in words])
        self.language_count = int(self.languages.max()) + 1
        self.concepts = _number([word.concept for word in words])
        self.concept_sizes = np.bincount(self.concepts)
        self.forms = _number([word.form_id for word in words])

        bare = [tuple(sound for sound in word.sounds if sound != BOUNDARY)[:LONGEST] for word in words]
        self.symbols = Symbols(chain.from_iterable(bare))
        self.lengths = np.array([len(sounds) for sounds in bare])
        self.starts = get_starts(self.lengths)
        self.tokens = np.array([self.symbols.ids[sound] for sounds in bare for sound in sounds])
        self.padded = np.zeros((len(words), self.lengths.max()), np.int32)  # words x sounds
        self.padded[np.arange(self.lengths.max()) < self.lengths[:, None]] = self.tokens
        self.own_scores = np.add.reduceat(self.symbols.scores[self.tokens, self.tokens], self.starts)

        places = [place for word in words for place in _describe_places(word.sounds)[:LONGEST]]
        self.token_features = np.column_stack([places, *self._describe_rarity()]).astype(np.float32)
        self.word_features = self._describe_words()

    def iter_concepts(self) -> Iterator[tuple[slice, slice]]:
        """The words and the pairs of each concept that has two words or more."""
        word = pair = 0
        for size in self.concept_sizes.tolist():
            pair_count = size * (size - 1) // 2
            if pair_count:
                yield slice(word, word + size), slice(pair, pair + pair_count)
            word, pair = word + size, pair + pair_count

    def get_tokens(self, words: np.ndarray) -> np.ndarray:
        return join_ranges(self.starts[words], self.lengths[words])

    def _describe_rarity(self) -> list[np.ndarray]:
        """How common each sound is in its language, and the stretches from it to either end of its word.

        A stretch that is more common than its sounds would make it is likely an affix.
        """
        languages, concepts = np.repeat(self.languages, self.lengths), np.repeat(self.concepts, self.lengths)
        ones = np.ones(len(self.tokens))
        counts = count_all(languages * self.symbols.count + self.tokens, ones)
        shares = counts / (count_all(languages, ones) + 30)
        features = [np.log(shares) / 2 + 1.5]
        vocabulary = np.bincount(self.languages)[languages]
        for edge, step in ((self.starts, 1), (self.starts + self.lengths - 1, -1)):
            found, expected = np.zeros(len(ones)), np.zeros(len(ones))
            stretches, chances = self.languages.copy(), np.ones(len(self.words))
            for distance in range(self.lengths.max()):
                words = np.flatnonzero(self.lengths > distance)
                tokens = edge[words] + step * distance
                longer = stretches[words] * self.symbols.count + self.tokens[tokens]
                stretches[words] = np.unique(longer, return_inverse=True)[1]
                chances[words] *= shares[tokens]
                found[tokens] = count_elsewhere(stretches[words], concepts[tokens], ones[tokens])
                expected[tokens] = chances[words] * vocabulary[tokens]
            features += [np.sqrt(found / (vocabulary + 10)) * 3, np.log((found + 1) / (expected + 1))]
        return features

    def _describe_words(self) -> np.ndarray:
        """Length and, for a morpheme, its place in its form and its share of the form."""
        morphemes = np.array([word.morpheme or 0 for word in self.words])
        siblings = np.bincount(self.forms)[self.forms] - 1
        share = self.lengths / count_all(self.forms, self.lengths)
        features = [np.log(self.lengths) - 1.5, morphemes > 0, morphemes < siblings, 1 - share]
        return np.column_stack(features).astype(np.float32)


def _number(names: list[str]) -> np.ndarray:
    numbers = {name: number for number, name in enumerate(sorted(set(names)))}
    return np.array([numbers[name] for name in names])


def _describe_places(sounds: Sounds) -> list[tuple[float, ...]]:
    """For each sound: how near it is to the ends of its word and morpheme, and its role in the syllable."""
    places: list[tuple[float, ...]] = []
    length, consonants = len(sounds) - sounds.count(BOUNDARY), 0
    for before, sound, after in zip((BOUNDARY, *sounds), sounds, (*sounds[1:], BOUNDARY), strict=False):
        if sound == BOUNDARY:
            continue
        is_consonant = not (is_vowel(sound) or is_tone(sound))
        consonants += is_consonant
        places.append(
            (
                1 / (1 + len(places)),
                1 / (length - len(places)),
                float(before == BOUNDARY or is_tone(before)),
                float(after == BOUNDARY or is_tone(after) or is_tone(sound)),
                float(is_vowel(after)),
                float(is_vowel(before)),
                is_consonant / max(consonants, 1),
            )
        )
    return places
