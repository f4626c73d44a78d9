"""Tell a conditioned split from a contrast: how well does the environment predict which sound occurs?"""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import log_expit, logit

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.phonology.phonetics import is_tone, is_vowel, sound_class

SMOOTHING = 1.0  # pseudo-counts that draw a rare environment toward the overall rate
TOGETHER = 1.3  # the daughters together tell as much as so many independent witnesses


def measure_conditioning(outcomes: np.ndarray, environments: Iterable[np.ndarray]) -> float:
    """The share of the outcomes' entropy that the best kind of environment removes: near 1 if it decides.

    `outcomes` are true or false, and each of `environments` has a number for each. An outcome is predicted
    from the other cases alone, so a kind of environment gains nothing by having many values.
    """
    chances = _get_chances(outcomes)
    fits = (np.log(_predict(outcomes, environment, chances, SMOOTHING)).sum() for environment in environments)
    return max(0.0, 1 - max(fits) / np.log(chances).sum())


def measure_joint_conditioning(outcomes: np.ndarray, environments: np.ndarray) -> float:
    """The same, where each daughter shows the environment in its own way, and their evidence is pooled.

    `environments` is outcomes x daughters, with 0 for a missing word.
    """
    chances, shown = _get_chances(outcomes), environments.T > 0
    predicted = np.array([_predict(outcomes, column, chances, 2 * SMOOTHING) for column in environments.T])
    gains = ((logit(predicted) - logit(chances)) * shown).sum(0) / shown.sum(0).clip(1)
    return 1 - log_expit(logit(chances) + TOGETHER * gains).sum() / np.log(chances).sum()


def _get_chances(outcomes: np.ndarray) -> np.ndarray:
    """The probability of each outcome, whatever its environment."""
    rate = (outcomes.sum() + 0.5) / (len(outcomes) + 1)
    return np.where(outcomes, rate, 1 - rate)


def _predict(outcomes: np.ndarray, environment: np.ndarray, chances: np.ndarray, weight: float) -> np.ndarray:
    """The probability of each outcome, by the other cases in its environment and by `chances`."""
    cases = 2 * environment + outcomes
    alike, total = np.bincount(cases)[cases] - 1, np.bincount(environment)[environment] - 1
    return (alike + weight * chances) / (total + weight)


class Spelling:
    """The proto-forms that the sites' `best` labels spell. One more label stands for the word's edge."""

    def __init__(self, grid: Grid, labels: Sequence[Sounds], best: np.ndarray) -> None:
        self.grid, self.best, self.edge = grid, best, len(labels)
        self.firsts = [label[0] if label else BOUNDARY for label in labels] + [BOUNDARY]
        is_sound = np.array([sound != BOUNDARY for sound in self.firsts])
        self.vowels, self.tones = (np.array(list(map(test, self.firsts))) for test in (is_vowel, is_tone))
        self.roles = is_sound * (1 + self.vowels) * ~self.tones  # an edge, a consonant or a vowel
        self.left, self.right, self.second = (self.find(is_sound, step) for step in (-1, 1, 2))
        self.frame = 3 * self.roles[self.left] + self.roles[self.right]

    def find(self, wanted: np.ndarray, step: int) -> np.ndarray:
        """For each site, the label of the wanted site that is `step` such sites away, within the word."""
        sites, sets = np.flatnonzero(wanted[self.best]), self.grid.site_sets
        here = np.searchsorted(sites, np.arange(self.grid.size), "right" if step > 0 else "left")
        there = np.append(sites, -1)[np.clip(here + step - (step > 0), -1, len(sites))]
        return np.where((there >= 0) & (sets[there] == sets), self.best[there], self.edge)


def describe_environments(grid: Grid, labels: Sequence[Sounds], best: np.ndarray) -> np.ndarray:
    """Kinds of environment x sites, in the proto-forms that the sites' `best` labels spell."""
    forms = Spelling(grid, labels, best)
    left, right, roles, edge = forms.left, forms.right, forms.roles, forms.edge
    classes = np.unique([sound_class(sound) for sound in forms.firsts], return_inverse=True)[1]
    vowel_before, vowel_after, second_vowel = (forms.find(forms.vowels, step) for step in (-1, 1, 2))
    return np.array(
        [
            *(left, right, classes[left], classes[right], vowel_before, vowel_after),
            forms.find(forms.tones, 1),
            3 * left + roles[right],
            3 * right + roles[left],
            forms.frame,
            3 * forms.frame + roles[forms.second],  # an open or a closed syllable
            (vowel_before == edge) + 2 * (vowel_after == edge) + 4 * (second_vowel == edge),  # which syllable
        ]
    )
