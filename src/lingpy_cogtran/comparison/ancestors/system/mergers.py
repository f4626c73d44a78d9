"""Find proto-sounds that are one: no daughter tells them apart, or the environment decides between them."""

from collections.abc import Collection

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.comparison.ancestors.system.conditioning import (
    describe_environments,
    measure_conditioning,
)
from lingpy_cogtran.comparison.ancestors.system.shares import NOTHING, Shares
from lingpy_cogtran.phonology.phonetics import is_vowel, sound_class

DISTINCT = 0.25  # the share of the daughters, by weight, that must tell two sounds apart
SAME = 0.8  # the overlap of a daughter's reflexes, above which it has one sound for both
UNSPLIT = 0.1  # the share of the daughters that must have one sound, for two to be variants
CONDITIONED = 0.8
FEW_SITES = 5
RARE = 0.15  # of the commoner sound's sites, below which a stronger one does not give its name
GLOTTALS = {"h", "ɦ", "ʔ"}
STRENGTHS = dict.fromkeys("BDGS", 2) | dict.fromkeys("PTKC", 3)  # LingPy's fricatives, stops and affricates


def find_mergers(grid: Grid, shares: Shares, kept: Collection[Sounds]) -> list[Sounds]:
    """A new name for each label. Those of `kept` are the linguist's, and keep theirs."""
    labels = shares.labels
    environments = describe_environments(grid, labels, shares.best)
    best = np.where(grid.compared, shares.best, NOTHING)
    sizes = np.bincount(best, minlength=len(labels))
    used = [i for i in np.argsort(-sizes, kind="stable") if sizes[i] and labels[i] not in ((), (BOUNDARY,))]
    counts = grid.reflexes.at_sites.T @ (best[:, None] == np.array(used, int)).astype(np.float32)
    distinct, unsplit = _compare_reflexes(grid, counts)

    def are_one(a: int, b: int) -> bool:
        if distinct[a, b] < DISTINCT:
            return True
        if (
            unsplit[a, b] < UNSPLIT
            or sizes[used[b]] < FEW_SITES
            or is_vowel(labels[used[a]][0]) != is_vowel(labels[used[b]][0])
        ):
            return False
        sites = np.flatnonzero((best == used[a]) | (best == used[b]))
        return measure_conditioning(best[sites] == used[a], environments[:, sites]) >= CONDITIONED

    def is_older(b: int, a: int) -> bool:
        is_stronger = _get_strength(labels[used[b]]) > _get_strength(labels[used[a]]) > 0
        return is_stronger and bool(sizes[used[b]] >= RARE * sizes[used[a]])

    names, gone = list(labels), set()
    for b in range(len(used)):
        larger = (a for a in np.argsort(distinct[b, :b], kind="stable") if a not in gone)
        a = next((a for a in larger if are_one(a, b)), None)
        if a is None or (labels[used[a]] in kept and labels[used[b]] in kept):
            continue
        is_named_for_b = labels[used[b]] in kept or (labels[used[a]] not in kept and is_older(b, a))
        stays, goes = (b, a) if is_named_for_b else (a, b)
        names = [labels[used[stays]] if name == labels[used[goes]] else name for name in names]
        gone.add(goes)
    return names


def _get_strength(label: Sounds) -> int:
    """Stops (3) become fricatives (2), and both glottals (1), more often than the reverse. Others have 0."""
    if len(label) != 1:
        return 0
    return 1 if label[0] in GLOTTALS else STRENGTHS.get(sound_class(label[0]), 0)


def _compare_reflexes(grid: Grid, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of proto-sounds, the share of the daughters that tell them apart, and that do not."""
    distinct, unsplit, evidence = np.zeros((3, counts.shape[1], counts.shape[1]))
    for language, weight in enumerate(grid.language_weights):
        own = counts[grid.reflexes.language == language]
        totals = own.sum(0)
        roots = np.sqrt(own / np.maximum(totals, 1))
        overlap, fewest = roots.T @ roots, np.minimum.outer(totals, totals)  # Bhattacharyya's coefficient
        say = weight * fewest / (fewest + 1)
        distinct += say * (1 - overlap)
        unsplit += say * (overlap >= SAME)
        evidence += say
    # Two sounds that no language shows both of are taken to be distinct.
    return (distinct + 1e-3) / (evidence + 1e-3), unsplit / (evidence + 1e-3)
