"""Reconstruct a consonant that most daughters have lost everywhere, such as Polynesian *ʔ.

Its few reflexes stand at sites where the others have nothing. So do affixes, but their sounds are common
elsewhere too. So do inserted sounds, but their neighbours predict them.
"""

from collections.abc import Collection, Mapping

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.comparison.ancestors.system.contrasts import FEW_SITES, WEIGHT, is_refuted
from lingpy_cogtran.comparison.ancestors.system.shares import NOTHING, Shares
from lingpy_cogtran.phonology.phonetics import TONE_CLASSES, VOWEL_CLASSES, sound_class
from lingpy_cogtran.phonology.sound_table import GAP_ID, OTHER

OWN_SOUND = 0.5  # the share of a daughter's uses of the sound that must be at such sites
AUTOMATIC = 0.7  # how often a sound stands between the same neighbours, if it was inserted there
CHANCE = 0.8  # that such a site had the sound
# Spare vowels and glides mostly come from the breaking of vowels.
PASSED_OVER = VOWEL_CLASSES + "JW" + TONE_CLASSES + BOUNDARY


def add_lost_sounds(
    grid: Grid, shares: Shares, given: Mapping[int, Sounds], inventory: Collection[str] | None
) -> None:
    reflexes, is_spare = grid.reflexes, shares.best == NOTHING
    spare, uses = reflexes.at_sites.T @ is_spare.astype(float), reflexes.at_sites.T @ grid.compared
    holders: dict[str, list[int]] = {}
    for reflex in np.flatnonzero(
        (spare >= np.maximum(FEW_SITES, OWN_SOUND * uses)) & (reflexes.sound != GAP_ID)
    ):
        sound = grid.sound_table.sounds[reflexes.sound[reflex]]
        if sound_class(sound) not in PASSED_OVER and not _is_inserted(grid, reflex, is_spare):
            holders.setdefault(sound, []).append(reflex)
    for sound, own in holders.items():
        sites = np.flatnonzero(is_spare & (reflexes.at_sites[:, own].sum(1) > 0))
        is_allowed = (not inventory or sound in inventory) and not is_refuted(sites, given)
        if is_allowed and grid.language_weights[reflexes.language[own]].sum() >= WEIGHT:
            shares.move(sites, CHANCE, (), (sound,))


def _is_inserted(grid: Grid, reflex: int, is_spare: np.ndarray) -> bool:
    """Whether the language nearly always has this sound next to such neighbours."""
    left, right = grid.neighbours
    own = grid.filled & (grid.language == grid.reflexes.language[reflex])
    spare = own & (grid.reflexes.of_cell == reflex) & is_spare[grid.site]
    # The joints between two sounds of a word, and at its edges, where the sound does not stand.
    sound, ends = grid.reflexes.sound[reflex], own & (grid.after == 0)
    before, after = np.append(left[own], grid.sound[ends]), np.append(grid.sound[own], right[ends])
    bare = (before != sound) & (after != sound)
    before, after = np.append(left[spare], before[bare]), np.append(right[spare], after[bare])
    inserted = np.arange(len(before)) < spare.sum()

    table = grid.sound_table
    roles = (np.arange(len(table.sounds)) > OTHER) * (1 + table.vowels)  # an edge, a consonant or a vowel
    for environment in (3 * before + roles[after], 3 * after + roles[before]):
        rates = np.bincount(environment, inserted) / np.maximum(np.bincount(environment), 1)
        if rates[environment[inserted]].mean() >= AUTOMATIC:
            return True
    return False
