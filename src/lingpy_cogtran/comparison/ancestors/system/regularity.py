"""Make the sites of a whole lexicon regular, by expectation maximisation.

The network judges each set alone. Here its opinions are the start: from them we count what each proto-sound
becomes in each language, and what shapes the syllables have. With those counts we judge each site
again, for some rounds.
"""

from collections.abc import Mapping

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.comparison.ancestors.system.conditioning import Spelling
from lingpy_cogtran.comparison.ancestors.system.shares import Shares, measure_likeness
from lingpy_cogtran.phonology.phonetics import is_tone, is_vowel

ROUNDS = 6
NETWORK = 0.85  # the weight of the network's opinion
FREQUENCY = 0.9  # and of how common a proto-sound is
POWER = 0.5  # witnesses count as the root of their number, since sisters share changes
UNLISTED = 0.01  # the chance of a sound that the network did not think of
PSEUDO_COUNTS = 3.0  # spread over the reflexes that are like the proto-sound
PER_GIVEN_SITE = 0.02  # what the network's weight gains, as it learns from the given forms too
GIVEN = 10.0  # a site of a given form counts as so many others
FEW_FRAMES = 20  # sites between the same kinds of sound, before what they hold is trusted


def pool_equal_sites(grid: Grid, opinions: Shares) -> Shares:
    """Sites with the same reflexes, at the same edges of their words, get the mean of their opinions."""
    codes = np.random.default_rng(0).integers(2**40, size=len(grid.reflexes.sound))
    patterns = grid.sum_sites(codes[grid.reflexes.of_cell]).astype(int)
    at_start, at_end = grid.sum_sites(grid.before) == 0, grid.sum_sites(grid.after) == 0
    _, groups, sizes = np.unique(
        4 * patterns + 2 * at_start + at_end, return_inverse=True, return_counts=True
    )
    sums = np.add.reduceat(opinions.table[groups.argsort(kind="stable")], sizes.cumsum() - sizes)
    return Shares(opinions.labels, (sums / sizes[:, None].astype(np.float32))[groups])


def make_regular(grid: Grid, opinions: Shares, given: Mapping[int, Sounds]) -> Shares:
    """`given` has the labels of the sites that belong to given forms."""
    reflexes, weighted = grid.reflexes, grid.weigh_reflexes(POWER)
    sounds = grid.sound_table.sounds
    likeness = np.array(
        [[measure_likeness(label, sound) for label in opinions.labels] for sound in sounds], np.float32
    )
    expected = PSEUDO_COUNTS * (likeness / likeness.sum(0))[reflexes.sound]
    prior = (NETWORK + PER_GIVEN_SITE * len(given)) * np.log(opinions.table + UNLISTED)
    shares = opinions.table.copy()
    sites, places = list(given), [opinions.labels.index(label) for label in given.values()]
    for _ in range(ROUNDS):
        best = shares.argmax(1)
        best[sites] = places
        shares[~grid.compared] = shares[sites] = 0
        shares[sites, places] = GIVEN
        counts = reflexes.at_sites.T @ shares
        odds = (counts + expected) / (reflexes.sum_languages(counts)[reflexes.language] + PSEUDO_COUNTS)
        scores = prior + FREQUENCY * np.log(shares.sum(0) + 0.1) + weighted @ np.log(odds)
        scores += _weigh_shapes(Spelling(grid, opinions.labels, best).frame, opinions.labels, shares)
        shares = np.exp(scores - scores.max(1, keepdims=True))
        shares /= shares.sum(1, keepdims=True)
    return Shares(opinions.labels, shares)


def _weigh_shapes(frames: np.ndarray, labels: list[Sounds], shares: np.ndarray) -> np.ndarray:
    """Sites x labels: the log ratio by which the neighbours favour a consonant, a vowel, or nothing.

    Where most forms alternate consonants and vowels, a consonant that few daughters show is likely old
    between two vowels, and likely new beside another consonant.
    """
    kinds = np.unique(list(map(_get_kind, labels)), return_inverse=True)[1]
    own = shares @ _mark(kinds)
    others = ((_mark(frames).T @ own)[frames] - own).clip(0)
    usual = (own.sum(0) + 0.1) / (own.sum(0) + 0.1).sum()
    return np.log((others / usual + FEW_FRAMES) / (others.sum(1, keepdims=True) + FEW_FRAMES))[:, kinds]


def _get_kind(label: Sounds) -> str:
    if not label or label[0] == BOUNDARY:
        return "".join(label[:1])
    return "V" if is_vowel(label[0]) else "T" if is_tone(label[0]) else "C"


def _mark(numbers: np.ndarray) -> np.ndarray:
    """A row for each number, with a 1 in that column."""
    return np.eye(numbers.max() + 1, dtype=np.float32)[numbers]
