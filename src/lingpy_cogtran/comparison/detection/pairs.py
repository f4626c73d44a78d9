"""Pairs of words, and their alignments."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from lingpy_cogtran.comparison.detection.counting import get_starts, join_ranges
from lingpy_cogtran.comparison.detection.lexicon import Lexicon
from lingpy_cogtran.comparison.detection.symbols import NO_SOUND
from lingpy_cogtran.phonology.alignment.matching import match_pairs

BLOCK = 10_000  # pairs that are aligned at once


@dataclass(frozen=True)
class Pairs:
    """Each pair's two words, by their place in the lexicon. The first has the earlier language."""

    lexicon: Lexicon
    first: np.ndarray
    second: np.ndarray

    @classmethod
    def from_concepts(cls, lexicon: Lexicon) -> Self:
        """All pairs of words with one concept, in the order of SciPy's condensed matrices."""
        sizes = lexicon.concept_sizes
        words = np.arange(len(lexicon.words), dtype=np.int32)
        later = np.repeat(np.cumsum(sizes), sizes) - words - 1
        return cls(lexicon, np.repeat(words, later), join_ranges(words + 1, later).astype(np.int32))

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: np.ndarray | slice) -> Pairs:
        return Pairs(self.lexicon, self.first[chosen], self.second[chosen])

    def get_language_pairs(self) -> np.ndarray:
        languages = self.lexicon.languages.astype(np.int32)
        return languages[self.first] * self.lexicon.language_count + languages[self.second]

    def iter_blocks(self) -> Iterator[np.ndarray]:
        """The pairs' numbers, sorted by their languages. Only a huge pair of languages spans two blocks."""
        language_pairs = self.get_language_pairs()
        order = np.argsort(language_pairs, kind="stable").astype(np.int32)
        language_pairs = language_pairs[order]
        start = 0
        while start < len(order):
            last = language_pairs[min(start + BLOCK, len(order)) - 1]
            end = min(int(np.searchsorted(language_pairs, last, side="right")), start + 2 * BLOCK)
            yield order[start:end]
            start = end


@dataclass(frozen=True)
class Sites:
    """The columns of many alignments of two words, end to end."""

    widths: np.ndarray  # the number of sites of each pair
    first_tokens: np.ndarray  # at a gap, the other word's token
    second_tokens: np.ndarray
    first: np.ndarray  # the symbols, or NO_SOUND
    second: np.ndarray

    @property
    def matched(self) -> np.ndarray:
        return (self.first != NO_SOUND) & (self.second != NO_SOUND)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """From a value for each pair to one for each site."""
        return np.repeat(values, self.widths)

    def add_up(self, values: np.ndarray) -> np.ndarray:
        """From a value for each site to a sum for each pair."""
        return np.add.reduceat(values, get_starts(self.widths))


def align_sites(pairs: Pairs, partners: np.ndarray) -> Sites:
    """Lay out the alignments that `find_partners` found."""
    lexicon = pairs.lexicon
    first_lengths, second_lengths = lexicon.lengths[pairs.first], lexicon.lengths[pairs.second]
    matched = partners > 0
    inserted = np.maximum.accumulate(partners, axis=1) - matched.cumsum(axis=1)  # so far, in the second word
    widths = first_lengths + second_lengths - matched.sum(axis=1)
    places = np.arange(partners.shape[1])
    real = places < first_lengths[:, None]
    sites_of_first = (get_starts(widths)[:, None] + places + inserted)[real]

    has_first, has_second = np.zeros(widths.sum(), bool), np.ones(widths.sum(), bool)
    has_first[sites_of_first] = True
    has_second[sites_of_first] = matched[real]
    first, second = np.zeros((2, widths.sum()), int)
    first[has_first], second[has_second] = lexicon.get_tokens(pairs.first), lexicon.get_tokens(pairs.second)
    return Sites(
        widths,
        np.where(has_first, first, second),
        np.where(has_second, second, first),
        np.where(has_first, lexicon.tokens[first], NO_SOUND),
        np.where(has_second, lexicon.tokens[second], NO_SOUND),
    )


def find_partners(pairs: Pairs) -> np.ndarray:
    """For each sound of a first word, its partner's place from 1, or 0. Words of like length go together."""
    lexicon = pairs.lexicon
    first_lengths, second_lengths = lexicon.lengths[pairs.first], lexicon.lengths[pairs.second]
    partners = np.zeros((len(pairs), first_lengths.max()), np.int8)
    groups = (np.maximum(first_lengths, second_lengths) + 1) // 2
    for group in np.unique(groups):
        chosen = np.flatnonzero(groups == group)
        first = lexicon.padded[pairs.first[chosen], : first_lengths[chosen].max()]
        second = lexicon.padded[pairs.second[chosen], : second_lengths[chosen].max()]
        cells = first.T[:, :, None] * lexicon.symbols.count + second  # sounds x pairs x sounds
        partners[chosen, : first.shape[1]] = match_pairs(lexicon.symbols.scores.take(cells))
    return partners
