"""Reconstruct the contrasts that a few daughters keep, and that the rest have lost.

Sound change is regular, so two reflexes that no environment decides between go back to two sounds. But real
wordlists also have spelling variants and loans. So the daughters that show a contrast must have some weight,
and one that shows it alone must show it cleanly.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY, GAP, Sounds
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.comparison.ancestors.system.conditioning import (
    describe_environments,
    measure_conditioning,
)
from lingpy_cogtran.comparison.ancestors.system.shares import Shares
from lingpy_cogtran.phonology.phonetics import is_tone


class Standard(NamedTuple):
    """What a daughter's two reflexes of one proto-sound must be like, to show a contrast."""

    sites: int  # the least number of the rarer one
    rarer: float  # its least share
    both: float  # the least share of the two together
    conditioning: float  # the most that the environment may explain
    daughters: int  # that show the contrast, at least
    weight: float  # of those daughters


FEW_SITES, WEIGHT, BROAD = 5, 0.11, 0.3
# The more daughters show a contrast, the less clean it need be in each.
STANDARDS = [
    Standard(FEW_SITES, 0.2, 0.95, 0.1, 1, WEIGHT),
    Standard(FEW_SITES, 0.12, 0.9, 0.2, 2, WEIGHT),
    Standard(FEW_SITES, 0.2, 0.95, 0.5, 3, BROAD),
    Standard(FEW_SITES, 0.12, 0.8, 0.25, 3, BROAD),
    Standard(3, 0.03, 0.6, 0.25, 4, BROAD),
]
RIVALS = 3  # of a daughter's commonest reflex, that are tried
AGREES = 0.4  # how well another daughter's reflexes must predict the two classes, to share the contrast
COMPARED = 3  # sites of each class that it must have for that
STRAY = 0.02  # the chance of a reflex that a class was never seen with
ODD, UNTIDY = 0.1, 0.015  # a reflex is odd below this share, and data with so many odd ones is untidy
INDICES = "₂₃₄₅₆₇₈₉"


class Contrast(NamedTuple):
    sites: np.ndarray
    chances: np.ndarray  # that each of these sites has the second sound
    reflexes: list[str]  # of the second sound, in the daughters that show it
    others: list[str]  # their reflexes of the first sound
    weight: float  # of those daughters
    daughters: int  # their number, or 1 if all are in one branch

    def reverse(self) -> Contrast:
        return self._replace(chances=1 - self.chances, reflexes=self.others, others=self.reflexes)


def add_contrasts(
    grid: Grid, shares: Shares, given: Mapping[int, Sounds], inventory: Collection[str] | None
) -> None:
    labels, best = shares.labels, shares.best
    environments = describe_environments(grid, labels, best)
    sizes = Counter(labels[i] for i in best[grid.compared])
    # A gap at the edge of a word is more often a shorter stem than a reflex.
    usable = grid.inside & grid.regular & (grid.filled | ((grid.before > 0) & (grid.after > 0)))
    is_untidy = _measure_oddity(grid, best, usable) > UNTIDY
    for label, _ in sizes.most_common():
        if len(label) != 1 or label == (BOUNDARY,) or is_tone(label[0]):
            continue
        cells = np.flatnonzero(usable & (best[grid.site] == labels.index(label)))
        splits = _find_splits(grid, cells, label[0], environments)
        if not (found := max(splits, key=lambda split: split.weight * split.chances.sum(), default=None)):
            continue
        # The commoner side keeps the name, unless many daughters have that sound on the rarer side alone.
        if found.chances.mean() > 0.5:
            found = found.reverse()
        is_broad = found.weight >= BROAD and found.daughters > 1
        if is_broad and set(found.reflexes) == {label[0]} and label[0] not in found.others:
            found = found.reverse()
        name = _choose_name(found, label[0], shares, sizes, inventory)
        moved = found.sites[found.chances > 0.5]
        # In one branch, a second reflex that is no sound of its own is just what loans look like.
        if not name or (is_untidy and found.daughters == 1 and name[0][-1] in INDICES):
            continue
        if not is_refuted(moved, given):
            shares.move(found.sites, found.chances, label, name)
            # What many daughters show alike is one sound, even if it lay hidden under two labels.
            sizes[name] += len(moved) * (found.weight < BROAD)


def is_refuted(sites: np.ndarray, given: Mapping[int, Sounds]) -> bool:
    """Whether the linguist has had a say on these sites. The label that they gave then stands."""
    return any(site in given for site in sites.tolist())


