"""From the probabilities of the sites' labels to ranked proto-forms."""

import numpy as np

from lingpy_cogtran.cognates import BOUNDARY, Sounds
from lingpy_cogtran.comparison.ancestors.calibration import calibrate
from lingpy_cogtran.comparison.ancestors.grid import Grid
from lingpy_cogtran.comparison.ancestors.system.shares import Shares
from lingpy_cogtran.predictions import Candidate

OPTIONS = 4  # of one site
NEGLIGIBLE = 0.005


class Ranker:
    def __init__(self, grid: Grid, shares: Shares, traits: np.ndarray) -> None:
        """`traits` describe each set's best form, for the calibration."""
        self.grid, self.labels, self.chances = grid, shares.labels, calibrate(traits).tolist()
        order = np.argsort(-shares.table, axis=1, kind="stable")[:, :OPTIONS]
        self.options = order.tolist()
        self.probabilities = np.take_along_axis(shares.table, order, 1).clip(1e-6, 1).tolist()

    def get_distributions(self, k: int) -> list[tuple[Candidate, ...]]:
        """For each site of a set its likely labels. The first ones spell the best form."""
        span = self.grid.get_sites(k)
        sites = [
            [
                Candidate(self.labels[i], p)
                for rank, (i, p) in enumerate(zip(*row, strict=True))
                if p > NEGLIGIBLE or not rank
            ]
            for row in zip(self.options[span], self.probabilities[span], strict=True)
        ]
        # A form has a sound, and a boundary stands only between two sounds.
        if not any(_is_sound(site[0]) for site in sites):
            commonest = self.grid.sound_table.decode(self.grid.commonest[span])
            for site, sound in zip(sites, commonest, strict=True):
                _prefer(site, next(filter(_is_sound, site), Candidate((sound,))).sounds)
        for order in (sites, sites[::-1]):
            last = BOUNDARY
            for site in order:
                sounds = site[0].sounds if order is sites else site[0].sounds[::-1]
                if last == BOUNDARY and sounds[:1] == (BOUNDARY,):
                    _prefer(site, tuple(sound for sound in site[0].sounds if sound != BOUNDARY))
                last = BOUNDARY if last == BOUNDARY and not site[0].sounds else (last, *sounds)[-1]
        return list(map(tuple, sites))

    def rank(self, k: int, top: int) -> tuple[Candidate, ...]:
        """The best form's probability is calibrated. The others follow in proportion, if there is room."""
        beam: dict[Sounds, float] = {(): 1.0}  # the odds against the best form
        for site in self.get_distributions(k):
            grown: dict[Sounds, float] = {}
            for sounds, odds in beam.items():
                for option in site[:top]:
                    longer = sounds + option.sounds
                    ratio = min((option.probability or 0) / (site[0].probability or 1), 1)
                    grown[longer] = max(grown.get(longer, 0), odds * ratio)
            beam = dict(sorted(grown.items(), key=lambda item: -item[1])[: 2 * top])
        best, *others = beam
        others = [sounds for sounds in others if _is_well_formed(sounds)][: top - 1]
        chance = self.chances[k]
        scale = min(chance, (1 - chance) / (sum(beam[sounds] for sounds in others) or 1))
        return Candidate(best, chance), *(Candidate(sounds, scale * beam[sounds]) for sounds in others)


def _is_sound(option: Candidate) -> bool:
    return any(sound != BOUNDARY for sound in option.sounds)


def _prefer(site: list[Candidate], sounds: Sounds) -> None:
    """Let a label take the place of the site's best one."""
    site[:] = [Candidate(sounds, site[0].probability), *(c for c in site[1:] if c.sounds != sounds)]


def _is_well_formed(sounds: Sounds) -> bool:
    padded = (BOUNDARY, *sounds, BOUNDARY)
    return (BOUNDARY, BOUNDARY) not in zip(padded, padded[1:], strict=False)
