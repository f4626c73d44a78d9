"""The aligned cognate sets of a family, as one table of sites."""

from collections.abc import Sequence

import numpy as np

from lingpy_cogtran.cognates import CognateSet, own_alignment
from lingpy_cogtran.phonology.alignment import align, frame
from lingpy_cogtran.phonology.sound_table import END, GAP_ID, MAX_DISTINCT_SOUNDS, OTHER, START, SoundTable

# What `get_contexts` tells of a cell. The first four are what the search for similar sites compares.
CONTEXTS = 15
SEARCHED = 4
CHUNK = 2048  # words described at once, which takes 250 bytes a cell


def get_contexts(cells: np.ndarray, sound_table: SoundTable) -> np.ndarray:
    """Describe each cell of aligned words, laid end to end, by its sound and the sounds around it."""
    real = cells != GAP_ID
    sounds = cells[real]
    here = real.cumsum() - 1
    word = (sounds == START).cumsum()[here] - 1
    starts = np.flatnonzero(sounds == START)
    start, end = starts[word], np.flatnonzero(sounds == END)[word]
    before, after = here - real, here + 1
    nuclei = np.concatenate([[-1], np.flatnonzero(sound_table.vowels[sounds]), [len(sounds)]])
    vowel_before = nuclei[np.searchsorted(nuclei, np.maximum(before, 0), "right") - 1]
    vowel_after = nuclei[np.searchsorted(nuclei, after)]
    places = np.array([before, after, before - 1, after + 1, start + 1, end - 1, vowel_before, vowel_after])
    left, right, *farther = sounds[np.minimum(np.maximum(places, start), end)]
    classes = sound_table.classes
    vowels = 1 + sound_table.vowels[left] + 2 * sound_table.vowels[right]
    whole = (
        1 + np.add.reduceat(sound_table.hashes[sounds], starts)[word] % MAX_DISTINCT_SOUNDS
        if len(starts)
        else cells
    )
    columns = [
        cells,
        classes[cells],
        left,
        right,
        classes[left],
        classes[right],
        *farther,
        vowels,
        whole,
        cells > 0,
    ]
    return np.ascontiguousarray(np.array(columns, np.int16).T)


class Sites:
    """Each set gives a site per column, and one each for the start and the end of its words.

    The last set and the last language are spares with no words, for whatever the family lacks.
    """

    def __init__(self, sets: Sequence[CognateSet], sound_table: SoundTable, aligned: bool = False) -> None:
        self.sound_table = sound_table
        self.sets = sorted((cognates for cognates in sets if cognates.words), key=lambda s: s.id)
        self.set_index = {cognates.id: i for i, cognates in enumerate(self.sets)}
        self.languages = sorted({language for cognates in self.sets for language in cognates.reflexes})
        self.language_index = {language: i for i, language in enumerate(self.languages)}

        alignments = self._align(aligned)
        widths = np.array([rows.shape[1] for rows in alignments], int)
        self.starts = np.concatenate([[0], widths.cumsum()])
        self.set_of = np.repeat(np.arange(len(widths)), widths)

        word_sets = np.repeat(np.arange(len(widths)), [len(rows) for rows in alignments])
        word_languages = np.array([self.language_index[name] for s in self.sets for name in s.reflexes], int)
        word_of = np.repeat(np.arange(len(word_sets)), widths[word_sets])
        word_starts = widths[word_sets].cumsum() - widths[word_sets]
        cells = np.concatenate([np.zeros(0, np.int16), *(rows.ravel() for rows in alignments)])
        cell_sites = np.arange(len(cells)) + (self.starts[word_sets] - word_starts)[word_of]

        shape = (len(widths) + 1, len(self.languages) + 1)
        self.grid = np.zeros((self.starts[-1], shape[1]), np.int16)  # sites x languages
        self.grid[cell_sites, word_languages[word_of]] = cells
        # Missing words point at the zeros that head the table.
        blank = widths.max(initial=1)
        parts = (get_contexts(part, sound_table) for part in np.split(cells, word_starts[CHUNK::CHUNK]))
        self._contexts = np.concatenate([np.zeros((blank, CONTEXTS), np.int16), *parts])
        self._first_cell = np.zeros(shape, np.int32)
        self._first_cell[word_sets, word_languages] = blank + word_starts

        # For each word: how many cells it has, how typical they are of their sites, and how many are gaps.
        _, kinds, counts = np.unique(cell_sites << 16 | cells, return_inverse=True, return_counts=True)
        sisters = np.bincount(cell_sites)[cell_sites] - 1
        inner = ((cells == GAP_ID) | (cells > OTHER)) & (sisters > 0)
        self.traits = np.zeros((*shape, 3), np.float32)
        for i, values in enumerate([1, (counts[kinds] - 1) / np.maximum(sisters, 1), cells == GAP_ID]):
            self.traits[word_sets, word_languages, i] = np.bincount(word_of, inner * values)
        self.total_traits = self.traits.sum(0, dtype=float)
        self.frequencies = np.bincount(cells, minlength=len(sound_table.sounds))

    def _align(self, aligned: bool) -> list[np.ndarray]:
        given = [own_alignment(s.reflexes.values()) if aligned or s.hand_aligned else None for s in self.sets]
        rest = [s.reflexes.values() for s, rows in zip(self.sets, given, strict=True) if not rows]
        computed = iter(align([[word.sounds for word in words] for words in rest], self.sound_table))
        return [frame(rows, self.sound_table) if rows else next(computed) for rows in given]

    def find_set(self, cogid: str | None) -> int:
        return self.set_index.get(cogid, len(self.sets))  # type: ignore[arg-type]

    def find_language(self, language: str) -> int:
        return self.language_index.get(language, len(self.languages))

    def get_contexts(self, sites: np.ndarray, languages: np.ndarray) -> np.ndarray:
        """The contexts of the cells, or zeros where a language has no word. The arguments broadcast."""
        sets = self.set_of[sites]
        return self._contexts.take(self._first_cell[sets, languages] + (sites - self.starts[sets]), axis=0)
