"""Tell a conditioned split from a contrast: how well does the environment predict which sound occurs?"""

from collections.abc import Iterable, Sequence

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.phonology.phonetics import is_tone, is_vowel, sound_class

SMOOTHING = 1.0  # pseudo-counts that draw a rare environment toward the overall rate


def measure_conditioning(outcomes: np.ndarray, environments: Iterable[np.ndarray]) -> float:
    """The share of the outcomes' entropy that the best kind of environment removes: near 1 if it decides.

    `outcomes` are true or false, and each of `environments` has a number for each. An outcome is predicted
    from the other cases alone, so a kind of environment gains nothing by having many values.
    """
    rate = (outcomes.sum() + 0.5) / (len(outcomes) + 1)
    chances = np.where(outcomes, rate, 1 - rate)
    best = 0.0
    for environment in environments:
        cases = 2 * environment + outcomes
        alike, total = np.bincount(cases)[cases] - 1, np.bincount(environment)[environment] - 1
        predicted = (alike + SMOOTHING * chances) / (total + SMOOTHING)
        best = max(best, 1 - np.log(predicted).sum() / np.log(chances).sum())
    return best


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
