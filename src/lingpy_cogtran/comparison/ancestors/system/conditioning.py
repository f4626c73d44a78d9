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


def describe_environments(grid: Grid, labels: Sequence[Sounds], best: np.ndarray) -> np.ndarray:
    """Kinds of environment x sites, in the proto-forms that the sites' `best` labels spell."""
    edge = len(labels)  # the number that stands for no sound
    firsts = [label[0] if label else BOUNDARY for label in labels] + [BOUNDARY]
    classes = np.unique([sound_class(sound) for sound in firsts], return_inverse=True)[1]
    is_sound = np.array([sound != BOUNDARY for sound in firsts])
    vowels, tones = np.array(list(map(is_vowel, firsts))), np.array(list(map(is_tone, firsts)))
    roles = is_sound * (1 + vowels) * ~tones  # an edge, a consonant or a vowel

    def find(wanted: np.ndarray, step: int) -> np.ndarray:
        """The label of the wanted site that is `step` such sites away, within the word."""
        sites = np.flatnonzero(wanted[best])
        here = np.searchsorted(sites, np.arange(grid.size), "right" if step > 0 else "left")
        there = np.append(sites, -1)[np.clip(here + step - (step > 0), -1, len(sites))]
        return np.where((there >= 0) & (grid.site_sets[there] == grid.site_sets), best[there], edge)

    left, right, second = find(is_sound, -1), find(is_sound, 1), find(is_sound, 2)
    vowel_before, vowel_after = find(vowels, -1), find(vowels, 1)
    frame = 3 * roles[left] + roles[right]
    return np.array(
        [
            *(left, right, classes[left], classes[right], vowel_before, vowel_after, find(tones, 1)),
            3 * left + roles[right],
            3 * right + roles[left],
            frame,
            3 * frame + roles[second],  # an open or a closed syllable
            (vowel_before == edge)
            + 2 * (vowel_after == edge)
            + 4 * (find(vowels, 2) == edge),  # which syllable
        ]
    )
