"""The aligned witnesses of many sets, as flat arrays of cells."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.comparison.ancestors.witnesses import Witness
from lingpy_cogtran.phonology.alignment import align, frame
from lingpy_cogtran.phonology.sound_table import END, GAP_ID, START, SoundTable


class Reflexes(NamedTuple):
    """The distinct pairs of a language and one of its sounds, or its gap."""

    language: np.ndarray
    sound: np.ndarray
    at_sites: sparse.csr_array  # sites x reflexes
    of_cell: np.ndarray

    def sum_languages(self, counts: np.ndarray) -> np.ndarray:
        """From a row for each reflex to a row for each language."""
        return np.add.reduceat(counts, np.flatnonzero(np.diff(self.language, prepend=-1)))


class Grid:
    """A site is a column of one set's alignment. A cell is one word's sound, or gap, at a site.

    The cells lie word after word, and the words and the sites set after set.
    """

    def __init__(
        self, sets: Sequence[Sequence[Witness]], aligned: Mapping[int, Sequence[Sounds]] | None = None
    ) -> None:
        """`aligned` has ready alignments, by the place of their set."""
        self.sets, self.sound_table, aligned = sets, SoundTable(), aligned or {}
        rest = [[word.sounds for word in words] for k, words in enumerate(sets) if k not in aligned]
        computed = iter(align(rest, self.sound_table))
        framed = (
            frame(aligned[k], self.sound_table) if k in aligned else next(computed) for k in range(len(sets))
        )
        self.alignments = [rows[:, 1:-1] for rows in framed]

        words = [word for words in sets for word in words]
        self.languages = sorted({word.language for word in words})
        index = {language: i for i, language in enumerate(self.languages)}
        heights, widths = np.array([rows.shape for rows in self.alignments]).T
        self.first_sites = np.append(0, widths.cumsum())  # of each set, and of none after the last
        self.site_sets = np.repeat(np.arange(len(sets)), widths)
        self.size = len(self.site_sets)
        self.word_sets = np.repeat(np.arange(len(sets)), heights)
        self.first_cells = np.append(0, widths[self.word_sets].cumsum())

        # For each cell:
        self.sound = np.concatenate([rows.ravel() for rows in self.alignments]).astype(int)
        self.word = np.repeat(np.arange(len(words)), widths[self.word_sets])
        offsets = self.first_sites[self.word_sets] - self.first_cells[:-1]
        self.site = np.arange(len(self.sound)) + offsets[self.word]
        self.language = np.array([index[word.language] for word in words])[self.word]
        self.weight = np.array([word.weight for word in words])[self.word]
        self.inside = np.array([bool(word.branch) for word in words])[self.word]  # or in the outgroup
        self.filled = self.sound != GAP_ID
        # How many sounds the cell's word has before it, and after it.
        passed = np.append(0, self.filled.cumsum())
        self.before = passed[:-1] - passed[self.first_cells[:-1]][self.word]
        self.after = passed[self.first_cells[1:]][self.word] - passed[1:]
        # A sound that the linguist has marked as irregular is no evidence.
        self.regular = np.ones(len(self.sound), bool)
        for i, word in enumerate(words):
            if word.irregular:
                cells = np.arange(*self.first_cells[i : i + 2])
                self.regular[cells[self.filled[cells]][list(word.irregular)]] = False
        self.weight[~self.regular] *= 1e-3
        # A site with one witness shows no correspondence, so nothing is learned from it.
        self.compared = heights[self.site_sets] > 1

    def sum_sites(self, values: np.ndarray) -> np.ndarray:
        """For each site, the sum over its cells."""
        return np.bincount(self.site, values, self.size)

    @cached_property
    def neighbours(self) -> tuple[np.ndarray, np.ndarray]:
        """For each cell, the word's sound before it and its sound after it."""
        sounds, passed = np.append(self.sound[self.filled], END), self.filled.cumsum()
        left = np.where(self.before > 0, sounds[passed - self.filled - 1], START)
        return left, np.where(self.after > 0, sounds[passed], END)

    @cached_property
    def votes(self) -> np.ndarray:
        """Sites x sounds: the weight of the words that have the sound there."""
        votes = np.zeros((self.size, len(self.sound_table.sounds)), np.float32)
        np.add.at(votes, (self.site, self.sound), self.weight.astype(np.float32))
        return votes

    @cached_property
    def commonest(self) -> np.ndarray:
        """For each site, the sound with the most weight. A gap is no sound."""
        votes = self.votes.copy()
        votes[:, GAP_ID] = 0
        return votes.argmax(1)

    @cached_property
    def reflexes(self) -> Reflexes:
        keys, kinds = np.unique(
            self.language * len(self.sound_table.sounds) + self.sound, return_inverse=True
        )
        languages, sounds = np.divmod(keys, len(self.sound_table.sounds))
        return Reflexes(
            languages, sounds, sparse.csr_array((self.regular.astype(np.float32), (self.site, kinds))), kinds
        )

    def weigh_reflexes(self, power: float) -> sparse.csr_array:
        """Sites x reflexes. A site's weights sum to its number of independent witnesses, to the `power`."""
        independent = 1 / self.sum_sites(self.weight**2)
        weights = (self.regular * self.weight * independent[self.site] ** power).astype(np.float32)
        return sparse.csr_array((weights, (self.site, self.reflexes.of_cell)))

    @cached_property
    def language_weights(self) -> np.ndarray:
        """What each daughter weighs in the whole lexicon. They sum to 1, and the outgroup has none."""
        weights = np.bincount(self.language, self.weight * self.inside * self.compared[self.site])
        return weights / max(weights.sum(), 1e-9)

    @cached_property
    def branches(self) -> list[str]:
        """For each language, the child of the node that it descends from."""
        branches = {word.language: word.branch for words in self.sets for word in words}
        return [branches[language] for language in self.languages]

    @cached_property
    def unanimous(self) -> np.ndarray:
        """For each site, the sound or gap that all the daughters have, in two branches or more. Else 0."""
        has_branches = np.array([len({word.branch for word in words} - {""}) > 1 for words in self.sets])
        cells = np.flatnonzero(self.inside & self.regular)
        sounds = np.zeros(self.size, int)
        sounds[self.site[cells]] = self.sound[cells]
        differs = np.bincount(self.site[cells], self.sound[cells] != sounds[self.site[cells]], self.size)
        return sounds * (differs == 0) * has_branches[self.site_sets]

    def get_sites(self, k: int) -> slice:
        return slice(self.first_sites[k], self.first_sites[k + 1])

    def get_rows(self, k: int) -> list[Sounds]:
        return [self.sound_table.decode(row) for row in self.alignments[k]]
