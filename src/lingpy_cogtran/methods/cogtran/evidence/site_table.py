"""The aligned cognate sets of a family, as one table of sites."""

from collections.abc import Sequence

import numpy as np

from lingpy_cogtran.cognates import CognateSet, Sounds, own_alignment
from lingpy_cogtran.methods.cogtran.evidence.contexts import Context, get_contexts
from lingpy_cogtran.phonology.alignment import align, frame
from lingpy_cogtran.phonology.phonetics import stable_hash
from lingpy_cogtran.phonology.sound_table import GAP_ID, OTHER, SoundTable

CHUNK = 2048  # words described at once, which takes 250 bytes a cell
REMEMBERED_WORDS = 200_000


def pair_up(numbers: np.ndarray, sounds: np.ndarray) -> np.ndarray:
    """One key for each pair of a number and a sound's ID, which has 16 bits."""
    return numbers << 16 | sounds


def find_irregular(grid: np.ndarray, places: Sequence[tuple[int, ...]]) -> tuple[np.ndarray, ...]:
    """The cells of the sounds that are marked as no evidence, row by row. Each column keeps a sound."""
    is_sound, marked = grid > OTHER, np.zeros(grid.shape, bool)
    for row, own in enumerate(places):
        marked[row] = is_sound[row] & np.isin(is_sound[row].cumsum() - 1, own)
    return (marked & (is_sound & ~marked).any(0)).nonzero()


class Alignments:
    """Aligns each group of words once, however often it is fitted or asked about."""

    def __init__(self, sound_table: SoundTable) -> None:
        self.sound_table = sound_table
        self._known: dict[tuple[Sounds, ...], np.ndarray] = {}
        self._words = 0

    def get(self, groups: Sequence[tuple[Sounds, ...]], given: Sequence[bool]) -> list[np.ndarray]:
        """Rows x columns for each group. Where `given`, its words are the rows of an alignment already."""
        if self._words > REMEMBERED_WORDS:
            self._known, self._words = {}, 0
        plain = (words for words, ready in zip(groups, given, strict=True) if not ready)
        new = [words for words in dict.fromkeys(plain) if words not in self._known]
        self._known.update(zip(new, align(new, self.sound_table), strict=True))
        self._words += sum(map(len, new))
        return [
            frame(words, self.sound_table) if ready else self._known[words]
            for words, ready in zip(groups, given, strict=True)
        ]


class SiteTable:
    """Each set gives a site per column, and one each for the start and the end of its words.

    `grid` is sites x languages, with a sound's ID in each cell, or 0 where the language has no word.
    The last set and the last language are spares with no words, for whatever the family lacks.
    """

    def __init__(self, sets: Sequence[CognateSet], alignments: Alignments, aligned: bool = False) -> None:
        self.alignments, self.sound_table = alignments, alignments.sound_table
        self.sets = sorted((cognates for cognates in sets if cognates.words), key=lambda s: s.id)
        self.set_index = {cognates.id: i for i, cognates in enumerate(self.sets)}
        self.languages = sorted({language for cognates in self.sets for language in cognates.reflexes})
        self.language_index = {language: i for i, language in enumerate(self.languages)}
        self.language_hashes = np.array([*map(stable_hash, self.languages), 0])  # to break ties fairly

        grids = self._align(aligned)
        widths = np.array([rows.shape[1] for rows in grids], int)
        self.starts = np.concatenate([[0], widths.cumsum()])  # each set's first site
        self.set_of = np.repeat(np.arange(len(widths)), widths)  # each site's set

        # The cells of all words lie end to end. These arrays tell whose each word and each cell is.
        cells = np.concatenate([np.zeros(0, np.int16), *(rows.ravel() for rows in grids)])
        word_sets = np.repeat(np.arange(len(widths)), [len(rows) for rows in grids])
        word_languages = np.array([self.language_index[name] for s in self.sets for name in s.reflexes], int)
        word_starts = widths[word_sets].cumsum() - widths[word_sets]
        cell_words = np.repeat(np.arange(len(word_sets)), widths[word_sets])
        cell_sites = np.arange(len(cells)) + (self.starts[word_sets] - word_starts)[cell_words]

        shape = (len(widths) + 1, len(self.languages) + 1)
        self.grid = np.zeros((self.starts[-1], shape[1]), np.int16)
        self.grid[cell_sites, word_languages[cell_words]] = cells
        self.frequencies = np.bincount(cells, minlength=len(self.sound_table.sounds))

        # Missing words point at the zeros that head the table of contexts.
        zeros = np.zeros((widths.max(initial=1), len(Context)), np.int16)
        parts = (get_contexts(part, self.sound_table) for part in np.split(cells, word_starts[CHUNK::CHUNK]))
        self._contexts = np.concatenate([zeros, *parts])
        self._first_cell = np.zeros(shape, np.int32)
        self._first_cell[word_sets, word_languages] = len(zeros) + word_starts
        for index, grid in enumerate(grids):
            if any(word.irregular for word in self.sets[index].words):
                self._drop_irregular(index, grid)

        # For each set and language: the word's cells, how far its sisters have the same, and its gaps.
        _, kinds, counts = np.unique(pair_up(cell_sites, cells), return_inverse=True, return_counts=True)
        sisters = np.bincount(cell_sites)[cell_sites] - 1
        counted = ((cells == GAP_ID) | (cells > OTHER)) & (sisters > 0)
        typical = (counts[kinds] - 1) / np.maximum(sisters, 1)
        self.traits = np.zeros((*shape, 3), np.float32)
        for i, values in enumerate([1, typical, cells == GAP_ID]):
            self.traits[word_sets, word_languages, i] = np.bincount(cell_words, counted * values)
        self.total_traits = self.traits.sum(0, dtype=float)

    def _align(self, aligned: bool) -> list[np.ndarray]:
        own = [own_alignment(s.reflexes.values()) if aligned or s.hand_aligned else None for s in self.sets]
        groups = [
            tuple(rows or [word.sounds for word in cognates.reflexes.values()])
            for cognates, rows in zip(self.sets, own, strict=True)
        ]
        return self.alignments.get(groups, [rows is not None for rows in own])

    def _drop_irregular(self, index: int, grid: np.ndarray) -> None:
        """A sound that is marked as no evidence counts as missing."""
        reflexes = self.sets[index].reflexes
        rows, columns = find_irregular(grid, [word.irregular for word in reflexes.values()])
        languages = np.array([self.language_index[name] for name in reflexes])[rows]
        self.grid[self.starts[index] + columns, languages] = 0
        self._contexts[self._first_cell[index, languages] + columns] = 0

    def find_set(self, cogid: str | None) -> int:
        return self.set_index.get(cogid, len(self.sets))  # type: ignore[arg-type]

    def find_language(self, language: str) -> int:
        return self.language_index.get(language, len(self.languages))

    def get_contexts(self, sites: np.ndarray, languages: np.ndarray) -> np.ndarray:
        """The contexts of the cells, or zeros where a language has no word. The arguments broadcast."""
        sets = self.set_of[sites]
        return self._contexts.take(self._first_cell[sets, languages] + (sites - self.starts[sets]), axis=0)
