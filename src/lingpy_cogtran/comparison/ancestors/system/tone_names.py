"""Name the categories of tone. Until then one label stands for every tone."""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
lazy from scipy.optimize import linear_sum_assignment

from lingpy_cogtran.cognates import Sounds
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.comparison.ancestors.system.shares import Shares
from lingpy_cogtran.comparison.ancestors.system.tones import find_categories
from lingpy_cogtran.phonology.phonetics import is_tone

TONE = ("⁰⁰⁰",)
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
AGREED = 0.8  # the share of the daughters that must give a category one number, for it to keep that number


def hide_tone(label: Sounds) -> Sounds:
    segments = tuple(sound for sound in label if not is_tone(sound))
    return TONE if label and not segments else segments


def name_tones(
    grid: Grid, shares: Shares, given: Mapping[int, Sounds], inventory: Collection[str] | None
) -> None:
    """Share out each site's chance of a tone among the categories."""
    if TONE not in shares.labels:
        return
    place = shares.find(TONE)
    sites = np.flatnonzero(shares.best == place)
    tonal = shares.table[sites, place]
    shares.table[:, place] = 0
    if not len(sites):
        return
    categories = find_categories(grid, sites)
    names = _choose_names(grid, sites, categories, given, inventory)
    for name, chances in zip(names, categories.T, strict=True):
        column = shares.find((name,))
        shares.table[sites, column] += tonal * chances


def _choose_names(
    grid: Grid,
    sites: np.ndarray,
    categories: np.ndarray,
    given: Mapping[int, Sounds],
    inventory: Collection[str] | None,
) -> list[str]:
    """The linguist's names or pitches, else the daughters' common numbers, else numbers by frequency."""
    best, names = categories.argmax(1), {}
    for category in range(categories.shape[1]):
        labels = (given.get(site, ()) for site in sites[best == category].tolist())
        if tones := Counter(label[0] for label in labels if hide_tone(label) == TONE):
            names[category] = tones.most_common(1)[0][0]
    counts = categories.T @ grid.votes[sites]
    declared = [sound for sound in inventory or () if is_tone(sound)]
    if any(len(tone) > 1 for tone in declared):
        return _match_pitches(grid, counts, declared, names)
    votes = counts / (categories.sum(0)[:, None] + 1e-9)
    for category, row in enumerate(votes):
        name = grid.sound_table.sounds[row.argmax()]
        is_number = len(name) == 1 and is_tone(name) and row.max() >= AGREED
        if is_number and name not in names.values() and (not inventory or name in inventory):
            names.setdefault(category, name)
    numbers = [str(number).translate(SUPERSCRIPTS) for number in range(1, len(votes) + 1)]
    allowed = declared or numbers
    free = (name for name in allowed if name not in names.values())
    return [names.get(category) or next(free, allowed[0]) for category in range(len(votes))]


def _match_pitches(grid: Grid, counts: np.ndarray, pitches: list[str], names: Mapping[int, str]) -> list[str]:
    """An unnamed category gets the pitch that is most like its reflexes. `counts` is categories x sounds.

    Two categories share a pitch only if there are too few.
    """
    fits = counts @ process.cdist(grid.sound_table.sounds, pitches, scorer=Levenshtein.normalized_similarity)
    unnamed = [category for category in range(len(counts)) if category not in names]
    free = [i for i, pitch in enumerate(pitches) if pitch not in names.values()]
    rows, columns = linear_sum_assignment(fits[unnamed][:, free], maximize=True)
    chosen = fits.argmax(1)
    for row, column in zip(rows, columns, strict=True):
        chosen[unnamed[row]] = free[column]
    return [names.get(category, pitches[i]) for category, i in enumerate(chosen)]
