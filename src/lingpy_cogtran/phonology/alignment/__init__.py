"""Multiple alignment of many cognate sets at once, over LingPy's sound-class scores (List 2012).

The words of a set join its alignment one by one, longest first, so the time is linear in the languages.
Take `k a r a n`, `tʃ a l a` and `s k a r`:

    k a r a n        k  a r a n        - k  a r a n
                     tʃ a l a -        - tʃ a l a -
                                       s k  a r - -

The first word makes five columns. Each sound of the next word is scored against all the sounds in each column
(`scores`), and the best matches that keep their order are chosen (`matching`). A sound that matches nothing,
like `s`, gets a new column (`profiles`).

All scores are whole numbers, so a set's alignment does not depend on what is aligned with it.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

import numpy as np

from lingpy_cogtran.cognates import GAP, Sounds
from lingpy_cogtran.phonology.alignment.profiles import find_columns, find_columns_beside
from lingpy_cogtran.phonology.sound_table import END, GAP_ID, PAD, START, SoundTable

# Sets are aligned in chunks of like size, which need little padding.
CHUNK_SETS, CHUNK_WORDS = 512, 4096  # at most
LIKE_LENGTH = 2048  # sets with words of like length, which are sorted into chunks by their number of words

Columns = list[tuple[str, str]]  # the alignment of two words


def align(sets: Sequence[Sequence[Sounds]], sound_table: SoundTable) -> list[np.ndarray]:
    """For each set an array of rows x columns, with a column each for the words' start and end."""
    alignments = [np.empty(0)] * len(sets)
    for chunk in _iter_chunks(sets):
        for place, alignment in zip(chunk, _align_chunk([sets[i] for i in chunk], sound_table), strict=True):
            alignments[place] = alignment
    return alignments


def _iter_chunks(sets: Sequence[Sequence[Sounds]]) -> Iterator[list[int]]:
    """The places of sets of like size, the fullest first."""
    by_length = sorted(range(len(sets)), key=lambda i: max(map(len, sets[i])))
    for start in range(0, len(sets), LIKE_LENGTH):
        waiting = sorted(by_length[start : start + LIKE_LENGTH], key=lambda i: -len(sets[i]))
        while waiting:
            size = max(1, min(CHUNK_SETS, CHUNK_WORDS // len(sets[waiting[0]])))
            yield waiting[:size]
            waiting = waiting[size:]


def _align_chunk(sets: Sequence[Sequence[Sounds]], sound_table: SoundTable) -> Iterator[np.ndarray]:
    orders = [_order_longest_first(words) for words in sets]
    rows = sound_table.encode(
        [words[row] for words, order in zip(sets, orders, strict=True) for row in order]
    )
    counts = np.array([len(words) for words in sets])
    words = np.full((len(sets), counts.max(), rows.shape[1]), PAD, np.int16)  # sets x rows x sounds
    words[np.arange(counts.max()) < counts[:, None]] = rows

    real = words != PAD
    columns = find_columns(words, sound_table) + 1  # after the column of the start
    ends = (columns * real).max(axis=(1, 2)) + 1
    grids = np.full((len(sets), counts.max(), ends.max() + 1), GAP_ID, np.int16)
    in_set, in_row, _ = real.nonzero()
    grids[in_set, in_row, columns[real]] = words[real]
    grids[:, :, 0] = START
    grids[np.arange(len(sets)), :, ends] = END

    for grid, order, end in zip(grids, orders, ends.tolist(), strict=True):
        alignment = np.empty((len(order), end + 1), np.int16)
        alignment[order] = grid[: len(order), : end + 1]
        yield alignment


def _order_longest_first(words: Sequence[Sounds]) -> list[int]:
    return sorted(range(len(words)), key=lambda row: (-len(words[row]), words[row]))


def frame(rows: Sequence[Sounds], sound_table: SoundTable) -> np.ndarray:
    """A ready alignment in the form that `align` gives, less its columns of gaps alone."""
    grid = sound_table.encode(rows)
    return np.pad(grid[:, (grid != GAP_ID).any(0)], ((0, 0), (1, 1)), constant_values=(START, END))


def align_words(sets: Sequence[Sequence[Sounds]]) -> list[list[Sounds]]:
    """The words of each set, with gaps."""
    sound_table = SoundTable()
    return [[sound_table.decode(row[1:-1]) for row in rows] for rows in align(sets, sound_table)]


def extend_alignment(rows: Sequence[Sounds], words: Sequence[Sounds]) -> list[Sounds]:
    """The rows, and below them the words. The rows may gain columns of gaps, and change in no other way."""
    if not words:
        return list(rows)
    sound_table = SoundTable()
    old, *new = find_columns_beside(sound_table.encode(rows), sound_table.encode(words), sound_table)
    extended = np.full((len(rows) + len(words), np.concatenate([old, *new]).max() + 1), GAP, object)
    for row, sounds, columns in zip(extended, [*rows, *words], [old] * len(rows) + new, strict=True):
        row[columns] = sounds
    return list(map(tuple, extended))


def align_pairs(pairs: Sequence[tuple[Sounds, Sounds]]) -> list[Columns]:
    """Align two words at a time. Either may be empty."""
    distinct = sorted({pair for pair in pairs if all(pair) and pair[0] != pair[1]})
    rows = dict(zip(distinct, align_words(distinct), strict=True))
    aligned = (rows.get(pair, pair) for pair in pairs)
    return [list(zip_longest(first, second, fillvalue=GAP)) for first, second in aligned]
