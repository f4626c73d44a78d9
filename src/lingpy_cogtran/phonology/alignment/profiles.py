"""Grow the alignments of many sets together, by one word of each set at a time."""

import numpy as np

from lingpy_cogtran.phonology.alignment.matching import match
from lingpy_cogtran.phonology.alignment.scores import IMPOSSIBLE, RUN, find_kinds, get_vectors
from lingpy_cogtran.phonology.sound_table import GAP_ID, PAD, SoundTable


def find_columns(words: np.ndarray, sound_table: SoundTable) -> np.ndarray:
    """The column of each sound, from 0. `words` is sets x rows x sounds, with the fullest sets first."""
    real = words != PAD
    kinds, (keys, queries) = find_kinds(words, sound_table), get_vectors()
    profiles = _Profiles(keys[kinds[:, 0]], real[:, 0])
    slots = np.zeros(words.shape, int)
    slots[:, 0] = profiles.order
    lengths = real.sum(axis=2)  # sets x rows
    counts, longest = (lengths > 0).sum(axis=0).tolist(), lengths.max(axis=0).tolist()
    for row in range(1, len(counts)):
        part = np.s_[: counts[row], row, : longest[row]]  # the sets that have a word in this row
        slots[part] = profiles.add(keys[kinds[part]], queries[kinds[part]], real[part], RUN * row)
    return profiles.get_columns(slots)


def find_columns_beside(rows: np.ndarray, words: np.ndarray, sound_table: SoundTable) -> list[np.ndarray]:
    """Add words to one ready alignment. Give the new column of each old one, then those of each word."""
    keys, queries = get_vectors()
    sums = np.zeros((1, rows.shape[1], keys.shape[1]), np.float32)
    for row in rows:
        filled = row != GAP_ID
        sums[0, filled] += keys[find_kinds(row[filled], sound_table)]
    profiles = _Profiles(sums, np.ones(sums.shape[:2], bool))
    slots = [profiles.order.copy()]
    for count, word in enumerate(words, len(rows)):
        kinds = find_kinds(word[word != PAD], sound_table)[None]
        slots.append(profiles.add(keys[kinds], queries[kinds], np.ones(kinds.shape, bool), RUN * count))
    return [profiles.get_columns(each[None]).ravel() for each in slots]


class _Profiles:
    """The columns of each set so far.

    A new column may go between two old ones. So each column is stored in a slot that never moves, and `order`
    lists a set's slots from left to right. Slot 0 stands for no column.
    """

    def __init__(self, keys: np.ndarray, real: np.ndarray) -> None:
        """Begin with a column for each sound of the first words. `real` is false for padding."""
        sets, length, size = keys.shape
        self.sets = np.arange(sets)[:, None]
        self.keys = np.zeros(
            (sets, length + 1, size), np.float32
        )  # for each slot, the sum of its sounds' keys
        self.keys[:, 1:] = keys * real[:, :, None]
        self.order = real * np.arange(1, length + 1)
        self.widths = real.sum(axis=1)

    def add(self, keys: np.ndarray, queries: np.ndarray, real: np.ndarray, run: float) -> np.ndarray:
        """Add a word to each of the first sets, and give the slot of each of its sounds."""
        count = len(real)
        sets = self.sets[:count]
        by_slot = self.keys[:count] @ queries.transpose(0, 2, 1)  # sets x slots x sounds
        scores = np.where(real[:, None], by_slot[sets, self.order[:count]], IMPOSSIBLE)
        columns = match(scores.transpose(2, 0, 1), self.widths[:count], run)
        slots = self.order[sets, columns - 1] * real
        unmatched = real & (columns == 0)
        if unmatched.any():
            slots = np.where(unmatched, self._insert(unmatched, columns), slots)
        self.keys[sets, slots] += keys
        return slots

    def _insert(self, unmatched: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Give each unmatched sound a new slot, whose column follows that of the word's last match."""
        count = len(unmatched)
        slots = (self.widths[:count, None] + unmatched.cumsum(axis=1)) * unmatched
        self.widths[:count] += unmatched.sum(axis=1)
        self._make_room()
        order, width = self.order[:count], self.order.shape[1]
        old_places = np.where(order > 0, np.arange(1, width + 1), np.inf)
        new_places = np.where(unmatched, np.maximum.accumulate(columns, axis=1) + 0.5, np.inf)
        ranking = np.concatenate([old_places, new_places], axis=1).argsort(axis=1, kind="stable")
        order[:] = np.concatenate([order, slots], axis=1)[self.sets[:count], ranking[:, :width]]
        return slots

    def _make_room(self) -> None:
        sets, _, size = self.keys.shape
        if (more := self.widths.max() - self.order.shape[1]) > 0:
            self.order = np.concatenate([self.order, np.zeros((sets, more), int)], axis=1)
            self.keys = np.concatenate([self.keys, np.zeros((sets, more, size), np.float32)], axis=1)

    def get_columns(self, slots: np.ndarray) -> np.ndarray:
        """From slots (sets x rows x sounds) to their columns."""
        columns = np.zeros(self.keys.shape[:2], int)
        columns[self.sets, self.order] = np.arange(self.order.shape[1])
        return columns[self.sets[:, :, None], slots]
