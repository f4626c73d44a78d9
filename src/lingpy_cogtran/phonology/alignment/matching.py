"""Match the sounds of a word with columns, in order, for the highest score. Many words are done at once.

This is dynamic programming as in Needleman and Wunsch's algorithm, with free gaps and a reward for runs.
`scores` is always sounds x words x columns. Columns count from 1, and 0 means that a sound joins none.
"""

import numpy as np

from lingpy_cogtran.phonology.alignment.scores import IMPOSSIBLE, RUN


def match(scores: np.ndarray, widths: np.ndarray, run: float) -> np.ndarray:
    """Words x sounds: the column that each sound joins. Each word may use the first `widths` columns."""
    length, count, _ = scores.shape
    choices, continues = _find_paths(scores, run)
    columns = np.zeros((count, length), int)
    for word, limit in enumerate(widths.tolist()):  # from the end: `limit` is the last column still free
        in_run = False
        for sound in reversed(range(length)):
            if not limit:
                break
            column = limit if in_run else choices.item(sound, word, limit - 1)
            if column:
                columns[word, sound], limit = column, column - 1
                in_run = continues.item(sound, word, limit)
    return columns


def match_pairs(scores: np.ndarray) -> np.ndarray:
    """`match` for thousands of pairs of words, where it pays to go back through all of them together."""
    length, count, width = scores.shape
    choices, continues = _find_paths(scores, RUN)
    columns, words = np.zeros((count, length), int), np.arange(count)
    limits, in_run = np.full(count, width), np.zeros(count, bool)
    for sound in reversed(range(length)):
        columns[:, sound] = np.where(in_run, limits, choices[sound, words, limits - 1]) * (limits > 0)
        joined = columns[:, sound] > 0
        limits = np.where(joined, columns[:, sound] - 1, limits)
        in_run = joined & continues[sound, words, limits]
    return columns


def _find_paths(scores: np.ndarray, run: float) -> tuple[np.ndarray, np.ndarray]:
    """For each sound, word and last free column: the column to join, and whether a run leads up to there."""
    length, count, width = scores.shape
    # best[i, word, j] is the highest score of the first i sounds in the first j columns.
    # matched[i, word, j] is the same, where sound i is in column j.
    best = np.zeros((length + 1, count, width + 1), np.float32)
    matched = np.full_like(best, IMPOSSIBLE)
    for i in range(length):
        before = np.maximum(best[i, :, :-1], matched[i, :, :-1] + run)
        np.add(before, scores[i], out=matched[i + 1, :, 1:])
        np.maximum.accumulate(np.maximum(best[i], matched[i + 1]), axis=1, out=best[i + 1])
    here, without_column, without_sound = best[1:, :, 1:], best[1:, :, :-1], best[:-1, :, 1:]
    # Take the leftmost column that reaches the best score, if the sound adds anything to it.
    leftmost = np.maximum.accumulate((here > without_column) * np.arange(1, width + 1), axis=2)
    return leftmost * (here > without_sound), matched[:-1] + run > best[:-1]
