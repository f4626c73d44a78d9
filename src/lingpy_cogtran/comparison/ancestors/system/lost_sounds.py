"""Reconstruct a consonant that most daughters have lost everywhere, such as Polynesian *ʔ.

Its few reflexes stand at sites where the others have nothing. So do affixes, but those stand at the edges,
and their sounds are common elsewhere too. So do inserted sounds, but their neighbours predict them, and
they are taken out of the proto-forms.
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
CHANCE = 0.8  # that such a site had the sound, or had none if the sound is inserted
MOST = 0.6  # of the witnesses, by weight
# Spare vowels and glides mostly come from the breaking of vowels.
PASSED_OVER = VOWEL_CLASSES + "JW" + TONE_CLASSES + BOUNDARY


def add_lost_sounds(
    grid: Grid, shares: Shares, given: Mapping[int, Sounds], inventory: Collection[str] | None
) -> None:
    reflexes = grid.reflexes
    is_spare = (shares.best == NOTHING) | (grid.votes[:, GAP_ID] > MOST)
    # Spare sounds with no spare sound beside them, and those of them that are inside their words.
    cells = np.flatnonzero(grid.filled)
    spare, first, last = is_spare[grid.site[cells]], grid.before[cells] == 0, grid.after[cells] == 0
    single = spare & (first | ~np.roll(spare, 1)) & (last | ~np.roll(spare, -1))
    inside, single = cells[single & ~first & ~last], cells[single]
    insides = np.bincount(reflexes.of_cell[inside], minlength=len(reflexes.sound))
    singles = np.bincount(reflexes.of_cell[single], minlength=len(reflexes.sound))
    holders: dict[int, list[int]] = {}
    for reflex in np.flatnonzero(
        (insides >= FEW_SITES) & (singles >= OWN_SOUND * (reflexes.at_sites.T @ grid.compared))
    ):
        name = grid.sound_table.sounds[reflexes.sound[reflex]]
        if sound_class(name) in PASSED_OVER:
            continue
        sites = grid.site[single[reflexes.of_cell[single] == reflex]]
        if not _is_inserted(grid, int(reflex), is_spare):
            holders.setdefault(reflexes.sound[reflex], []).append(reflexes.language[reflex])
        elif not is_refuted(sites, given):
            shares.move(sites, CHANCE, (name,), ())

    for sound, languages in holders.items():
        name, own = grid.sound_table.sounds[sound], np.isin(grid.language, languages)
        shown = np.bincount(grid.site[single], own[single] & (grid.sound[single] == sound), grid.size)
        sites = np.flatnonzero((shown > 0) & (2 * shown >= grid.sum_sites(own)))
        is_allowed = (not inventory or name in inventory) and not is_refuted(sites, given)
        if is_allowed and grid.language_weights[languages].sum() >= WEIGHT:
            shares.move(sites, CHANCE, (), (name,))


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
