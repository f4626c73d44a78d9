"""Counting over arrays. A word is never evidence for itself, so counts leave its concept out."""

import numpy as np


def count_elsewhere(keys: np.ndarray, concepts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each item, the summed weight of the items that have its key and another concept."""
    concept_count = int(concepts.max()) + 1
    cells, cell_of_item = np.unique(keys.astype(np.int64) * concept_count + concepts, return_inverse=True)
    key_of_cell = number_runs(cells // concept_count)
    here = np.bincount(cell_of_item, weights)
    elsewhere = np.bincount(key_of_cell, here)[key_of_cell] - here
    return elsewhere.astype(np.float32)[cell_of_item]


def count_all(keys: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each item, the summed weight of the items that have its key. The keys are small numbers."""
    return np.bincount(keys, weights).astype(np.float32)[keys]


def number_runs(values: np.ndarray) -> np.ndarray:
    """Number the runs of equal values from 0: `5 5 7 9 9` gives `0 0 1 2 2`."""
    return np.cumsum(np.diff(values, prepend=values[:1]) != 0)


def get_starts(lengths: np.ndarray) -> np.ndarray:
    """Where each run begins, if runs of these lengths are laid end to end."""
    return np.cumsum(lengths) - lengths


def join_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges with these starts and lengths, laid end to end."""
    return np.repeat(starts - get_starts(lengths), lengths) + np.arange(lengths.sum())
