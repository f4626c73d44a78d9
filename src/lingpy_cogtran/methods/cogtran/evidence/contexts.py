"""The context of a cell: its sound, and the sounds around it in its word."""

from enum import IntEnum

import numpy as np

from lingpy_cogtran.phonology.sound_table import END, GAP_ID, MAX_DISTINCT_SOUNDS, START, SoundTable


class Context(IntEnum):
    """The columns of what `get_contexts` gives. Gaps are skipped when looking before and after a cell."""

    SOUND = 0
    CLASS = 1
    BEFORE = 2
    AFTER = 3
    CLASS_BEFORE = 4
    CLASS_AFTER = 5
    SECOND_BEFORE = 6
    SECOND_AFTER = 7
    FIRST = 8  # the word's first sound
    LAST = 9
    VOWEL_BEFORE = 10  # the nearest one
    VOWEL_AFTER = 11
    FRAME = 12  # which of the two adjacent sounds are vowels
    WORD = 13  # a hash of the word's sounds
    PRESENT = 14  # 1, where a missing word has 0 in every column
    THIRD_BEFORE = 15
    THIRD_AFTER = 16
    SERIES_BEFORE = 17  # voiced, aspirated, front and the like
    SERIES_AFTER = 18
    SERIES_OF_FIRST = 19
    VOWELS_BEFORE = 20  # how many
    VOWELS_AFTER = 21


def get_contexts(cells: np.ndarray, sound_table: SoundTable) -> np.ndarray:
    """A row for each cell. `cells` holds aligned words end to end, each between START and END."""
    is_sound = cells != GAP_ID
    sounds = cells[is_sound]
    # From here on, places count in `sounds`. A gap has the place of the sound before it.
    here = is_sound.cumsum() - 1
    before, after = here - is_sound, here + 1
    word = (sounds == START).cumsum()[here] - 1
    starts = np.flatnonzero(sounds == START)
    start, end = starts[word], np.flatnonzero(sounds == END)[word]
    vowels = np.concatenate([[-1], np.flatnonzero(sound_table.vowels[sounds]), [len(sounds)]])
    places = {
        Context.BEFORE: before,
        Context.AFTER: after,
        Context.SECOND_BEFORE: before - 1,
        Context.SECOND_AFTER: after + 1,
        Context.THIRD_BEFORE: before - 2,
        Context.THIRD_AFTER: after + 2,
        Context.FIRST: start + 1,
        Context.LAST: end - 1,
        Context.VOWEL_BEFORE: vowels[np.searchsorted(vowels, np.maximum(before, 0), "right") - 1],
        Context.VOWEL_AFTER: vowels[np.searchsorted(vowels, after)],
    }
    contexts = np.empty((len(Context), len(cells)), np.int16)
    contexts[list(places)] = sounds[np.minimum(np.maximum(list(places.values()), start), end)]
    contexts[Context.SOUND] = cells
    left, right = contexts[Context.BEFORE], contexts[Context.AFTER]
    contexts[Context.CLASS] = sound_table.classes[cells]
    contexts[Context.CLASS_BEFORE] = sound_table.classes[left]
    contexts[Context.CLASS_AFTER] = sound_table.classes[right]
    contexts[Context.FRAME] = 1 + sound_table.vowels[left] + 2 * sound_table.vowels[right]
    contexts[Context.SERIES_BEFORE] = 1 + sound_table.series[left]
    contexts[Context.SERIES_AFTER] = 1 + sound_table.series[right]
    contexts[Context.SERIES_OF_FIRST] = 1 + sound_table.series[contexts[Context.FIRST]]
    vowels_so_far = sound_table.vowels[sounds].cumsum()
    contexts[Context.VOWELS_BEFORE] = 1 + vowels_so_far[np.maximum(before, start)] - vowels_so_far[start]
    contexts[Context.VOWELS_AFTER] = 1 + vowels_so_far[end] - vowels_so_far[here]
    if len(starts):
        hashes = np.add.reduceat(sound_table.hashes[sounds], starts)
        contexts[Context.WORD] = 1 + hashes[word] % MAX_DISTINCT_SOUNDS
    contexts[Context.PRESENT] = 1
    return np.ascontiguousarray(contexts.T)
