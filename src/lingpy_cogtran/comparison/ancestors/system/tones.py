"""Sort the sites of tones into categories.

A tone's pitch changes freely, so likeness tells nothing, and only the correspondences do. These are clustered
into as many patterns as the data supports. Two patterns are then one category if the syllable's initial
decides between them, as after a split into registers.
"""

from itertools import combinations

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.comparison.ancestors.system.conditioning import measure_joint_conditioning
from lingpy_cogtran.phonology.phonetics import is_tone
from lingpy_cogtran.phonology.sound_table import GAP_ID

MOST_PATTERNS = 14
ROUNDS = 8
PSEUDO_COUNTS = 2.0
SEEDS = 6  # ways to begin a new pattern that are tried
PATTERN_COST = 0.7  # what a new pattern must gain, in units of the Bayesian information criterion
POWER = 0.75  # witnesses count for less than their number, as sisters share changes
CONDITIONED = 0.15  # low, since the daughters seldom keep the initials that split the tones
SHARED = 0.1  # the least overlap in the reflexes of two registers of one category


def find_categories(grid: Grid, sites: np.ndarray) -> np.ndarray:
    """Sites x categories: the probability of each. The commonest category is first."""
    patterns = _Patterns(grid, sites)
    shares = patterns.cluster()
    initials = _find_initials(grid, sites)
    while pair := _find_registers(patterns, shares, initials):
        shares = _merge(shares, *pair)
    return shares[:, np.argsort(-shares.sum(0), kind="stable")]


class _Patterns:
    """A mixture of correspondence patterns, each with its own odds of every language's tones."""

    def __init__(self, grid: Grid, sites: np.ndarray) -> None:
        has = grid.reflexes.at_sites[sites]
        reflexes = np.flatnonzero((has.sum(0) > 0) & (grid.reflexes.sound != GAP_ID))
        self.has = has[:, reflexes]  # sites x reflexes
        self.weighted = grid.weigh_reflexes(POWER)[sites][:, reflexes]
        languages = grid.reflexes.language[reflexes]
        self.languages = np.equal.outer(np.unique(languages), languages).astype(float)  # languages x reflexes
        totals = self.has.sum(0)
        self.usual = totals / (totals @ self.languages.T @ self.languages)
        self.cost = PATTERN_COST * np.log(len(sites)) * self.weighted.sum() / len(sites)

    def get_odds(self, shares: np.ndarray) -> np.ndarray:
        """Reflexes x patterns."""
        counts = self.has.T @ shares + PSEUDO_COUNTS * self.usual[:, None]
        return counts / (self.languages.T @ (self.languages @ counts))

    def refine(self, shares: np.ndarray, rounds: int) -> tuple[float, np.ndarray]:
        """Some rounds of EM. Gives the log likelihood less the patterns' cost, and the new shares."""
        for _ in range(rounds):
            scores = self.weighted @ np.log(self.get_odds(shares)) + np.log(shares.mean(0) + 1e-9)
            totals = np.logaddexp.reduce(scores, axis=1, keepdims=True)
            shares = np.exp(scores - totals)
        return totals.sum() - self.cost * shares.shape[1], shares

    def cluster(self) -> np.ndarray:
        """Add patterns while they pay. Each begins from the sites of a reflex that is explained badly."""
        best = self.refine(np.ones((self.has.shape[0], 1)), 1)
        while best[1].shape[1] < MOST_PATTERNS:
            shares = best[1]
            surprise = -(self.has.T @ shares) * np.log(self.get_odds(shares))
            trials = []
            for place in np.argsort(-surprise, axis=None, kind="stable")[:SEEDS]:
                reflex, pattern = np.unravel_index(place, surprise.shape)
                moved = shares[:, pattern] * self.has[:, [reflex]].toarray().ravel()
                split = np.column_stack([shares, moved])
                split[:, pattern] -= moved
                trials.append(self.refine(split, ROUNDS))
            trial = max(trials, key=lambda trial: trial[0])
            if trial[0] <= best[0]:
                break
            best = trial
        return best[1]


def _find_initials(grid: Grid, sites: np.ndarray) -> np.ndarray:
    """Sites x languages: the first sound of the syllable that bears the tone, or 0 for a missing word."""
    ends = np.array([is_tone(sound) or sound == BOUNDARY for sound in grid.sound_table.sounds])
    cells = np.flatnonzero(grid.filled)
    begins = (grid.before[cells] == 0) | np.roll(ends[grid.sound[cells]], 1)
    first = grid.sound[cells[np.maximum.accumulate(np.arange(len(cells)) * begins)]]
    tones = np.isin(grid.site[cells], sites)
    initials = np.zeros((len(sites), len(grid.languages)), int)
    initials[np.searchsorted(sites, grid.site[cells[tones]]), grid.language[cells[tones]]] = first[tones]
    return initials


def _find_registers(patterns: _Patterns, shares: np.ndarray, initials: np.ndarray) -> tuple[int, int] | None:
    """The pair of patterns that has most reflexes in common, and that the initial best decides between."""
    odds, best = patterns.get_odds(shares), shares.argmax(1)
    fits = {}
    for a, b in combinations(np.unique(best).tolist(), 2):
        common = (patterns.languages @ np.minimum(odds[:, a], odds[:, b])).mean()
        either = (best == a) | (best == b)
        if common >= SHARED:
            conditioning = measure_joint_conditioning(best[either] == a, initials[either])
            if conditioning >= CONDITIONED:
                fits[a, b] = common * conditioning
    return max(fits, key=fits.__getitem__, default=None)


def _merge(shares: np.ndarray, kept: int, dropped: int) -> np.ndarray:
    shares = shares.copy()
    shares[:, kept] += shares[:, dropped]
    return np.delete(shares, dropped, axis=1)
