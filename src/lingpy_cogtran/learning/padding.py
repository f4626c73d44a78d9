"""Arrays of unequal shapes as one."""

from collections.abc import Sequence

import numpy as np


def stack(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """Stack arrays of unequal shapes, padded with zeros."""
    if len(arrays) == 1:
        return arrays[0][None].copy()
    shape = map(max, zip(*(array.shape for array in arrays), strict=True))
    stacked = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for i, array in enumerate(arrays):
        stacked[i][tuple(map(slice, array.shape))] = array
    return stacked
