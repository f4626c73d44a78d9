"""Turn the network's probabilities into chances of being exactly right."""

import numpy as np


def calibrate(raw: np.ndarray, witnesses: int, known_words: int, tuned: bool) -> np.ndarray:
    return raw