def _measure_oddity(grid: Grid, best: np.ndarray, usable: np.ndarray) -> float:
    """The share of the cells with a reflex that their language seldom has for that proto-sound."""
    cells = usable & grid.compared[grid.site]
    labels, (reflexes, sources) = best[grid.site[cells]], (grid.reflexes.of_cell[cells], grid.language[cells])
    alike, total = (np.bincount(k)[k] for k in (x * (best.max() + 1) + labels for x in (reflexes, sources)))
    return float((alike < ODD * total).sum() / max(cells.sum(), 1))


def _find_splits(grid: Grid, cells: np.ndarray, sound: str, environments: np.ndarray) -> Iterator[Contrast]:
    """The daughters' unconditioned splits of one proto-sound. `cells` are its reflexes."""
    by_language = {i: cells[grid.language[cells] == i] for i in np.unique(grid.language[cells]).tolist()}
    for own in by_language.values():
        own = own[grid.compared[grid.site[own]]]
        common = Counter(grid.sound[own].tolist()).most_common(1 + RIVALS)
        for second, seconds in common[1:]:
            first, firsts = common[0]
            rarer, both = seconds / len(own), (firsts + seconds) / len(own)
            met = [s for s in STANDARDS if seconds >= s.sites and rarer >= s.rarer and both >= s.both]
            if not met:
                continue
            deviates = grid.sound[own] == (first if grid.sound_table.sounds[second] == sound else second)
            around = [*environments[:, grid.site[own]], *(side[own] for side in grid.neighbours)]
            conditioning = measure_conditioning(deviates, around)
            if met := [standard for standard in met if conditioning < standard.conditioning]:
                contrast = _follow(grid, by_language, grid.site[own], deviates)
                if any(contrast.daughters >= s.daughters and contrast.weight >= s.weight for s in met):
                    yield contrast


def _follow(
    grid: Grid, by_language: dict[int, np.ndarray], sites: np.ndarray, deviates: np.ndarray
) -> Contrast:
    """Extend one daughter's split to all the proto-sound's sites, through the daughters that share it."""
    is_known, is_second = np.zeros((2, grid.size), bool)
    is_known[sites], is_second[sites] = True, deviates
    # Where none of them has a word, the commoner class is the better guess.
    log_odds = np.full(grid.size, np.log(deviates.sum() / (~deviates).sum()))
    reflexes, others, languages, size = [], [], [], len(grid.sound_table.sounds)
    for language in sorted(by_language, key=lambda i: -grid.language_weights[i]):
        cells = by_language[language]
        known = cells[is_known[grid.site[cells]]]
        sounds, second = grid.sound[known], is_second[grid.site[known]]
        if min(second.sum(), (~second).sum()) < COMPARED or measure_conditioning(second, [sounds]) < AGREES:
            continue
        if_second, if_first = (
            np.bincount(sounds[side], minlength=size) / side.sum() for side in (second, ~second)
        )
        log_odds[grid.site[cells]] += np.log((if_second + STRAY) / (if_first + STRAY))[grid.sound[cells]]
        reflexes.append(grid.sound_table.sounds[if_second.argmax()])
        others.append(grid.sound_table.sounds[if_first.argmax()])
        languages.append(language)
    everywhere = np.unique(grid.site[np.concatenate(list(by_language.values()))])
    chances, weight = np.exp(-np.logaddexp(0, -log_odds[everywhere])), grid.language_weights[languages].sum()
    # The daughters of one branch may all have the split from their own ancestor.
    daughters = len(languages) if len({grid.branches[i] for i in languages}) > 1 else 1
    return Contrast(everywhere, chances, reflexes, others, weight, daughters)


def _choose_name(
    contrast: Contrast, sound: str, shares: Shares, sizes: Counter[Sounds], inventory: Collection[str] | None
) -> Sounds | None:
    """The commonest reflex that is hardly in use as a proto-sound, or else the old name with an index.

    Of two reflexes that are as common, the one that was likelier at these sites comes first.
    """
    counts = Counter(contrast.reflexes)
    odds = dict(zip(shares.labels, contrast.chances @ shares.table[contrast.sites], strict=True))
    reflexes = sorted(counts, key=lambda reflex: (-counts[reflex], -odds.get((reflex,), 0)))
    few = max(FEW_SITES, contrast.chances.sum() / 2)
    for name in [*reflexes, *(sound + index for index in INDICES)]:
        is_free = name not in (sound, GAP, BOUNDARY) and sizes[name,] < few
        if is_free and (not inventory or name in inventory):
            return (name,)
    return None
