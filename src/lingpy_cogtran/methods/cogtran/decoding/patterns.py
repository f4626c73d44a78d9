"""What in the training data speaks for a predicted sound: the sites with a compatible pattern."""

from collections.abc import Mapping
from functools import cache, lru_cache, partial

import numpy as np

from lingpy_cogtran.cognates import GAP, Sounds
from lingpy_cogtran.methods.cogtran.evidence.correspondences import BLANK, Correspondences
from lingpy_cogtran.phonology.sound_table import END, START
from lingpy_cogtran.predictions import Evidence

EXAMPLES = 5


class Patterns:
    """Finds the training sites that are compatible with a correspondence pattern (List 2019).

    They share a sound with it, and differ from it in no language that both have. A group of sites is kept
    as the bits of one integer, the best attested highest, so that `&` and `|` compare all sites at once.
    """

    def __init__(self, known: Correspondences) -> None:
        self.known = known
        order = np.lexsort((-known.set_of, (known.grid > 0).sum(1)))
        sets = self._sets = known.set_of[order]
        fillings = _list_fillings(known)
        self._kinds = {filling: i for i, filling in enumerate(dict.fromkeys(fillings))}
        kinds = np.array([self._kinds[filling] for filling in fillings], int)[order]
        # No cache may refer to `self`: such a cycle would keep every target's tables in memory.
        self._with_kind = cache(lambda kind: _to_bits(kinds == kind))
        self._outside_set = lru_cache(1)(lambda index: _to_bits(sets != index))
        self._with_reflex = cache(partial(_find_reflex, known, np.ascontiguousarray(known.grid[order].T)))

    def find_evidence(self, pattern: Mapping[str, str], sounds: Sounds, left_out: int) -> Evidence:
        sharing, compatible = 0, self._outside_set(left_out)
        for language, sound in pattern.items():
            same, no_other = self._with_reflex(language, sound)
            sharing |= same
            compatible &= no_other
        compatible &= sharing
        support = compatible & self._with_kind(self._kinds.get(sounds, -1))
        count, cogids = support.bit_count(), dict[str, None]()
        while support and len(cogids) < EXAMPLES:
            site = support.bit_length() - 1
            cogids[self.known.table.sets[self._sets[site]].id] = None
            support ^= 1 << site
        return Evidence(count, compatible.bit_count(), tuple(cogids))


def _find_reflex(known: Correspondences, columns: np.ndarray, language: str, sound: str) -> tuple[int, int]:
    """The sites where the language has the sound, and those where it has no other."""
    column = columns[known.table.find_language(language)]
    same = column == known.sound_table.ids.get(sound, -1)
    return 0 if sound == GAP else _to_bits(same), _to_bits(same | (column == 0))


def _to_bits(chosen: np.ndarray) -> int:
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")


def _list_fillings(known: Correspondences) -> list[Sounds]:
    """The target's sounds at each site. Those at the word's start and end count with the site beside them."""
    names = known.sound_table.decode(known.candidates)
    fillings = [tuple(names[i] for i in row if i != BLANK) for row in known.labels.tolist()]
    for site in np.flatnonzero((known.grid == START).any(1)):
        fillings[site + 1] = fillings[site] + fillings[site + 1]
    for site in np.flatnonzero((known.grid == END).any(1)):
        fillings[site - 1] += fillings[site]
    return fillings
