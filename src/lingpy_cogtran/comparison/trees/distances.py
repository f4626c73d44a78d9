"""How far languages are from each other, in their words and in their sounds."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy import sparse

from lingpy_cogtran.cognates import GAP, Family
from lingpy_cogtran.phonology.alignment import align_words
from lingpy_cogtran.phonology.phonetics import sound_class

PRIOR = 3  # pseudo-counts that draw a pair with little in common toward the average


class _Traits:
    """Which languages have which traits. Each trait belongs to a unit: the thing that is resampled."""

    def __init__(self, cells: Iterable[tuple[int, int, Hashable]], languages: int) -> None:
        """`cells` are a language, a unit and a trait."""
        traits: dict[tuple[int, Hashable], int] = {}
        places = {
            (language, traits.setdefault((unit, trait), len(traits))) for language, unit, trait in cells
        }
        rows, columns = np.array(sorted(places), int).reshape(-1, 2).T
        self.table = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (languages, len(traits)))
        self.units = np.array([unit for unit, _ in traits], int)

    def count_shared(self, weights: np.ndarray) -> np.ndarray:
        return (self.table.multiply(weights[self.units]).tocsr() @ self.table.T).toarray()


class Distances:
    """Two languages are near if they use cognate words for a concept, and have like sounds in those words."""

    def __init__(self, family: Family, languages: Sequence[str]) -> None:
        index = {language: i for i, language in enumerate(languages)}
        units: dict[str, int] = {}
        words = []  # language, unit, concept, set
        shared = []
        for cognates in family.sets:
            reflexes = [w for w in cognates.reflexes.values() if w.language in index and not w.loan]
            for word in (w for w in cognates.words if w.language in index and w.concept and not w.loan):
                words.append((index[word.language], units.setdefault(word.concept, len(units)), cognates.id))
            if len(reflexes) > 1:
                shared.append((units.setdefault(reflexes[0].concept or cognates.id, len(units)), reflexes))
        alignments = align_words([[word.sounds for word in reflexes] for _, reflexes in shared])
        cells = [
            (index[word.language], unit, (number, column), sound)
            for number, ((unit, reflexes), rows) in enumerate(zip(shared, alignments, strict=True))
            for word, row in zip(reflexes, rows, strict=True)
            for column, sound in enumerate(row)
            if sound != GAP
        ]
        size = len(languages)
        self.units = len(units)
        self.concepts = _Traits(((language, unit, None) for language, unit, _ in words), size)
        self.sets = _Traits(words, size)
        self.sites = _Traits(((language, unit, site) for language, unit, site, _ in cells), size)
        self.sounds = _Traits(((lg, unit, (site, sound)) for lg, unit, site, sound in cells), size)
        self.classes = _Traits(((lg, unit, (site, sound_class(s))) for lg, unit, site, s in cells), size)

    def measure(self, weights: np.ndarray | None = None) -> np.ndarray:
        """The distance of each pair, with each concept counted as often as `weights` says."""
        weights = np.ones(self.units) if weights is None else weights
        in_words = _to_distances(self.sets.count_shared(weights), self.concepts.count_shared(weights))
        return in_words + self.measure_sounds(weights)

    def measure_sounds(self, weights: np.ndarray | None = None) -> np.ndarray:
        weights = np.ones(self.units) if weights is None else weights
        alike = (self.sounds.count_shared(weights) + self.classes.count_shared(weights)) / 2
        return _to_distances(alike, self.sites.count_shared(weights))


def _to_distances(same: np.ndarray, compared: np.ndarray) -> np.ndarray:
    same = np.minimum(same, compared)
    average = (np.triu(same, 1).sum() + 1) / (np.triu(compared, 1).sum() + 2)
    distances = -np.log((same + PRIOR * average) / (compared + PRIOR))
    np.fill_diagonal(distances, 0)
    return distances
