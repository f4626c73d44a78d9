"""Turn the network's probabilities into chances of being exactly right."""

import math

import numpy as np

# A logistic regression on `describe`, fitted on development families by `python -m benchmarks.calibrate`.
WEIGHTS = (0.586, 0.893, -0.06, -2.004, -0.3, -0.483, -0.069)


def describe(probability: float, witnesses: int, known_words: int, tuned: bool) -> tuple[float, ...]:
    """What bears on a best guess. With few words of the target known, its notation is in doubt too."""
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    odds, novelty = math.log(probability / (1 - probability)), (1 + known_words) ** -0.5
    return 1.0, odds, 1 / witnesses, novelty, novelty * odds, math.log1p(known_words) / 5, float(tuned)


def calibrate(ranked: np.ndarray, witnesses: int, known_words: int, tuned: bool) -> np.ndarray:
    """The first guess is calibrated. The others follow in proportion, as far as there is room."""
    first = float(ranked[0])
    best = 1 / (1 + math.exp(-np.dot(WEIGHTS, describe(first, witnesses, known_words, tuned))))
    return np.append(best, ranked[1:] * min(best / max(first, 1e-300), (1 - best) / max(1 - first, 1e-6)))
